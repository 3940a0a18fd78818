import * as fc from "fast-check";
import { expect, test } from "vitest";
import { HEIGHT, nearest, toMap, toView, WIDTH } from "./geometry";

const BOUNDS = [
  [-3, 1],
  [5, 7],
];

test("a place in the view comes back from the map as it was", () => {
  const inside = (length: number) => fc.integer({ min: 10, max: length - 10 });
  fc.assert(
    fc.property(inside(WIDTH), inside(HEIGHT), (x, y) => {
      expect(toView(BOUNDS, toMap(BOUNDS, [x, y]))).toEqual([expect.closeTo(x), expect.closeTo(y)]);
    }),
    { seed: 1 },
  );
});

test("the map's y points up, and nothing is dragged off it", () => {
  expect(toView(BOUNDS, [-3, 7])).toEqual([0, 0]);
  expect(toMap(BOUNDS, [-500, 5000])).toEqual([expect.closeTo(-2.92), expect.closeTo(1.06)]);
});

test("the nearest point must be within reach", () => {
  expect([nearest(BOUNDS, [4, 7], 20), nearest(BOUNDS, [0, 0], 1)]).toEqual([1, null]);
});
