import * as fc from "fast-check";
import { expect, test } from "vitest";
import { lengthOf, panned, placed, SHORTEST, ticks, zoomed } from "./span";

const between = (min: number, max: number) => fc.double({ min, max, noNaN: true });
const seeded = { seed: 1 };

test("no zoom or pan leaves the recording", () => {
  const property = fc.property(between(0.1, 1e5), between(-1e5, 1e5), between(0.01, 100), (duration, shift, factor) => {
    const span = panned(zoomed(placed(0, duration, duration), factor, duration / 3, duration), shift, duration);
    expect(span.start).toBeGreaterThanOrEqual(0);
    expect(span.end).toBeLessThanOrEqual(duration + 1e-6);
    expect(lengthOf(span)).toBeGreaterThanOrEqual(Math.min(SHORTEST, duration) - 1e-6);
  });
  fc.assert(property, seeded);
});

test("zooming in keeps the time under the pointer in place", () => {
  const property = fc.property(between(100, 700), between(0.001, 1), (t, factor) => {
    const span = zoomed({ start: 100, end: 700 }, factor, t, 3600);
    expect((t - span.start) / lengthOf(span)).toBeCloseTo((t - 100) / 600);
  });
  fc.assert(property, seeded);
});

test("ticks are round on the camera's clock", () => {
  expect(ticks({ start: 0, end: 180 }, 4, 3600 + 45)).toEqual({ step: 60, times: [15, 75, 135] });
});
