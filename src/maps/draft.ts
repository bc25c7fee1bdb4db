import { type Blueprint, finishBlueprint } from "../world/blueprint.ts";
import { centreOf, type Point } from "../world/geometry.ts";
import { landingAreas, STEP } from "../world/stairs.ts";
import type { Direction, Flight, Level } from "../world/surface.ts";
import type { Thing } from "../world/things.ts";
import type { PlaceMarker } from "./world.ts";

/** A world while it is being put together, by the Tiled reader or by a generator. */
export interface Draft {
  readonly levels: Level[];
  readonly flights: Flight[];
  readonly things: Thing[];
  readonly places: PlaceMarker[];
}

/** The usual distance between one floor and the next. */
export const FLOOR_HEIGHT_M = 3;

export const DIRECTIONS: readonly Direction[] = ["north", "east", "south", "west"];

export const OPPOSITE: Readonly<Record<Direction, Direction>> = {
  north: "south",
  east: "west",
  south: "north",
  west: "east",
};

export const draftOf = (...levels: Level[]): Draft => ({ levels, flights: [], things: [], places: [] });

/** Gives what `new World` takes. `mark` can be less than the default if the steep cells are marked already. */
export function finishDraft(
  { levels, flights, things, places }: Draft,
  mark = finishBlueprint,
): {
  blueprint: Blueprint;
  places: PlaceMarker[];
} {
  // Saved positions name their surface, so a flight cannot share a level's name, nor a generated floor a drawn one's.
  const names = new Set<string>();
  const nameApart = <Named extends Level | Flight>(surface: Named): Named => {
    let { name } = surface;
    for (let copy = 2; names.has(name); copy++) name = `${surface.name}~${copy}`;
    names.add(name);
    return { ...surface, name };
  };
  const blueprint = { levels: levels.map(nameApart), flights: flights.map(nameApart), things };
  return { blueprint: mark(blueprint), places };
}

/** The middles of a run's lower and upper edge. */
export function endsOf(slope: Pick<Flight, "run" | "up">): [Point, Point] {
  const [lower, upper] = landingAreas(slope).map(centreOf);
  const { x, z } = STEP[slope.up];
  return [
    { x: lower.x + x / 2, z: lower.z + z / 2 },
    { x: upper.x - x / 2, z: upper.z - z / 2 },
  ];
}
