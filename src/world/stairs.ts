import { Cell, cellAt, indexOf } from "./cells.ts";
import { forEachCell, type Point, type Rect, union } from "./geometry.ts";
import type { Direction, Flight, Landing, Stairs, Surface } from "./surface.ts";

/** How far past the middle of a flight the floor changes, so that hovering there does not flicker. */
export const FLOOR_HYSTERESIS_M = 0.25;

export const STEP: Readonly<Record<Direction, Point>> = {
  east: { x: 1, z: 0 },
  south: { x: 0, z: 1 },
  west: { x: -1, z: 0 },
  north: { x: 0, z: -1 },
};

export const runLength = ({ run, up }: Flight): number => (STEP[up].x === 0 ? run.depth : run.width);

/** Metres along the flight from its middle: negative toward the lower end. */
export function pastMiddle({ run, up }: Flight, { x, z }: Point): number {
  return STEP[up].x * (x - run.x - run.width / 2) + STEP[up].z * (z - run.z - run.depth / 2);
}

/** The cells just beyond the lower and the upper end. */
export function landingAreas({ run, up }: Pick<Flight, "run" | "up">): [Rect, Rect] {
  const { x, z } = STEP[up];
  const before: Rect = x === 0 ? { ...run, z: run.z - 1, depth: 1 } : { ...run, x: run.x - 1, width: 1 };
  const after: Rect = x === 0 ? { ...before, z: run.z + run.depth } : { ...before, x: run.x + run.width };
  return x + z > 0 ? [before, after] : [after, before];
}

export const nearerLanding = (stairs: Stairs, point: Point): Landing =>
  stairs.landings[pastMiddle(stairs, point) < 0 ? 0 : 1];

/** Makes a flight into a surface of its own, and links it to the levels at its ends. */
export function raiseFlight(id: number, flight: Flight, levels: readonly Surface[]): Surface {
  const [low, high] = landingAreas(flight);
  const [lower, upper] = [levels[flight.lower], levels[flight.upper]];
  const { x, z, width, depth } = union(low, high);
  const surface: Surface = {
    id,
    name: flight.name,
    floor: lower.floor,
    dungeon: lower.dungeon,
    x,
    z,
    width,
    depth,
    cells: new Uint8Array(width * depth),
    baseHeight: 0,
    heights: undefined,
    stairs: {
      ...flight,
      landings: [
        { level: lower, area: low },
        { level: upper, area: high },
      ],
    },
    flights: [],
  };
  for (const level of new Set([lower, upper])) level.flights.push(surface);
  mirrorLandings(surface);
  return surface;
}

/** Copies the landings' cells from their levels, so that a door or an obstacle there holds on the flight too. */
export function mirrorLandings(flight: Surface): void {
  if (!flight.stairs) return;
  let indoor = 0;
  for (const { level, area } of flight.stairs.landings) {
    forEachCell(area, (x, z) => {
      const cell = cellAt(level, x, z);
      flight.cells[indexOf(flight, x, z)] = cell;
      indoor |= cell & Cell.Indoor;
    });
  }
  forEachCell(flight.stairs.run, (x, z) => {
    flight.cells[indexOf(flight, x, z)] |= indoor;
  });
}
