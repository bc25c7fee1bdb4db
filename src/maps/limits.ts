import type { Rect } from "../world/geometry.ts";
import { MapError, type Source } from "./map-error.ts";

/** What a map may hold. docs/maps.md lists these. */
export const LIMITS = {
  fileBytes: 256 * 2 ** 20,
  /** XML tags, or JSON objects and lists, in one file. Each takes a hundred times its size once it is parsed. */
  fileElements: 2 ** 21,
  /** Of all the maps, tilesets and templates that are read. */
  textBytes: 2 ** 30,
  imageBytes: 256 * 2 ** 20,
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
  /** In one map, and in a world once its pieces are joined. */
  layers: 4096,
  tilesets: 4096,
  /** In all the pieces of a world. */
  pieceLayers: 32 * 4096,
  /** Objects with their points and properties, and tiles that differ, however often a template or a tileset is used. */
  details: 2 ** 22,
  /** The different tiles in each chunk, added up. */
  chunkTiles: 2 ** 24,
  /** Of one owner. */
  properties: 1024,
  /** Of groups, and of a property's value. */
  nesting: 32,
  /** Of any name or class in a file, and of a property that Footfall reads. */
  textLength: 1024,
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

export function checkCount(source: Source, count: number, limit: number, unit: string): void {
  if (count > limit) throw new MapError(source, `the map has more than ${limit} ${unit}.`);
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
    checkCount(source, this.spent, this.limit, this.unit);
  }
}

/** What all the files of one map or world may come to. */
export class Budget {
  readonly text = new Allowance(LIMITS.textBytes, "bytes in its files");
  readonly layers = new Allowance(LIMITS.pieceLayers, "layers in its pieces");
  readonly cells = new Allowance(LIMITS.paintedCells, "cells in its tile layers");
  readonly chunkTiles = new Allowance(LIMITS.chunkTiles, "different tiles in its chunks");
  readonly details = new Allowance(LIMITS.details, "objects, points, properties and different tiles");
}
