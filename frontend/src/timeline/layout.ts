import { lengthOf, type Span } from "./span";

/** Room on the left for the rows' names. */
export const GUTTER = 72;
export const LANE_HEIGHT = 15;

export interface Row {
  top: number;
  height: number;
}

export const ROWS = {
  ruler: { top: 0, height: 22 },
  flags: { top: 25, height: 18 },
  mix: { top: 47, height: 34 },
  readable: { top: 85, height: 10 },
  valence: { top: 97, height: 18 },
  arousal: { top: 115, height: 18 },
} satisfies Record<string, Row>;

/** The lanes scroll beneath the rows above, of which valence and arousal are shown only on request. */
export const lanesTop = (affect: boolean) => (affect ? 137 : 101);

export const xOf = (t: number, span: Span, width: number) =>
  GUTTER + ((t - span.start) / lengthOf(span)) * (width - GUTTER);

export const timeOf = (x: number, span: Span, width: number) =>
  span.start + ((x - GUTTER) / (width - GUTTER)) * lengthOf(span);

export const within = (row: Row, y: number) => y >= row.top && y < row.top + row.height;

/** Puts spans that overlap on levels of their own, so that none hides another. */
export function stacked<Item extends Span>(items: Item[]): { item: Item; level: number; levels: number }[] {
  const result = [];
  let cluster = { ends: [] as number[] };
  for (const item of items.toSorted((a, b) => a.start - b.start)) {
    if (cluster.ends.every((end) => end <= item.start)) cluster = { ends: [] };
    const free = cluster.ends.findIndex((end) => end <= item.start);
    const level = free < 0 ? cluster.ends.length : free;
    cluster.ends[level] = item.end;
    result.push({ item, level, cluster });
  }
  return result.map(({ item, level, cluster }) => ({ item, level, levels: cluster.ends.length }));
}
