import { Button, Group, Text, UnstyledButton } from "@mantine/core";
import { Bookmark } from "lucide-react";
import { AddToIncident } from "@/incidents/AddToIncident";
import { MarkLabel } from "@/marks/MarkLabel";
import bands from "@/marks/Marks.module.css";
import { type Mark, useMarks } from "@/marks/queries";
import { useMarking } from "@/marks/useMarking";
import type { Span } from "@/timeline/span";
import { useStore, useStorePart } from "@/ui/store";
import { dayOf, iso, secondsOf, timeOf } from "./clock";
import { RULER, xOf } from "./paint";
import { useSite } from "./site";
import classes from "./Site.module.css";
import { useJumps } from "./useJumps";

const USUAL_SECONDS = 10;

export interface PlacedMark extends Span {
  mark: Mark;
}

export function useMarksIn({ start, end }: Span): PlacedMark[] {
  const { ids } = useSite();
  return useMarks({ after: iso(start), before: iso(end) })
    .filter(({ source }) => ids.includes(source))
    .map((mark) => ({ mark, start: secondsOf(mark.started_at ?? ""), end: secondsOf(mark.ended_at ?? "") }));
}

/** It marks the camera that was chosen last. */
export function MarkButton() {
  const { clock, foremost } = useSite();
  const mark = useMarking(() => {
    clock.pause();
    const [started_at, ended_at] = [clock.t, clock.t + USUAL_SECONDS].map(iso);
    return foremost === undefined ? undefined : { source: foremost, started_at, ended_at };
  });
  if (!mark) return null;
  return (
    <Button
      variant="default"
      size="xs"
      leftSection={<Bookmark />}
      title="Key: M"
      disabled={foremost === undefined}
      onClick={mark}
    >
      Mark
    </Button>
  );
}

interface BandsProps {
  marks: PlacedMark[];
  width: number;
  rowHeight: number;
  scrollTop: number;
}

/** Over the chart's canvas. */
export function MarkBands({ marks, width, rowHeight, scrollTop }: BandsProps) {
  const { ids, viewport } = useSite();
  const span = useStore(viewport);
  return marks.map(({ mark, start, end }) => {
    const top = ids.indexOf(mark.source) * rowHeight - scrollTop;
    const [left, right] = [Math.max(start, span.start), Math.min(end, span.end)].map((t) => xOf(t, span, width));
    if (top < 0 || right < left) return null;
    return (
      <div
        key={mark.id}
        className={bands.band}
        style={{ top: RULER + top, height: rowHeight, left, width: right - left }}
        aria-hidden
      >
        <span>Marked by {mark.by}</span>
      </div>
    );
  });
}

/** The id of the one that the playhead is in. */
export function useCurrentMark(marks: PlacedMark[]) {
  const { clock } = useSite();
  return useStorePart(clock, ({ t }) => marks.findLast(({ start, end }) => start - 1 <= t && t <= end)?.mark.id);
}

export function MarkList({ marks, current }: { marks: PlacedMark[]; current?: number }) {
  const { showMoment } = useJumps();
  if (!marks.length) return null;
  return (
    <ul aria-label="Marks in view">
      {marks.map(({ mark, start }) => (
        <li key={mark.id} className={classes.cluster} aria-current={mark.id === current}>
          <UnstyledButton className={classes.clusterButton} onClick={() => showMoment(start, [mark.source])}>
            <Text span fw={650}>
              {timeOf(start)}
            </Text>
            <Text span size="xs" c="dimmed">
              {dayOf(start)} · <bdi>{mark.source_name}</bdi>
            </Text>
          </UnstyledButton>
          <MarkLabel mark={mark} />
          {mark.id === current && (
            <Group mt={6} pos="relative">
              <AddToIncident mark={mark} withKey />
            </Group>
          )}
        </li>
      ))}
    </ul>
  );
}
