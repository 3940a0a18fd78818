import * as fc from "fast-check";
import { expect, test } from "vitest";
import { anchorsOf, carrier } from "./carrying";

const MAP = {
  example: [4, 7, 8, 9],
  place: [
    [0, 0],
    [3, 1],
    [1, 4],
    [-2, 2],
  ],
};
const LINE = {
  points: [
    [-1, 1],
    [2, 3],
  ],
  node: 2,
};

test("a line follows its examples when the map is turned, moved or mirrored, and keeps its sides", () => {
  const number = fc.integer({ min: -9, max: 9 });
  fc.assert(
    fc.property(number, number, fc.boolean(), (angle, shift, mirrored) => {
      const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
      const move = ([x, y]: number[]) => [(mirrored ? -2 : 2) * (x * cos - y * sin) + shift, x * sin + y * cos];
      const next = { example: [7, 8, 9, 12], place: [...MAP.place.slice(1).map(move), [50, 50]] };
      const ends = LINE.points.map((end) => move(end).map((value) => expect.closeTo(value)));
      expect(carrier(anchorsOf(MAP), next)?.(LINE)).toEqual({ points: mirrored ? ends.toReversed() : ends, node: 2 });
    }),
    { seed: 1 },
  );
});

test("nothing is carried to a map of other examples", () => {
  expect(carrier(anchorsOf(MAP), { ...MAP, example: [8, 9, 20, 21] })).toBeNull();
});
