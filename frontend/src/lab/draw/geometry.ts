export type Point = number[];

/** The lowest and the highest corner of a map, on which y points up. */
type Bounds = Point[];

/** The units in which a map is drawn, with y pointing down. The server gives every map this shape. */
export const [WIDTH, HEIGHT] = [800, 600];

export const toView = ([[left, bottom], [right, top]]: Bounds, [x, y]: Point): Point => [
  ((x - left) / (right - left)) * WIDTH,
  ((top - y) / (top - bottom)) * HEIGHT,
];

/** What lies outside the view is taken to its edge, so that an end cannot be dragged out of reach. */
export function toMap([[left, bottom], [right, top]]: Bounds, [x, y]: Point): Point {
  const [across, down] = [x / WIDTH, y / HEIGHT].map((share) => Math.min(0.99, Math.max(0.01, share)));
  return [left + across * (right - left), top - down * (top - bottom)];
}

export const distance = (a: Point, b: Point) => Math.hypot(a[0] - b[0], a[1] - b[1]);

export const halfway = (a: Point, b: Point): Point => [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2];

/** The index of the nearest point within reach, or null. */
export function nearest(points: Point[], to: Point, reach: number): number | null {
  let best: number | null = null;
  points.forEach((point, index) => {
    const gap = distance(point, to);
    if (gap < reach) [best, reach] = [index, gap];
  });
  return best;
}
