/** The rows above the lanes: the ruler, the alerts and the crowd. */
import { inkOn } from "@/faces/drawing";
import type { Vocabulary } from "@/faces/vocabulary";
import { moment, secondsSinceMidnight } from "@/time/format";
import type { Surface } from "@/ui/useCanvas";
import { GUTTER, ROWS, xOf } from "./layout";
import { bucketAt, extentOf, type Layer, type View } from "./model";
import { type Span, ticks } from "./span";

export interface Painting extends Surface, View {
  vocabulary: Vocabulary;
  startedAt: string | null;
  selectedFlag: number | null;
}

/** The first and last bucket of a layer within a part of the view, and the x at which any bucket begins. */
export function bucketsIn({ span, width }: Painting, layer: Layer, part: Span) {
  return {
    first: Math.max(0, bucketAt(layer, part.start) - 1),
    last: Math.min(layer.faces.length - 1, bucketAt(layer, part.end) + 1),
    edge: (bucket: number) => xOf(layer.start + bucket * layer.step, span, width),
  };
}

export function paintRuler({ context, ink, span, width, height, startedAt }: Painting) {
  const { step, times } = ticks(span, (width - GUTTER) / 80, startedAt ? secondsSinceMidnight(startedAt) : 0);
  for (const t of times) {
    const x = Math.round(xOf(t, span, width));
    context.fillStyle = ink.line;
    context.fillRect(x, 6, 1, ROWS.ruler.height - 6);
    context.globalAlpha = 0.45;
    context.fillRect(x, ROWS.ruler.height, 1, height);
    context.globalAlpha = 1;
    context.fillStyle = ink.dimmed;
    const text = moment(t, startedAt, step < 1);
    if (x + 4 + context.measureText(text).width < width) context.fillText(text, x + 4, 16);
  }
}

export function paintAlerts({ context, ink, span, width, alerts, vocabulary, selectedFlag }: Painting) {
  for (const { item: flag, level, levels } of alerts) {
    const [left, right] = extentOf(flag, span, width);
    if (right < GUTTER || left > width) continue;
    const height = ROWS.flags.height / levels;
    const top = ROWS.flags.top + level * height;
    const dismissed = flag.status === "dismissed";
    const colour = dismissed ? ink.ground : vocabulary.colourOf(flag.expression);
    context.beginPath();
    context.roundRect(left, top + 0.5, right - left, height - 1, 3);
    context.fillStyle = colour;
    context.fill();
    context.strokeStyle = flag.id === selectedFlag ? ink.text : ink.dimmed;
    context.lineWidth = flag.id === selectedFlag ? 2 : 1;
    if (dismissed || flag.id === selectedFlag) context.stroke();

    const short = `${flag.tracks.length} × ${flag.expression}`;
    const x = Math.max(left, GUTTER) + 5;
    const text = [flag.status === "open" ? short : `${short}, ${flag.status}`, short].find(
      (text) => x + context.measureText(text).width < right - 3,
    );
    context.fillStyle = dismissed ? ink.dimmed : inkOn(colour);
    if (text && levels === 1) context.fillText(text, x, top + 13);
  }
}

function paintMix(painting: Painting, layer: Layer, part: Span, most: number) {
  const { context, vocabulary } = painting;
  const { first, last, edge } = bucketsIn(painting, layer, part);
  const floors = new Float32Array(last + 1).fill(ROWS.mix.top + ROWS.mix.height);
  for (const name of vocabulary.stacked(layer.labels.filter((name) => name !== "unreadable"))) {
    const counts = layer.mix[layer.labels.indexOf(name)];
    context.fillStyle = vocabulary.colourOf(name);
    context.globalAlpha = vocabulary.isMarked(name) ? 1 : 0.35;
    for (let bucket = first; bucket <= last; bucket++) {
      if (!counts[bucket]) continue;
      const height = (counts[bucket] / most) * ROWS.mix.height;
      const left = Math.round(edge(bucket));
      const [bottom, top] = [Math.round(floors[bucket]), Math.round((floors[bucket] -= height))];
      context.fillRect(left, top, Math.round(edge(bucket + 1)) - left, bottom - top);
    }
  }
  context.globalAlpha = 1;
}

function paintReadable(painting: Painting, layer: Layer, part: Span) {
  const { context, ink } = painting;
  const { first, last, edge } = bucketsIn(painting, layer, part);
  const { top, height } = ROWS.readable;
  context.fillStyle = ink.accent;
  context.globalAlpha = 0.35;
  for (let bucket = first; bucket <= last; bucket++) {
    if (!layer.faces[bucket]) continue;
    const left = Math.round(edge(bucket));
    context.fillRect(
      left,
      top + height,
      Math.round(edge(bucket + 1)) - left,
      -Math.max(1, Math.round((height * layer.readable[bucket]) / layer.faces[bucket])),
    );
  }
  context.globalAlpha = 1;
}

function paintAffect(painting: Painting, layer: Layer, part: Span) {
  const { context, ink } = painting;
  const { first, last, edge } = bucketsIn(painting, layer, part);
  for (const name of ["valence", "arousal"] as const) {
    // A crowd's mean seldom nears 1, so each row is scaled to its own peak.
    const values = [...painting.overview[name], ...(painting.detail?.[name] ?? [])];
    const range = Math.max(0.4, ...values.map((value) => Math.abs(value ?? 0)));
    const { top, height } = ROWS[name];
    const middle = top + height / 2;
    context.fillStyle = ink.line;
    context.fillRect(edge(first), middle, edge(last + 1) - edge(first), 1);
    context.fillStyle = ink.dimmed;
    for (let bucket = first; bucket <= last; bucket++) {
      const value = layer[name][bucket];
      if (!value) continue;
      const left = Math.round(edge(bucket));
      context.fillRect(left, middle, Math.round(edge(bucket + 1)) - left, Math.round((-value / range) * (height / 2)));
    }
  }
}

export function paintCrowd(painting: Painting, layer: Layer, part: Span) {
  paintMix(painting, layer, part, Math.max(1, ...painting.overview.faces, ...(painting.detail?.faces ?? [])));
  paintReadable(painting, layer, part);
  if (painting.affect) paintAffect(painting, layer, part);
}
