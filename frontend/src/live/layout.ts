export const GAP = 6;

const RATIO = 16 / 9;
/** The height of a monitor's title, timeline and last lines. */
const TRIMMINGS = 150;
const NARROWEST_MONITOR = 340;
/** Below this nothing can be seen or tapped, and the wall scrolls. */
const NARROWEST_TILE = 84;

export interface Layout {
  columns: number;
  rowHeight: number;
  /** Tiles with a picture and a name, in place of whole monitors. */
  small: boolean;
}

/** The grid that shows the widest pictures in this room. */
function best(cameras: number, width: number, height: number, trimmings: number) {
  const grids = Array.from({ length: cameras }, (_, index) => {
    const [columns, rows] = [index + 1, Math.ceil(cameras / (index + 1))];
    const [across, down] = [(width + GAP) / columns - GAP, (height + GAP) / rows - GAP];
    const picture = Math.min(across, (down - trimmings) * RATIO);
    return { columns, rowHeight: Math.floor(Math.min(down, across * 0.75 + trimmings)), picture };
  });
  return grids.reduce((best, grid) => (grid.picture > best.picture ? grid : best));
}

export function layoutOf(cameras: number, width: number, height: number): Layout {
  const monitors = best(cameras, width, height, TRIMMINGS);
  if (monitors.picture >= Math.min(NARROWEST_MONITOR, width)) return { ...monitors, small: false };
  const tiles = best(cameras, width, height, 0);
  if (tiles.picture >= NARROWEST_TILE) return { ...tiles, small: true };
  const columns = Math.max(1, Math.floor((width + GAP) / (NARROWEST_TILE + GAP)));
  return { columns, rowHeight: Math.ceil(NARROWEST_TILE / RATIO), small: true };
}
