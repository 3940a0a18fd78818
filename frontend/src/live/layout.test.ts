import * as fc from "fast-check";
import { expect, test } from "vitest";
import { GAP, layoutOf } from "./layout";

test("up to forty cameras fit any window from a phone's on", () => {
  const between = (min: number, max: number) => fc.integer({ min, max });
  fc.assert(
    fc.property(between(1, 40), between(360, 3800), between(540, 2000), (cameras, width, height) => {
      const { columns, rowHeight } = layoutOf(cameras, width, height);
      expect(Math.ceil(cameras / columns) * (rowHeight + GAP) - GAP).toBeLessThanOrEqual(height);
    }),
    { seed: 1 },
  );
});

test("a few cameras get monitors, and many get tiles", () => {
  expect([1, 6, 40].map((cameras) => layoutOf(cameras, 1400, 770).small)).toEqual([false, false, true]);
});
