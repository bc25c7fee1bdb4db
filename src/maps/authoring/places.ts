import { isFree, MEDIA } from "../../world/cells.ts";
import { nearestFit } from "../../world/collision.ts";
import { centreOf, contains } from "../../world/geometry.ts";
import type { Draft } from "../draft.ts";
import { obstacleAt } from "../obstacle.ts";
import type { Marker } from "../spawn.ts";
import type { MapObject } from "../world.ts";
import { Fields, faultOfName, isOfClass } from "./fields.ts";
import { THING_CLASSES } from "./things.ts";

/** How far from a blocked middle a rectangle's place may move, in metres. */
const MAX_SHIFT = 16;

export function addPlaces(draft: Draft, objects: readonly MapObject[], warnings: string[]): void {
  const names = new Set(draft.places.map((place) => place.name));
  for (const object of objects.filter(isPlace)) {
    const fields = Fields.ofObject(object, warnings);
    const name = object.name.trim();
    const fault = faultOfName(name);
    if (name === "") fields.warn("has no name; it is left out.");
    else if (fault) fields.warn(`${fault}, so it is not a place.`);
    else if (names.has(name)) fields.warn("has a duplicate id; the first place of that name is kept.");
    else {
      names.add(name);
      draft.places.push({ name, ...markerOf(draft, object) });
    }
  }
}

function isPlace(object: MapObject): boolean {
  if (isOfClass(object, "place")) return true;
  if (object.name.trim() === "" || isOfClass(object, "portal", ...THING_CLASSES)) return false;
  return object.shape.kind === "point" || spawnRank(object) >= SpawnRank.Classed;
}

export function findSpawn(draft: Draft, objects: readonly MapObject[], warnings: string[]): Marker | undefined {
  const best = objects.reduce<MapObject | undefined>(
    (found, object) => (spawnRank(object) > (found ? spawnRank(found) : SpawnRank.None) ? object : found),
    undefined,
  );
  if (!best) return undefined;
  const marker = markerOf(draft, best);
  const level = draft.levels[marker.surface];
  const obstacle = level && obstacleAt(level, marker);
  if (obstacle) Fields.ofObject(best, warnings).warn(`is ${obstacle}; characters start at the nearest free spot.`);
  return marker;
}

/** Other games spawn monsters too, so the likeliest marker for players wins. */
const SpawnRank = { None: 0, ForeignClass: 1, Mentioned: 2, Classed: 3, Named: 4 } as const;

function spawnRank(object: MapObject): number {
  if (isOfClass(object, "portal")) return SpawnRank.None;
  if (/^(player|default)?\W?_?spawn\W?_?(point|area|zone)?$/i.test(object.name.trim())) return SpawnRank.Named;
  const isClassed = isOfClass(object, "spawn");
  if (isClassed && Object.keys(object.properties).length === 0) return SpawnRank.Classed;
  if (/spawn/i.test(object.name)) return SpawnRank.Mentioned;
  return isClassed ? SpawnRank.ForeignClass : SpawnRank.None;
}

function markerOf({ levels, flights }: Draft, { shape, surface }: MapObject): Marker {
  const middle = centreOf(shape);
  if (shape.kind === "point") {
    const flight = flights.findIndex(
      ({ run, lower, upper }) => [lower, upper].includes(surface) && contains(run, middle),
    );
    return { ...middle, surface: flight < 0 ? surface : levels.length + flight };
  }
  const area = { x: shape.x, z: shape.z, width: shape.width, depth: shape.depth };
  const level = levels[surface];
  const isOpen = isFree(level, MEDIA.land, Math.floor(middle.x), Math.floor(middle.z));
  const canShift = !isOpen && contains(level, middle);
  const shifted = canShift
    ? nearestFit(level, MEDIA.land, middle, MAX_SHIFT, (point) => contains(area, point))
    : undefined;
  return { ...(shifted ?? middle), surface, area };
}
