import { GUTTER, LANE_HEIGHT, lanesTop, ROWS, xOf } from "./layout";
import type { Layer } from "./model";
import { lanesOnScreen, paintLanes, paintNotes } from "./paintLanes";
import { paintAlerts, paintCrowd, type Painting, paintRuler } from "./paintRows";
import type { Span } from "./span";

const NAMES = { flags: "Alerts", mix: "Crowd", readable: "Readable", valence: "Valence", arousal: "Arousal" } as const;

function clipped(context: CanvasRenderingContext2D, box: [number, number, number, number], paint: () => void) {
  context.save();
  context.beginPath();
  context.rect(...box);
  context.clip();
  paint();
  context.restore();
}

/** The detail where it has arrived, and the overview on either side. */
function parts({ span, overview, detail }: Painting): [Layer, Span][] {
  if (!detail || detail.step >= overview.step) return [[overview, span]];
  const all: [Layer, Span][] = [
    [overview, { start: span.start, end: Math.min(span.end, detail.start) }],
    [detail, { start: Math.max(span.start, detail.start), end: Math.min(span.end, detail.end) }],
    [overview, { start: Math.max(span.start, detail.end), end: span.end }],
  ];
  return all.filter(([, { start, end }]) => start < end);
}

interface Marks {
  /** Their lanes stand out. */
  tracks: number[];
  selectedTrack: number | null;
  /** While the analysis is not complete. */
  analysedUntil?: number;
}

function paintNames(painting: Painting, marks: Marks) {
  const { context, ink, width, height } = painting;
  context.fillStyle = ink.dimmed;
  for (const [row, name] of Object.entries(NAMES)) {
    const { top, height } = ROWS[row as keyof typeof NAMES];
    if (top + height < lanesTop(painting.affect)) context.fillText(name, 12, top + height / 2 + 4);
  }
  context.fillStyle = ink.line;
  context.fillRect(0, lanesTop(painting.affect) - 1, width, 1);
  clipped(context, [0, lanesTop(painting.affect), width, height], () => {
    for (const { track, top } of lanesOnScreen(painting)) {
      const selected = track === marks.selectedTrack;
      const marked = selected || marks.tracks.includes(track);
      context.fillStyle = ink.accent;
      context.globalAlpha = selected ? 0.24 : 0.09;
      if (marked) context.fillRect(0, top, width, LANE_HEIGHT);
      context.globalAlpha = 1;
      context.font = `${marked ? 650 : 400} 10.5px ${ink.font}`;
      context.fillStyle = marked ? ink.text : ink.dimmed;
      context.fillText(`Face ${track}`, 12, top + 11.5);
    }
  });
}

function paintUnanalysed({ context, ink, span, width, height }: Painting, from: number) {
  const x = Math.max(GUTTER, xOf(from, span, width));
  context.fillStyle = ink.ground;
  context.fillRect(x, ROWS.ruler.height, width, height);
  context.fillStyle = ink.dimmed;
  context.fillText("Not analysed", x + 8, ROWS.mix.top + 20);
}

export function paintTimeline(painting: Painting, marks: Marks) {
  const { context, ink, span, width, height } = painting;
  context.font = `500 10.5px ${ink.font}`;
  paintNames(painting, marks);
  clipped(context, [GUTTER, 0, width, height], () => {
    paintRuler(painting);
    if (marks.analysedUntil !== undefined) paintUnanalysed(painting, marks.analysedUntil);
    paintAlerts(painting);
  });
  for (const [layer, part] of parts(painting)) {
    const [left, right] = [part.start, part.end].map((t) => Math.round(xOf(t, span, width)));
    clipped(context, [left, 0, right - left, lanesTop(painting.affect)], () => paintCrowd(painting, layer, part));
    clipped(context, [left, lanesTop(painting.affect), right - left, height], () => paintLanes(painting, layer, part));
  }
  clipped(context, [GUTTER, lanesTop(painting.affect), width, height], () => paintNotes(painting));
}
