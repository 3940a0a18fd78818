import type { Schemas } from "@/api/types";
import { sum } from "@/ui/numbers";
import type { Point } from "./geometry";

export type Line = Schemas["LineRequest"];
type Laid = Pick<Schemas["Map"], "example" | "place">;

/** Where some of a map's examples lie, by their ids. */
export type Anchors = Record<number, Point>;

const MOST_ANCHORS = 1000;

export function anchorsOf({ example, place }: Laid): Anchors {
  const step = Math.ceil(place.length / MOST_ANCHORS);
  return Object.fromEntries((example ?? []).flatMap((id, row) => (row % step ? [] : [[id, place[row]]])));
}

const centreOf = (points: Point[]) => [0, 1].map((axis) => sum(points.map((point) => point[axis])) / points.length);

/**
 * A function that moves a line as the examples moved from one map to the next, by the affine map that fits them best.
 * Null if the two share too few.
 */
export function carrier(anchors: Anchors, { example, place }: Laid): ((line: Line) => Line) | null {
  const shared = (example ?? []).flatMap((id, row) => (id in anchors ? [[anchors[id], place[row]]] : []));
  const [from, to] = [0, 1].map((side) => shared.map((pair) => pair[side]));
  const [origin, target] = [from, to].map(centreOf);
  const moment = (axis: number, others: Point[], other: number) =>
    sum(from.map((point, row) => (point[axis] - origin[axis]) * others[row][other]));
  const [xx, xy, yy] = [moment(0, from, 0), moment(0, from, 1), moment(1, from, 1)];
  const spread = xx * yy - xy * xy;
  if (shared.length < 3 || spread <= 1e-9 * xx * yy) return null;

  const matrix = [0, 1].map((axis) => {
    const [x, y] = [moment(0, to, axis), moment(1, to, axis)];
    return [(x * yy - y * xy) / spread, (y * xx - x * xy) / spread];
  });
  const mirrors = matrix[0][0] * matrix[1][1] < matrix[0][1] * matrix[1][0];
  return (line) => {
    const points = line.points.map(([x, y]) =>
      matrix.map(([across, up], axis) => target[axis] + across * (x - origin[0]) + up * (y - origin[1])),
    );
    // Later lines name the left or the right side of this one, which a mirror would swap.
    return { ...line, points: mirrors ? points.toReversed() : points };
  };
}
