import { Text } from "@mantine/core";
import { useElementSize } from "@mantine/hooks";
import { memo, useEffect, useEffectEvent, useRef, useState } from "react";
import { useVocabulary } from "@/faces/vocabulary";
import { lengthOf, type Span } from "@/timeline/span";
import timeline from "@/timeline/Timeline.module.css";
import { type Pointer, useGestures } from "@/timeline/useGestures";
import { tellFailure } from "@/ui/dialogs";
import { useStore, useStorePart } from "@/ui/store";
import { useCanvas } from "@/ui/useCanvas";
import { Hint } from "./Hint";
import { MarkBands, type PlacedMark } from "./Marks";
import { BAND_TOP, marksOf, middleOf, paintSite, rowHeightOf, RULER, type Together, xOf } from "./paint";
import { fetchAlerts, type Tile, useTiles } from "./queries";
import { useSite } from "./site";
import classes from "./Site.module.css";
import { useJumps } from "./useJumps";

const MARK_REACH = 8;

/** It moves without the canvas being painted. */
function Cursor({ width }: { width: number }) {
  const { clock, viewport } = useSite();
  const span = useStore(viewport);
  const x = useStorePart(clock, ({ t }) => Math.round(xOf(t, span, width)));
  return <div className={timeline.cursor} style={{ translate: x < 0 || x > width ? -10 : x }} />;
}

const Names = memo(function Names({ rowHeight }: { rowHeight: number }) {
  const { sources, cameras, toggleCamera } = useSite();
  return (
    <div className={classes.names} role="group" aria-label="Cameras to play">
      <div className={classes.corner} style={{ height: RULER }} />
      {sources.map(({ id, name }) => (
        <button
          key={id}
          className={classes.name}
          style={{ height: rowHeight }}
          title={name}
          aria-pressed={cameras.includes(id)}
          onClick={() => toggleCamera(id)}
        >
          <span>{name}</span>
        </button>
      ))}
    </div>
  );
});

/** While another level of detail is on its way, the last one stays in view beneath it. */
function useLayers(width: number) {
  const { tiles, isComplete, error } = useTiles(width);
  const [last, setLast] = useState<Tile[]>([]);
  if (isComplete && last !== tiles) setLast(tiles);
  return { tiles: isComplete ? tiles : [...last.filter((tile) => !tiles.includes(tile)), ...tiles], isComplete, error };
}

export function Chart({ together, marked }: { together: Together[]; marked: PlacedMark[] }) {
  const { ids, cameras, clock, viewport } = useSite();
  const { showMoment, playAlerts } = useJumps();
  const vocabulary = useVocabulary();
  const { ref: measured, width, height } = useElementSize();
  const { tiles, isComplete, error } = useLayers(width);
  const rowHeight = rowHeightOf(ids.length, height);
  const scroller = useRef<HTMLDivElement>(null);
  const [scrollTop, setScrollTop] = useState(0);
  const [pointer, setPointer] = useState<Pointer | null>(null);

  const canvas = useCanvas(
    (surface) =>
      paintSite({ ...surface, span: viewport.get(), tiles, sources: ids, rowHeight, scrollTop, together, vocabulary }),
    viewport,
  );

  function hitAt({ x, y, width }: Pointer) {
    const span = viewport.get();
    const down = y - RULER + scrollTop;
    const source: number | undefined = y < RULER ? undefined : ids[Math.floor(down / rowHeight)];
    const distanceTo = (mark: Span) => Math.abs(xOf(middleOf(mark), span, width) - x);
    const marks = source !== undefined && down % rowHeight < BAND_TOP + MARK_REACH ? marksOf(tiles, source) : [];
    const mark = marks
      .filter((mark) => distanceTo(mark) <= MARK_REACH)
      .sort((a, b) => distanceTo(a) - distanceTo(b))
      .at(0);
    return { t: span.start + (x / width) * lengthOf(span), source, mark };
  }

  const gestures = useGestures(canvas, viewport, {
    gutter: 0,
    wheelZooms: true,
    scrubsFrom: ({ y }) => y < RULER,
    onScrub: (t) => clock.seek(t),
    onHover: setPointer,
    onClick(pointer) {
      const { t, source, mark } = hitAt(pointer);
      const wanted = source === undefined ? [] : [source];
      if (!mark) return showMoment(t, wanted);
      fetchAlerts(mark, wanted).then(
        ({ clusters }) => clusters.slice(-1).forEach(({ alerts }) => playAlerts(alerts)),
        tellFailure,
      );
    },
  });

  const revealCameras = useEffectEvent(() => {
    const tops = cameras.map((source) => ids.indexOf(source) * rowHeight);
    const isInView = (top: number) => top >= scrollTop && top + rowHeight <= scrollTop + height - RULER;
    if (height && tops.length && !tops.some(isInView)) scroller.current?.scrollTo({ top: tops[0] });
  });
  const chosen = height > 0 && cameras.join();
  useEffect(() => revealCameras(), [chosen]);

  const hit = pointer && hitAt(pointer);
  return (
    <div
      ref={scroller}
      className={classes.chart}
      aria-busy={!isComplete}
      onScroll={(event) => setScrollTop(event.currentTarget.scrollTop)}
    >
      <Names rowHeight={rowHeight} />
      <div ref={measured} className={classes.plot}>
        <canvas
          ref={canvas}
          className={timeline.canvas}
          role="img"
          aria-label="Each source's footage, readable faces, expressions and alerts by the clock. Trends has them as a table."
          {...gestures}
          onWheel={() => setPointer(null)}
        />
        <MarkBands marks={marked} {...{ width, rowHeight, scrollTop }} />
        {width > 0 && <Cursor width={width} />}
        {pointer && hit?.source !== undefined && (
          <Hint
            {...{ pointer, tiles }}
            t={hit.t}
            source={hit.source}
            alerts={hit.mark ? hit.mark.open + hit.mark.confirmed + hit.mark.dismissed : 0}
          />
        )}
        {!isComplete && (
          <Text className={classes.pending} role={error ? "alert" : undefined} data-failed={!!error || undefined}>
            {error?.message ?? "Loading…"}
          </Text>
        )}
      </div>
    </div>
  );
}
