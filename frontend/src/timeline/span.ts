import { clamp } from "@mantine/hooks";

/** A part of a recording, in seconds. */
export interface Span {
  start: number;
  end: number;
}

/** At the closest zoom the timeline shows ten samples. */
export const SHORTEST = 2;

export const lengthOf = (span: Span) => span.end - span.start;

/** The span of this length that starts as near to `start` as the recording allows. */
export function placed(start: number, length: number, duration: number): Span {
  const shown = Math.min(Math.max(length, SHORTEST), duration);
  const first = clamp(start, 0, duration - shown);
  return { start: first, end: first + shown };
}

/** Scales a span so that the time `around` stays where it is on screen. */
export function zoomed(span: Span, factor: number, around: number, duration: number): Span {
  const length = Math.max(lengthOf(span) * factor, SHORTEST);
  return placed(around - ((around - span.start) / lengthOf(span)) * length, length, duration);
}

export const panned = (span: Span, seconds: number, duration: number) =>
  placed(span.start + seconds, lengthOf(span), duration);

const STEPS = [0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10800, 21600, 43200, 86400];

/** At most about `most` round times within a span. They are round on a clock that read `origin` at time 0. */
export function ticks(span: Span, most: number, origin = 0): { step: number; times: number[] } {
  const step = STEPS.find((step) => lengthOf(span) / step <= most) ?? lengthOf(span) / most;
  const first = Math.ceil((span.start + origin) / step);
  const length = Math.floor((span.end + origin) / step) - first + 1;
  return { step, times: Array.from({ length }, (_, index) => (first + index) * step - origin) };
}
