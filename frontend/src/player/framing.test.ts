import * as fc from "fast-check";
import { expect, test } from "vitest";
import { frame, onStage } from "./framing";

const side = fc.integer({ min: 50, max: 4000 });
const size = fc.record({ width: side, height: side });
const share = fc.double({ min: 0, max: 0.45, noNaN: true });

test("a wide stage centres the whole picture", () => {
  expect(frame({ width: 640, height: 360 }, { width: 1000, height: 180 })).toEqual({ x: 340, y: 0, scale: 0.5 });
});

test("the part that is zoomed to is wholly on the stage", () => {
  const property = fc.property(size, size, share, share, share, (picture, stage, x, y, extent) => {
    const part = [x * picture.width, y * picture.height, (extent + 0.1) * picture.width, 0.2 * picture.height];
    const [left, top, width, height] = onStage(part, frame(picture, stage, part));
    expect(Math.min(left, top, stage.width - left - width, stage.height - top - height)).toBeGreaterThan(-1e-6);
  });
  fc.assert(property, { seed: 1 });
});
