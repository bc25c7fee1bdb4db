import type { Rect } from "./geometry.ts";

/** What a cell can be, as bits. Open, dry, outdoor ground has none. */
export const Cell = {
  /** The surface has nothing here. */
  Void: 1,
  /** A wall or an obstacle. */
  Solid: 2,
  Water: 4,
  Indoor: 8,
  Steep: 16,
  /** Taken up by stairs, which are a surface of their own. */
  Stairs: 32,
  ClosedDoor: 64,
} as const;

export interface Grid extends Rect {
  /** {@link Cell} bits, row by row. */
  cells: Uint8Array;
}

/** Where a body can be: in the cells whose bits under `mask` equal `want`. */
export interface Medium {
  readonly name: MediumName;
  readonly mask: number;
  readonly want: number;
}

export type MediumName = "land" | "outdoors" | "water";

const WALLS = Cell.Void | Cell.Solid | Cell.Stairs | Cell.ClosedDoor;

export const MEDIA: Readonly<Record<MediumName, Medium>> = {
  land: { name: "land", mask: WALLS | Cell.Steep | Cell.Water, want: 0 },
  outdoors: { name: "outdoors", mask: WALLS | Cell.Steep | Cell.Water | Cell.Indoor, want: 0 },
  water: { name: "water", mask: WALLS | Cell.Water, want: Cell.Water },
};

export const indexOf = (grid: Rect, x: number, z: number): number => (z - grid.z) * grid.width + (x - grid.x);

/** The bits of the cell at whole coordinates; void outside the grid. */
export function cellAt(grid: Grid, x: number, z: number): number {
  const column = x - grid.x;
  const row = z - grid.z;
  if (column < 0 || row < 0 || column >= grid.width || row >= grid.depth) return Cell.Void;
  return grid.cells[row * grid.width + column];
}

export const isFree = (grid: Grid, medium: Medium, x: number, z: number): boolean =>
  (cellAt(grid, x, z) & medium.mask) === medium.want;

export function setFlag(grid: Grid, x: number, z: number, flag: number, on: boolean): void {
  const index = indexOf(grid, x, z);
  grid.cells[index] = on ? grid.cells[index] | flag : grid.cells[index] & ~flag;
}
