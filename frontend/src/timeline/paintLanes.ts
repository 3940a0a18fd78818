import { inkOn } from "@/faces/drawing";
import { GUTTER, LANE_HEIGHT, lanesTop } from "./layout";
import { extentOf, type Layer } from "./model";
import { bucketsIn, type Painting } from "./paintRows";
import type { Span } from "./span";

/** Only the lanes that are scrolled into view. */
export function lanesOnScreen({ affect, tracks, scrollTop, height }: Painting) {
  const first = Math.floor(scrollTop / LANE_HEIGHT);
  const shown = tracks.slice(first, first + Math.ceil((height - lanesTop(affect)) / LANE_HEIGHT) + 1);
  return shown.map((track, index) => ({ track, top: lanesTop(affect) + (first + index) * LANE_HEIGHT - scrollTop }));
}

/** Thickness tells the kinds apart without colour. */
function thicknessOf({ vocabulary }: Painting, name: string): number {
  if (vocabulary.isNegative(name)) return LANE_HEIGHT - 3;
  if (vocabulary.isMarked(name)) return 7;
  return name === "unreadable" ? 1 : name === "uncertain" ? 4 : 2;
}

export function paintLanes(painting: Painting, layer: Layer, part: Span) {
  const { context, vocabulary, ink, width } = painting;
  const { first, last, edge } = bucketsIn(painting, layer, part);
  const styles = layer.labels.map((name) => ({
    name,
    colour: vocabulary.colourOf(name),
    thickness: thicknessOf(painting, name),
  }));
  context.font = `500 9.5px ${ink.font}`;

  for (const { track, top } of lanesOnScreen(painting)) {
    const lane = layer.laneOf.get(track);
    if (!lane) continue;
    const stop = Math.min(last + 1 - lane.first, lane.cells.length);
    for (let from = Math.max(0, first - lane.first), to = from; from < stop; from = to) {
      const code = lane.cells[from];
      while (to < stop && lane.cells[to] === code) to++;
      if (code === null) continue;
      const { name, colour, thickness } = styles[code];
      const left = Math.max(GUTTER, Math.round(edge(lane.first + from)));
      const length = Math.max(1, Math.min(width, Math.round(edge(lane.first + to))) - left);
      context.fillStyle = colour;
      context.globalAlpha = vocabulary.isMarked(name) ? 1 : 0.7;
      context.fillRect(left, top + Math.round((LANE_HEIGHT - thickness) / 2), length, thickness);
      if (length > 8 + 5.5 * name.length && vocabulary.isNegative(name)) {
        context.fillStyle = inkOn(colour);
        context.fillText(name, left + 4, top + 11.5);
      }
    }
  }
}

/** Flags on one person, as frames on that person's lane. */
export function paintNotes(painting: Painting) {
  const { context, ink, span, width, notes, selectedFlag } = painting;
  for (const { track, top } of lanesOnScreen(painting)) {
    for (const note of notes.get(track) ?? []) {
      if (note.start > span.end || note.end < span.start) continue;
      const [left, right] = extentOf(note, span, width);
      context.strokeStyle = note.id === selectedFlag ? ink.text : ink.dimmed;
      context.lineWidth = note.id === selectedFlag ? 2 : 1;
      context.strokeRect(Math.round(left) - 0.5, top + 1.5, Math.round(right - left) + 1, LANE_HEIGHT - 2);
    }
  }
}
