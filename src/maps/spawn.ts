import type { Navigator } from "../navigation/navigator.ts";
import { isFree, MEDIA } from "../world/cells.ts";
import { nearestFit, nudgeClear } from "../world/collision.ts";
import { distanceToRect, nearestIn, type Point, type Rect } from "../world/geometry.ts";
import type { Random } from "../world/random.ts";
import type { Spot } from "../world/surface.ts";
import type { Terrain } from "../world/terrain.ts";

/** A spot, or a rectangle in metres with the spot as its middle. */
export interface Marker extends Spot {
  readonly area?: Rect;
}

/** How far from a blocked marker to look for room, in metres. */
const SEARCH_RADIUS = 64;
/** Random points to try in a rectangle before settling for the free spot nearest its middle. */
const ATTEMPTS = 32;

export function pickSpawn(terrain: Terrain, navigator: Navigator, marker: Marker | undefined, random: Random): Spot {
  const spot = (marker && spotAtMarker(terrain, marker, random)) ?? navigator.largestArea()?.randomSpot(random);
  if (!spot) throw new RangeError("The world has no free cell to spawn in.");
  return spot;
}

function spotAtMarker(terrain: Terrain, marker: Marker, random: Random): Spot | undefined {
  const { area, surface } = marker;
  const grid = terrain.surfaces[surface];
  const onSurface = ({ x, z }: Point): Spot => ({ x, z, surface });
  for (let attempt = 0; area && attempt < ATTEMPTS; attempt++) {
    const point = { x: area.x + random() * area.width, z: area.z + random() * area.depth };
    if (!isFree(grid, MEDIA.land, Math.floor(point.x), Math.floor(point.z))) continue;
    const clear = nudgeClear(grid, MEDIA.land, point);
    if (distanceToRect(clear, area) === 0) return onSurface(clear);
  }
  const nearest = nearestFit(grid, MEDIA.land, nearestIn(grid, marker), SEARCH_RADIUS);
  return nearest && onSurface(nearest);
}
