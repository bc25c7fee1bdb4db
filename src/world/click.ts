import { Cell, cellAt, isFree, type Medium } from "./cells.ts";
import { contains, type Point } from "./geometry.ts";
import { nearerLanding } from "./stairs.ts";
import type { Spot, Surface } from "./surface.ts";
import type { Terrain } from "./terrain.ts";

/**
 * Decides, without searching, which surface a character at `from` means by a bare XZ: stairs there that
 * link to its present level; else that level, if walkable there; else another level of the same floor.
 */
export function readClick(terrain: Terrain, medium: Medium, from: Spot, { x, z }: Point): Spot {
  const click = { x, z };
  const own = terrain.surfaces[from.surface];
  if (own.stairs && contains(own.stairs.run, click)) return { x, z, surface: own.id };

  // On a landing one has not left the level yet.
  const present = own.stairs ? nearerLanding(own.stairs, contains(own.stairs.run, from) ? click : from).level : own;
  const walkable = (surface: Surface): boolean => isFree(surface, medium, Math.floor(x), Math.floor(z));
  const isDoorway = (cellAt(present, Math.floor(x), Math.floor(z)) & Cell.ClosedDoor) !== 0;
  const meant =
    present.flights.find(({ stairs }) => stairs && contains(stairs.run, click)) ??
    (walkable(present) || isDoorway ? present : undefined) ??
    terrain.surfaces.find(
      (other) => !other.stairs && other.floor === present.floor && other.dungeon === present.dungeon && walkable(other),
    ) ??
    present;
  return { x, z, surface: meant.id };
}
