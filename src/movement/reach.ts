import { Cell, MEDIA, type Medium } from "../world/cells.ts";
import { isClear, sweep } from "../world/collision.ts";
import { clamp, contains, distance, distanceToRect, nearestIn, type Point, type Rect } from "../world/geometry.ts";
import type { Landing, Spot, Surface } from "../world/surface.ts";
import type { Terrain } from "../world/terrain.ts";
import type { Thing } from "../world/things.ts";

/** Metres within which a door, a seat or a mount can be used. */
const USE_RANGE = 2;
/** Thin, but not so thin as to pass between two cells that touch at a corner. */
const RAY_RADIUS = 0.01;
const FRAME_M = 0.25;
/** An arm reaches over water and up a bank, but not through a wall, a door or the side of a flight. */
const AIR: Medium = { name: "land", mask: Cell.Void | Cell.Solid | Cell.Stairs | Cell.ClosedDoor, want: 0 };

type Standing = Spot & { readonly floor: number };

/** Whether nothing stands between two nearby spots. Different surfaces meet only across a landing. */
export function inSight(terrain: Terrain, a: Spot, b: Spot, medium = AIR): boolean {
  const [first, second] = [terrain.surfaces[a.surface], terrain.surfaces[b.surface]];
  if (first === second) return isClear(first, medium, a, b, RAY_RADIUS);
  if (!first.stairs) return second.stairs !== undefined && inSight(terrain, b, a, medium);
  return first.stairs.landings.some((landing) => landing.level === second && seenAcross(landing, first, medium, a, b));
}

function seenAcross(
  { level, area }: Landing,
  flight: Surface,
  medium: Medium,
  onFlight: Point,
  onLevel: Point,
): boolean {
  const via = inside(area, onLevel, 0.05);
  const isDirect = distance(onFlight, via) + distance(via, onLevel) < distance(onFlight, onLevel) + 0.3;
  return (
    isDirect && isClear(flight, medium, onFlight, via, RAY_RADIUS) && isClear(level, medium, via, onLevel, RAY_RADIUS)
  );
}

/** By height rather than by floor: a cliff parts two on one floor, and the middle of the stairs parts nobody. */
export function withinReach(terrain: Terrain, a: Spot, b: Spot, range: number): boolean {
  return (
    distance(a, b) <= range && Math.abs(terrain.locate(a).y - terrain.locate(b).y) <= range && inSight(terrain, a, b)
  );
}

/** Whether a character standing here is near enough to a thing, on its floor, with nothing between. */
export function canUse(terrain: Terrain, from: Standing, thing: Thing, range = USE_RANGE): boolean {
  const level = terrain.surfaces[thing.surface];
  if (from.floor !== level.floor) return false;
  if (thing.kind !== "door") {
    // Sitting down moves the body, so there has to be ground all the way.
    return distance(from, thing) <= range && inSight(terrain, from, thing, thing.kind === "mount" ? AIR : MEDIA.land);
  }
  if (distanceToRect(from, thing.area) > range) return false;
  const own = terrain.surfaces[from.surface];
  const onItsLevel =
    own === level || own.stairs?.landings.some((end) => end.level === level && contains(end.area, from));
  const isSeen = (point: Point): boolean => {
    const contact = sweep(level, AIR, from, point, RAY_RADIUS);
    return !contact || contains(thing.area, contact.cell);
  };
  // From the side, a door's nearest point is on its frame; so the hand aims a little way along either face.
  const { x, z } = nearestIn(thing.area, from);
  const inner = inside(thing.area, from, FRAME_M);
  return onItsLevel === true && (isSeen({ x: inner.x, z }) || isSeen({ x, z: inner.z }));
}

const inside = ({ x, z, width, depth }: Rect, point: Point, margin: number): Point => ({
  x: clamp(point.x, x + margin, x + width - margin),
  z: clamp(point.z, z + margin, z + depth - margin),
});
