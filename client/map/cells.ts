import { contains, isEmpty, overlap, type Point, type Rect } from "footfall/client";

/** The most cells in one patch, so that a map roofed from end to end costs no more than a large building. */
const MAX_PATCH_CELLS = 20_000;

/** One number for the cell that holds a point. */
export const cellKey = (x: number, z: number): number => Math.floor(x) * 2 ** 24 + Math.floor(z);

export const touches = (a: Rect, b: Rect): boolean => !isEmpty(overlap(a, b));

/** The keys of the cells in `bounds` that pass `test` and are joined to `start` side by side. */
export function connectedCells(start: Point, bounds: Rect, test: (x: number, z: number) => boolean): Set<number> {
  const found = new Set<number>();
  const queue: Point[] = [];
  const visit = (x: number, z: number): void => {
    if (found.has(cellKey(x, z)) || !contains(bounds, { x, z }) || !test(x, z)) return;
    found.add(cellKey(x, z));
    queue.push({ x, z });
  };
  visit(Math.floor(start.x), Math.floor(start.z));
  for (const { x, z } of queue) {
    if (found.size >= MAX_PATCH_CELLS) break;
    visit(x + 1, z);
    visit(x - 1, z);
    visit(x, z + 1);
    visit(x, z - 1);
  }
  return found;
}

/** The squares that `area` touches, of a grid that has a corner at the origin. */
export function squaresOver(area: Rect, side: number): Rect[] {
  const squares: Rect[] = [];
  if (isEmpty(area)) return squares;
  for (let row = Math.floor(area.z / side); row * side < area.z + area.depth; row++) {
    for (let column = Math.floor(area.x / side); column * side < area.x + area.width; column++) {
      squares.push({ x: column * side, z: row * side, width: side, depth: side });
    }
  }
  return squares;
}
