import { expect, test } from "vitest";
import { clipAfter, clipAt } from "./playback";

const [first, joined, overlapping, late] = [
  [0, 20],
  [21, 40],
  [30, 60],
  [500, 520],
].map(([start, end]) => ({ start, end }));
const clips = [first, joined, overlapping, late];

test("a camera shows one clip to its end, holds it over a join, and shows none in a gap", () => {
  expect([5, 20.5, 21, 35, 40, 100].map((t) => clipAt(clips, t))).toEqual([
    first,
    first,
    joined,
    joined,
    overlapping,
    undefined,
  ]);
});

test("the next clip is loaded shortly before it is needed", () => {
  expect([5, 15, 31, 35, 100, 495].map((t) => clipAfter(clips, t))).toEqual([
    undefined,
    joined,
    undefined,
    overlapping,
    undefined,
    late,
  ]);
});
