import { clamp } from "@mantine/hooks";
import type { Vocabulary } from "@/faces/vocabulary";
import { lengthOf, type Span } from "@/timeline/span";
import type { Surface } from "@/ui/useCanvas";
import { clockTicks } from "./clock";
import type { Row, Tile } from "./queries";

export const RULER = 24;
/** Within a row: the alerts' marks, then the band of footage, and along its foot the line that says "video". */
export const BAND_TOP = 12;
const BAND_GAP = 3;
const VIDEO_LINE = 2;
const MARK = 5.5;
/** How much of the accent colour stands for a readable face, and for a readable group. */
export const TINTS = { face: 0.15, group: 0.32 };

/** When several cameras raised alerts, and which. */
export interface Together extends Span {
  sources: number[];
}

export interface Painting extends Surface {
  span: Span;
  /** A later one covers an earlier. */
  tiles: Tile[];
  sources: number[];
  rowHeight: number;
  scrollTop: number;
  together: Together[];
  vocabulary: Vocabulary;
}

/** A few rows grow to fill the chart, and many scroll. */
export const rowHeightOf = (rows: number, height: number) => clamp(Math.floor((height - RULER) / rows), 38, 76);

const bandHeightOf = ({ rowHeight }: Painting) => rowHeight - BAND_TOP - BAND_GAP;

/** What is drawn ahead holds until the theme or the size changes. */
const lookOf = ({ ink, rowHeight }: Painting) => `${ink.paper} ${rowHeight} ${devicePixelRatio}`;

export const xOf = (t: number, span: Span, width: number) => ((t - span.start) / lengthOf(span)) * width;

/** One pixel for each bucket. It is clear where there is footage but no face was read, so that hatching shows through. */
function drawBand(row: Row, painting: Painting) {
  const { ink, vocabulary } = painting;
  const bandHeight = bandHeightOf(painting);
  const band = new OffscreenCanvas(row.footage.length, bandHeight);
  const context = band.getContext("2d") as OffscreenCanvasRenderingContext2D;
  const floor = bandHeight - VIDEO_LINE;
  const heightsOf = (shares: number[]) =>
    shares.map((share, bucket) =>
      share ? Math.max(1, Math.round(Math.min(share / row.footage[bucket], 1) * floor)) : 0,
    );

  /** Bars that stand on `bases`, with equal neighbours as one. */
  function bars(colour: string, alpha: number, heights: number[], bases: number[] | number) {
    const baseAt = (bucket: number) => (typeof bases === "number" ? bases : bases[bucket]);
    Object.assign(context, { fillStyle: colour, globalAlpha: alpha });
    for (let first = 0, next = 1; first < heights.length; first = next++) {
      while (heights[next] === heights[first] && baseAt(next) === baseAt(first)) next++;
      if (heights[first]) context.fillRect(first, baseAt(first) - heights[first], next - first, heights[first]);
    }
  }

  const seen = heightsOf(row.with_face);
  bars(
    ink.paper,
    1,
    row.footage.map((share, bucket) => VIDEO_LINE + (share ? seen[bucket] : floor)),
    bandHeight,
  );
  bars(ink.accent, TINTS.face, seen, floor);
  bars(ink.accent, (TINTS.group - TINTS.face) / (1 - TINTS.face), heightsOf(row.with_group), floor);
  bars(
    ink.dimmed,
    1,
    row.video.map((share) => (share ? VIDEO_LINE : 0)),
    bandHeight,
  );
  const stacked = row.footage.map(() => 0);
  for (const name of vocabulary.stacked(Object.keys(row.expressions))) {
    const bases = stacked.map((height) => floor - Math.round(height));
    const heights = row.expressions[name].map((faces, bucket) => {
      const below = Math.round(stacked[bucket]);
      if (faces) stacked[bucket] = Math.min(stacked[bucket] + (faces / row.faces[bucket]) * seen[bucket], seen[bucket]);
      return Math.round(stacked[bucket]) - below;
    });
    bars(vocabulary.colourOf(name), vocabulary.isNegative(name) ? 1 : 0.55, heights, bases);
  }
  return band;
}

/** Drawn once, so that a pan only copies them. */
const bands = new WeakMap<Row, { look: string; band: OffscreenCanvas }>();

function bandOf(row: Row, painting: Painting) {
  let drawn = bands.get(row);
  if (drawn?.look !== lookOf(painting))
    bands.set(row, (drawn = { look: lookOf(painting), band: drawBand(row, painting) }));
  return drawn.band;
}

let hatched: { look: string; strip: OffscreenCanvas } | undefined;

