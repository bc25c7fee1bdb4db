import { Cell, cellAt, type Grid, isFree, MEDIA, type Medium } from "../world/cells.ts";
import { forEachCell, overlap, type Point, type Rect } from "../world/geometry.ts";

const OBSTACLES: readonly [bit: number, phrase: string][] = [
  [Cell.Void, "off the edge of its level"],
  [Cell.Solid, "in a wall"],
  [Cell.Stairs, "on stairs"],
  [Cell.ClosedDoor, "in a closed door"],
  [Cell.Water, "in water"],
  [Cell.Steep, "on ground too steep to walk"],
  [Cell.Indoor, "indoors"],
];

/** Says why a body cannot be in the cell at a point, in words that follow "is"; undefined if it can. */
export function obstacleAt(grid: Grid, { x, z }: Point, medium: Medium = MEDIA.land): string | undefined {
  const wrongBits = (cellAt(grid, Math.floor(x), Math.floor(z)) & medium.mask) ^ medium.want;
  const [bit = 0, phrase] = OBSTACLES.find(([candidate]) => wrongBits & candidate) ?? [];
  return bit & medium.want ? "on land" : phrase;
}

export function hasFreeCell(grid: Grid, area: Rect): boolean {
  let found = false;
  forEachCell(overlap(grid, area), (x, z) => {
    found ||= isFree(grid, MEDIA.land, x, z);
  });
  return found;
}

export function countBlocked({ cells }: Grid): number {
  let count = 0;
  for (let index = 0; index < cells.length; index++) if (cells[index] & Cell.Solid) count++;
  return count;
}
