import type { World } from "../../src/maps/world.ts";
import { distance, type Point } from "../../src/world/geometry.ts";

/** Between two cell centres that are connected. */
export interface Trip {
  readonly from: Point;
  readonly to: Point;
  /** In metres; it only sorts the trip as short or long. */
  readonly length: number;
  /** The length of the best 8-way path, where the map comes with it. */
  readonly best?: number;
}

/** A flat map, and what to ask of it. */
export interface Course {
  readonly name: string;
  readonly world: World;
  readonly trips: readonly Trip[];
}

export const lengthOf = (points: readonly Point[]): number =>
  points.slice(1).reduce((sum, point, index) => sum + distance(points[index], point), 0);