/** A strip of it, which is quicker to copy than a pattern is to fill. */
function hatching(painting: Painting) {
  const { ink, width } = painting;
  const [look, bandHeight] = [`${lookOf(painting)} ${width}`, bandHeightOf(painting)];
  if (hatched?.look === look) return hatched.strip;
  const strip = new OffscreenCanvas(Math.ceil(width * devicePixelRatio), bandHeight * devicePixelRatio);
  const context = strip.getContext("2d") as OffscreenCanvasRenderingContext2D;
  context.scale(devicePixelRatio, devicePixelRatio);
  context.fillStyle = ink.paper;
  context.fillRect(0, 0, width, bandHeight);
  for (let x = -bandHeight; x < width; x += 5) {
    context.moveTo(x, bandHeight);
    context.lineTo(x + bandHeight, 0);
  }
  Object.assign(context, { strokeStyle: ink.dimmed, globalAlpha: 0.45 }).stroke();
  hatched = { look, strip };
  return strip;
}

function paintBands(painting: Painting, source: number, top: number) {
  const { context, ink, span, width, tiles } = painting;
  const [strip, bandHeight] = [hatching(painting), bandHeightOf(painting)];
  for (const tile of tiles) {
    const [start, end] = [Math.max(tile.start, span.start), Math.min(tile.end, span.end)];
    const [left, right] = [start, end].map((t) => Math.round(xOf(t, span, width)));
    if (right <= left) continue;
    const place = [left, top + BAND_TOP, right - left, bandHeight] as const;
    const row = tile.rows.get(source);
    context.fillStyle = ink.paper;
    if (!row) {
      context.fillRect(...place);
      continue;
    }
    context.drawImage(strip, left * devicePixelRatio, 0, (right - left) * devicePixelRatio, strip.height, ...place);
    context.drawImage(
      bandOf(row, painting),
      (start - tile.start) / tile.step,
      0,
      (end - start) / tile.step,
      bandHeight,
      ...place,
    );
  }
}

/** The buckets of a source in which alerts began, from the finest tile that holds each. */
export function marksOf(tiles: Tile[], source: number) {
  return tiles.flatMap((tile, place) =>
    (tile.rows.get(source)?.alerts ?? [])
      .map((alerts) => {
        const start = tile.start + alerts.bucket * tile.step;
        return { ...alerts, start, end: start + tile.step };
      })
      .filter(({ start }) => !tiles.slice(place + 1).some((later) => later.start <= start && start < later.end)),
  );
}

export const middleOf = ({ start, end }: Span) => (start + end) / 2;

function paintMarks({ context, ink, span, width, tiles }: Painting, source: number, top: number) {
  context.lineWidth = 1.25;
  for (const mark of marksOf(tiles, source)) {
    const x = Math.round(xOf(middleOf(mark), span, width));
    if (x < -MARK || x > width + MARK) continue;
    const stands = mark.open + mark.confirmed > 0;
    context.beginPath();
    context.moveTo(x - MARK, top + 3);
    context.lineTo(x + MARK, top + 3);
    context.lineTo(x, top + 3 + 1.7 * MARK);
    context.closePath();
    context.fillStyle = stands ? ink.alert : ink.paper;
    context.strokeStyle = stands ? ink.paper : ink.dimmed;
    context.fill();
    context.stroke();
  }
}

export function paintSite(painting: Painting) {
  const { context, ink, span, width, height, sources, rowHeight, scrollTop, together } = painting;
  const first = Math.floor(scrollTop / rowHeight);
  const rows = sources
    .slice(first, Math.ceil((scrollTop + height - RULER) / rowHeight))
    .map((source, index) => ({ source, top: RULER + (first + index) * rowHeight - Math.round(scrollTop) }));
  const ticks = clockTicks(span, width / 78).map((tick) => ({ ...tick, x: Math.round(xOf(tick.t, span, width)) }));

  context.imageSmoothingEnabled = false;
  for (const { source, top } of rows) paintBands(painting, source, top);
  context.fillStyle = ink.line;
  for (const { top } of rows) context.fillRect(0, top + rowHeight - 1, width, 1);
  context.fillStyle = ink.dimmed;
  for (const { x, isMidnight } of ticks) {
    context.globalAlpha = isMidnight ? 0.4 : 0.13;
    context.fillRect(x, RULER, 1, height);
  }
  context.fillStyle = ink.alert;
  context.globalAlpha = 0.2;
  for (const cluster of together) {
    const [left, right] = [cluster.start, cluster.end].map((t) => Math.round(xOf(t, span, width)));
    for (const { source, top } of rows)
      if (cluster.sources.includes(source)) context.fillRect(left - 8, top + 1, right - left + 16, BAND_TOP - 1);
  }
  context.globalAlpha = 1;
  for (const { source, top } of rows) paintMarks(painting, source, top);

  context.fillStyle = ink.paper;
  context.fillRect(0, 0, width, RULER);
  context.fillStyle = ink.line;
  context.fillRect(0, RULER - 1, width, 1);
  for (const { x } of ticks) context.fillRect(x, 6, 1, RULER - 6);
  for (const { x, label, isMidnight } of ticks) {
    context.font = `${isMidnight ? 650 : 500} 11px ${ink.font}`;
    context.fillStyle = isMidnight ? ink.text : ink.dimmed;
    if (x + 5 + context.measureText(label).width < width) context.fillText(label, x + 5, 16);
  }
}
