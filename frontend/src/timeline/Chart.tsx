import { useElementSize } from "@mantine/hooks";
import { useEffect, useEffectEvent, useMemo, useRef, useState } from "react";
import type { Timeline } from "@/api/types";
import { useVocabulary } from "@/faces/vocabulary";
import { useReview } from "@/recording/review";
import { useStore, useStorePart } from "@/ui/store";
import { useCanvas } from "@/ui/useCanvas";
import { GUTTER, LANE_HEIGHT, LANES_TOP, xOf } from "./layout";
import { flagsOf, hitAt, layerOf, tracksIn, type View } from "./model";
import { paintTimeline } from "./paint";
import { Preview } from "./Preview";
import { useDetail } from "./queries";
import classes from "./Timeline.module.css";
import { type Pointer, useGestures } from "./useGestures";

/** The playhead, and a bar for the part of the recording in view. They move without the canvas being painted. */
function Cursor({ width }: { width: number }) {
  const { playhead, viewport, length } = useReview();
  const span = useStore(viewport);
  const x = useStorePart(playhead, ({ t }) => Math.round(xOf(t, span, width)));
  const [left, right] = [span.start, span.end].map((t) => xOf(t, { start: 0, end: length }, width));
  return (
    <>
      {!viewport.showsAll && (
        <div className={classes.place} style={{ translate: left, width: Math.round(right - left) }} />
      )}
      <div className={classes.cursor} style={{ translate: x < GUTTER || x > width ? -10 : x }} />
    </>
  );
}

export function Chart({ timeline }: { timeline: Timeline }) {
  const { recording, playhead, viewport, flag, track, showFlag, showFace } = useReview();
  const vocabulary = useVocabulary();
  const fine = useDetail();
  const overview = useMemo(() => layerOf(timeline), [timeline]);
  const detail = useMemo(() => fine && layerOf(fine), [fine]);
  const flags = useMemo(() => flagsOf(timeline.flags), [timeline]);
  const members = timeline.flags.find(({ id }) => id === flag)?.tracks ?? [];
  const lanes = useStorePart(viewport, (span) => tracksIn(timeline, span, []).length);
  const scroller = useRef<HTMLDivElement>(null);
  const [scrollTop, setScrollTop] = useState(0);
  const [pointer, setPointer] = useState<Pointer | null>(null);
  const { ref: measured, width, height } = useElementSize();

  const view = (): View => ({
    span: viewport.get(),
    overview,
    detail,
    ...flags,
    tracks: tracksIn(timeline, viewport.get(), members),
    scrollTop,
  });

  const canvas = useCanvas((surface) => {
    const painting = { ...surface, ...view(), vocabulary, startedAt: recording.started_at, selectedFlag: flag };
    paintTimeline(painting, {
      tracks: members,
      selectedTrack: track,
      analysedUntil: recording.complete ? undefined : recording.analysed_until,
    });
  }, viewport);

  const gestures = useGestures(canvas, viewport, {
    onScrub: (t) => playhead.seek(t),
    onHover: (pointer) => setPointer(pointer && pointer.x >= GUTTER ? pointer : null),
    onClick(pointer) {
      const { t, track, alert } = hitAt(view(), pointer);
      const time = pointer.x < GUTTER ? playhead.t : t;
      if (alert) showFlag(alert.id, Math.min(Math.max(t, alert.start), alert.end));
      else if (track !== undefined) showFace(track, time);
      else playhead.seek(time);
    },
  });

  const revealSelection = useEffectEvent(() => {
    const top = Math.max(0, view().tracks.indexOf(track ?? -1)) * LANE_HEIGHT;
    if (top < scrollTop || top + LANE_HEIGHT > scrollTop + height - LANES_TOP) scroller.current?.scrollTo({ top });
  });
  useEffect(() => revealSelection(), [flag, track]);

  return (
    <div className={classes.frame}>
      <div
        ref={scroller}
        className={classes.scroller}
        tabIndex={0}
        role="group"
        aria-label="Lanes"
        onScroll={(event) => setScrollTop(event.currentTarget.scrollTop)}
      >
        <div ref={measured} className={classes.sticky}>
          <canvas
            ref={canvas}
            className={classes.canvas}
            role="img"
            aria-label={`The crowd's expressions over time, with a lane for each of ${lanes} faces`}
            {...gestures}
          />
          {width > 0 && <Cursor width={width} />}
        </div>
        <div style={{ height: Math.max(0, LANES_TOP + lanes * LANE_HEIGHT + 4 - height) }} />
      </div>
      {pointer && <Preview view={view()} pointer={pointer} />}
    </div>
  );
}
