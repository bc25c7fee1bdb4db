import type { Medium } from "../world/cells.ts";
import { Cell } from "../world/cells.ts";
import type { Rect } from "../world/geometry.ts";
import type { Landing, Spot, Surface } from "../world/surface.ts";

/** The costs of steps between cells. Whole numbers make ties exact; 99 / 70 is within 0.006% of √2. */
export const STRAIGHT = 70;
export const DIAGONAL = 99;

/** `Math.abs` and `Math.max` for 32-bit integers, without the branches that a search would keep mispredicting. */
export const magnitude = (value: number): number => ((value ^ (value >> 31)) - (value >> 31)) | 0;
export const larger = (a: number, b: number): number => (a - ((a - b) & ((a - b) >> 31))) | 0;

/** A spot with whole coordinates, which stands for the cell that it is the north-west corner of. */
export type Site = Spot;

export const siteOf = ({ x, z, surface }: Spot): Site => ({ x: Math.floor(x) | 0, z: Math.floor(z) | 0, surface });

export const middleOf = ({ x, z, surface }: Site): Spot => ({ x: x + 0.5, z: z + 0.5, surface });

/** The same medium as if every door stood open. */
export const throughDoors = ({ name, mask, want }: Medium): Medium => ({ name, mask: mask & ~Cell.ClosedDoor, want });

/** A landing as seen from one of its two surfaces: in `area`, a body can step onto `onto` at no cost. */
export interface Link {
  readonly area: Rect;
  readonly onto: Surface;
}

export function linksOf(surface: Surface): Link[] {
  const landingsOf = (flight: Surface): readonly Landing[] => flight.stairs?.landings ?? [];
  if (surface.stairs) return landingsOf(surface).map(({ area, level }) => ({ area, onto: level }));
  return surface.flights.flatMap((onto) =>
    landingsOf(onto)
      .filter(({ level }) => level === surface)
      .map(({ area }) => ({ area, onto })),
  );
}
