import { distance, type Point, type Rect } from "../../world/geometry.ts";
import { levelHeight, MAX_GRADE, MAX_SLOPE_DEGREES } from "../../world/heights.ts";
import { landingAreas } from "../../world/stairs.ts";
import type { Flight, Level } from "../../world/surface.ts";
import { type Draft, endsOf, OPPOSITE } from "../draft.ts";
import { DEFAULT_DUNGEON_SIZE, DUNGEON_LIMITS, digDungeon } from "../dungeon.ts";
import { quote } from "../map-error.ts";
import { hasFreeCell } from "../obstacle.ts";
import { snapToCells } from "../shapes.ts";
import type { MapObject } from "../world.ts";
import type { Fields } from "./fields.ts";

type Slope = Pick<Flight, "run" | "up">;

const MAX_RUN_SIDE = 64;
/** Heights closer than this, in metres, count as the same. */
const LEVEL_TOLERANCE = 0.01;

/** Adds the flight that a `stairs` or `ramp` object stands for. */
export function addStairs(draft: Draft, object: MapObject, name: string, fields: Fields): void {
  const run = runOf(object, MAX_RUN_SIDE, fields);
  if (!run) return;
  const slope = { run, up: fields.direction("up", "north") };
  const { levels } = draft;
  const to = fields.text("to");
  const named = levels.findIndex((level) => level.name.toLowerCase() === to.toLowerCase());
  if (to && named < 0) fields.warn(`cannot lead to ${quote(to)}, because no level has that name.`);
  const upper = named >= 0 ? named : (levelAbove(levels, object.surface, slope) ?? object.surface);
  addFlight(draft, { name, ...slope, lower: object.surface, upper }, fields);
}

/** Adds the stairs down that a `dungeon` object stands for, and digs its floors if they are not drawn. */
export function addEntrance(draft: Draft, object: MapObject, name: string, fields: Fields): void {
  const { minSize, size: maxSize, floors: maxFloors, entranceSide } = DUNGEON_LIMITS;
  const run = runOf(object, entranceSide, fields);
  if (!run) return;
  const down = fields.direction("down", "north");
  const slope = { run, up: OPPOSITE[down] };
  const floors = fields.whole("floors", 0, maxFloors);
  const drawn = draft.levels.findIndex((level) => level.dungeon === name && level.floor === -1);

  if (object.surface !== 0) fields.warn("is not in one of the ground's layers; it is left out.");
  else if (drawn >= 0) {
    if (floors) fields.warn("has drawn floors, so none are generated.");
    addFlight(draft, { name, ...slope, lower: drawn, upper: 0 }, fields);
  } else if (!floors) fields.warn("leads nowhere: give it `floors`, or draw a dungeon-floor group with floor -1.");
  else if (canLand(draft.levels[0], landingAreas(slope)[1], "top", fields)) {
    const seed = fields.whole("seed", -(2 ** 31), 2 ** 32) ?? 0;
    const size = fields.whole("size", minSize, maxSize) ?? DEFAULT_DUNGEON_SIZE;
    digDungeon(draft, { name, entrance: run, down, seed, floors, size });
  }
}

function runOf({ shape }: MapObject, maxSide: number, fields: Fields): Rect | undefined {
  const run = snapToCells(shape);
  if (shape.kind === "rectangle" && Math.max(run.width, run.depth) <= maxSide) return run;
  return fields.warn(`must be a rectangle of at most ${maxSide} cells a side; it is left out.`);
}

function addFlight(draft: Draft, flight: Flight, fields: Fields): void {
  const [lower, upper] = [draft.levels[flight.lower], draft.levels[flight.upper]];
  const [foot, head] = endsOf(flight);
  const rise = Math.abs(heightOf(upper, head) - heightOf(lower, foot));
  if (lower === upper && rise < LEVEL_TOLERANCE) {
    fields.warn(`leads nowhere: no higher level has a free cell beyond its ${flight.up} end; it is left out.`);
    return;
  }
  const [bottom, top] = landingAreas(flight);
  if (!canLand(lower, bottom, "foot", fields) || !canLand(upper, top, "top", fields)) return;

  const length = distance(foot, head);
  if (rise > length * MAX_GRADE) {
    const needed = Math.ceil(rise / MAX_GRADE);
    const slope = `it rises ${rise.toFixed(2)} m in ${length} m`;
    fields.warn(`is too steep to walk: ${slope}, and ${MAX_SLOPE_DEGREES}° takes ${needed} cells.`);
  }
  draft.flights.push(flight);
}

/** The lowest other level, not below the flight's own, with room to step off at the top. */
function levelAbove(levels: readonly Level[], lower: number, slope: Slope): number | undefined {
  const own = levels[lower];
  const [foot, head] = endsOf(slope);
  const [, top] = landingAreas(slope);
  const lowest = Math.min(heightOf(own, foot), heightOf(own, head)) - LEVEL_TOLERANCE;
  const isHigher = (level: Level): boolean =>
    level.floor > own.floor || (level.floor === own.floor && heightOf(level, head) >= lowest);
  const isLinkable = (level: Level): boolean =>
    level.dungeon === own.dungeon || (own.floor === -1 && level === levels[0]);
  const [found] = levels
    .filter((level) => level !== own && isHigher(level) && isLinkable(level) && hasFreeCell(level, top))
    .sort((a, b) => a.floor - b.floor || heightOf(a, head) - heightOf(b, head));
  return found && levels.indexOf(found);
}

function canLand(level: Level, landing: Rect, end: string, fields: Fields): boolean {
  if (hasFreeCell(level, landing)) return true;
  fields.warn(
    `leads nowhere: ${quote(level.name)} has no free cell at its ${end} (${landing.x},${landing.z}); it is left out.`,
  );
  return false;
}

const heightOf = (level: Level, { x, z }: Point): number => levelHeight(level, x, z);
