import type { Blueprint } from "./blueprint.ts";
import { contains, grow, isEmpty, overlap, type Rect, union } from "./geometry.ts";
import type { Flight, Level, Surface } from "./surface.ts";
import type { Terrain } from "./terrain.ts";
import type { Thing } from "./things.ts";
import type { Tract } from "./tracts.ts";

/** How far beyond a tract its clients know the world: further than they can see anyone. */
const MARGIN_M = 64;

/** The part of a blueprint in and around one tract, with surface ids kept. Its size does not grow with the world's. */
export interface Excerpt {
  readonly levels: readonly (readonly [id: number, level: Level])[];
  readonly flights: readonly (readonly [id: number, flight: Flight])[];
  readonly things: readonly Thing[];
  readonly surfaceCount: number;
}

/** The cells of a level that a tract's clients know of; often none. */
export function knownPart(tract: Tract, level: Surface): Rect {
  const window = grow(tract.area, MARGIN_M);
  if (level.dungeon === undefined) return overlap(level, window);
  const opensNearby = ({ flights }: Surface): boolean =>
    flights.some(
      (flight) =>
        flight.stairs?.landings.some((end) => end.level.dungeon === undefined) && !isEmpty(overlap(flight, window)),
    );
  const { x, z, width, depth } = level;
  if (level.dungeon === tract.dungeon || opensNearby(level)) return { x, z, width, depth };
  // Stairs down from a floor that is known are half on that floor, and cannot be drawn without their far landing.
  const landings = level.flights.flatMap(({ stairs }) =>
    stairs?.landings.some((end) => opensNearby(end.level)) ? stairs.landings.filter((end) => end.level === level) : [],
  );
  return landings.length > 0 ? landings.map(({ area }) => area).reduce(union) : { x, z, width: 0, depth: 0 };
}

export function excerptFor({ blueprint, surfaces }: Terrain, tract: Tract): Excerpt {
  const parts = blueprint.levels.map((_, id) => knownPart(tract, surfaces[id]));
  const isKnown = (level: number, area: Rect): boolean => {
    const { width, depth } = overlap(parts[level], area);
    return width === area.width && depth === area.depth;
  };
  return {
    levels: parts.flatMap((part, id) => (isEmpty(part) ? [] : [[id, cropped(blueprint.levels[id], part)] as const])),
    flights: blueprint.flights
      .map((flight, index) => [parts.length + index, flight] as const)
      .filter(([id]) => surfaces[id].stairs?.landings.every(({ level, area }) => isKnown(level.id, area))),
    things: blueprint.things.filter((thing) =>
      thing.kind === "door" ? isKnown(thing.surface, thing.area) : contains(parts[thing.surface], thing),
    ),
    surfaceCount: surfaces.length,
  };
}

/** A surface that was left out becomes a level with no cells. */
export function blueprintOf({ levels, flights, things, surfaceCount }: Excerpt): Blueprint {
  const blank: Level = { name: "", floor: 0, x: 0, z: 0, width: 0, depth: 0, cells: new Uint8Array(), baseHeight: 0 };
  const known = new Map(levels);
  return {
    levels: Array.from({ length: surfaceCount }, (_, id) => known.get(id) ?? blank),
    flights: flights.map(([, flight]) => flight),
    flightIds: flights.map(([id]) => id),
    things,
  };
}

function cropped(level: Level, part: Rect): Level {
  const copyRows = <Values extends Uint8Array | Int16Array>(from: Values, to: Values, extra: number): Values => {
    for (let row = 0; row < part.depth + extra; row++) {
      const start = (part.z - level.z + row) * (level.width + extra) + part.x - level.x;
      to.set(from.subarray(start, start + part.width + extra), row * (part.width + extra));
    }
    return to;
  };
  const { name, floor, dungeon, baseHeight } = level;
  const cells = copyRows(level.cells, new Uint8Array(part.width * part.depth), 0);
  const heights = level.heights && copyRows(level.heights, new Int16Array((part.width + 1) * (part.depth + 1)), 1);
  return { name, floor, dungeon, baseHeight, ...part, cells, heights };
}
