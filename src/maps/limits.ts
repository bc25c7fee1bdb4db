import type { Rect } from "../world/geometry.ts";
import { MapError, type Source } from "./map-error.ts";

/** What a map may hold. docs/maps.md lists these. */
export const LIMITS = {
  fileBytes: 256 * 2 ** 20,
  /** In one layer or level. */
  cells: 4096 * 4096,
  /** In all levels together. */
  worldCells: 2 * 4096 * 4096,
  /** In all tile layers together once decompressed, and likewise under all shapes. */
  paintedCells: 16 * 4096 * 4096,
  /** How far a cell can be from the origin, in metres. */
  coordinate: 16_384,
  /** The maps in one Tiled world. */
  pieces: 4096,
  levels: 1024,
  /** Stairs, ramps and dungeon entrances, generated ones included. */
  flights: 8192,
  groupDepth: 32,
  /** Of a place, a level or a thing. */
  nameLength: 64,
} as const;

export function checkExtent(source: Source, { x, z, width, depth }: Rect): void {
  if (width * depth > LIMITS.cells) {
    throw new MapError(source, `it spans ${width} × ${depth} cells; the limit is ${LIMITS.cells} (4096 × 4096).`);
  }
  const farthest = Math.max(-x, -z, x + width, z + depth);
  if (farthest > LIMITS.coordinate) {
    throw new MapError(source, `it reaches ${farthest} cells from the origin; the limit is ${LIMITS.coordinate}.`);
  }
}

/** Counts work before it is done, so that a small file cannot ask for a great deal. */
export class Allowance {
  private spent = 0;
  private readonly limit: number;
  private readonly unit: string;

  constructor(limit: number, unit: string) {
    this.limit = limit;
    this.unit = unit;
  }

  spend(source: Source, amount: number): void {
    this.spent += amount;
    if (this.spent > this.limit) throw new MapError(source, `the map has more than ${this.limit} ${this.unit}.`);
  }
}
