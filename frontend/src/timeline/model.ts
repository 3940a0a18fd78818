import type { FlagSpan, Schemas, Timeline } from "@/api/types";
import { LANE_HEIGHT, lanesTop, ROWS, stacked, timeOf, within, xOf } from "./layout";
import type { Span } from "./span";

type Lane = Schemas["Lane"];

/** A reply of the API, arranged for painting. */
export interface Layer extends Timeline, Span {
  laneOf: Map<number, Lane>;
}

export function layerOf(timeline: Timeline): Layer {
  const laneOf = new Map(timeline.lanes.map((lane) => [lane.track, lane]));
  return { ...timeline, end: timeline.start + timeline.faces.length * timeline.step, laneOf };
}

export const bucketAt = (layer: Layer, t: number) => Math.floor((t - layer.start) / layer.step + 1e-6);

/** The tracks seen within a span, those in `first` leading. */
export function tracksIn({ lanes, start, step }: Timeline, span: Span, first: number[]): number[] {
  const tracks = lanes
    .filter(
      (lane) => start + lane.first * step < span.end && start + (lane.first + lane.cells.length) * step > span.start,
    )
    .map((lane) => lane.track);
  return [...tracks.filter((track) => first.includes(track)), ...tracks.filter((track) => !first.includes(track))];
}

export function flagsOf(flags: FlagSpan[]) {
  const notes = new Map<number, FlagSpan[]>();
  for (const note of flags.filter(({ alert }) => !alert))
    notes.set(note.tracks[0], [...(notes.get(note.tracks[0]) ?? []), note]);
  return { alerts: stacked(flags.filter(({ alert }) => alert)), notes };
}

/** All that is on the canvas at one moment. */
export interface View extends ReturnType<typeof flagsOf> {
  span: Span;
  overview: Layer;
  detail?: Layer;
  tracks: number[];
  scrollTop: number;
  /** Whether valence and arousal are shown. */
  affect: boolean;
}

/** Where a flag is drawn: wide enough to be seen and hit, however far the view is zoomed out. */
export function extentOf(flag: Span, span: Span, width: number): [left: number, right: number] {
  const left = xOf(flag.start, span, width);
  return [left, Math.max(left + 5, xOf(flag.end, span, width))];
}

export const layerAt = ({ overview, detail }: View, t: number) =>
  detail && detail.start <= t && t < detail.end ? detail : overview;

/** The time at a point of the canvas, and the track or flag that is drawn there. */
export function hitAt(view: View, { x, y, width }: { x: number; y: number; width: number }) {
  const touches = (flag: Span) => {
    const [left, right] = extentOf(flag, view.span, width);
    return left - 2 <= x && x <= right + 2;
  };
  const t = Math.min(Math.max(timeOf(x, view.span, width), view.span.start), view.span.end);
  const top = lanesTop(view.affect);
  const track = y < top ? undefined : view.tracks.at(Math.floor((y - top + view.scrollTop) / LANE_HEIGHT));
  const depth = (y - ROWS.flags.top) / ROWS.flags.height;
  const alerts = within(ROWS.flags, y) ? view.alerts.filter(({ item }) => touches(item)) : [];
  const alert = (alerts.find(({ level, levels }) => Math.floor(depth * levels) === level) ?? alerts.at(0))?.item;
  const note = track === undefined ? undefined : view.notes.get(track)?.find(touches);
  return { t, track, alert, note };
}
