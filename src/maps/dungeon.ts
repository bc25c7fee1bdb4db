import { Cell, indexOf } from "../world/cells.ts";
import {
  centreOf,
  contains,
  distance,
  forEachCell,
  grow,
  isEmpty,
  overlap,
  type Point,
  type Rect,
  union,
} from "../world/geometry.ts";
import { levelHeight } from "../world/heights.ts";
import { type Random, seededRandom } from "../world/random.ts";
import { landingAreas, STEP } from "../world/stairs.ts";
import type { Direction, Flight, Level } from "../world/surface.ts";
import { DIRECTIONS, type Draft, endsOf, FLOOR_HEIGHT_M, OPPOSITE } from "./draft.ts";

export const DUNGEON_LIMITS = { floors: 25, minSize: 24, size: 80, entranceSide: 16 } as const;
export const DEFAULT_DUNGEON_SIZE = 48;

export interface DungeonPlan {
  /** Names the entrance, and starts the names of the floors, places and doors. */
  readonly name: string;
  /** The sloping cells of the stairs down from the ground. */
  readonly entrance: Rect;
  readonly down: Direction;
  readonly seed: number;
  readonly floors: number;
  /** The side of each floor in metres. A floor grows past it if the entrance would leave no room for more stairs. */
  readonly size?: number;
}

type Slope = Pick<Flight, "run" | "up">;

/** Free cells on every side of a flight, so that it never cuts a room or a corridor in two. */
const STAIRS_MARGIN = 2;
const STAIRS_LENGTH = 4;
const STAIRS_WIDTH = 2;
const STAIRWELL_SIDE = STAIRS_LENGTH + 2 * STAIRS_MARGIN;
const CORRIDOR_WIDTH = 2;
/** One try at placing a room, and one at a side room, for this many cells of a floor. */
const CELLS_PER_ATTEMPT = 160;
const LOOP_CHANCE = 0.3;

/**
 * Digs a dungeon under the draft's ground, centred on its entrance. Every floor has a place `<name>-<n>`, and
 * the last has `<name>-bottom`. All can be reached as generated: closed doors only guard side rooms.
 */
export function digDungeon(draft: Draft, plan: DungeonPlan): void {
  const { name, entrance, floors, size = DEFAULT_DUNGEON_SIZE } = plan;
  checkRange("floors", floors, 1, DUNGEON_LIMITS.floors);
  checkRange("size", size, DUNGEON_LIMITS.minSize, DUNGEON_LIMITS.size);
  const entranceSide = Math.max(entrance.width, entrance.depth);
  checkRange("entrance's length", entranceSide, 1, DUNGEON_LIMITS.entranceSide);

  const side = Math.max(size, entranceSide + 2 * (STAIRS_MARGIN + STAIRWELL_SIDE + 2));
  const bounds = around(centreOf(entrance), side, side);
  const random = seededRandom(plan.seed);
  let slope: Slope = { run: entrance, up: OPPOSITE[plan.down] };
  let upper = 0;
  const [foot, head] = endsOf(slope);
  // A short entrance gets a shallow first floor rather than stairs too steep to walk.
  const topHeight = levelHeight(draft.levels[0], head.x, head.z) - Math.min(FLOOR_HEIGHT_M, distance(foot, head));

  for (let number = 1; number <= floors; number++) {
    const surface = draft.levels.length;
    const floorName = `${name}-${number}`;
    const level: Level = {
      name: floorName,
      floor: -number,
      dungeon: name,
      ...bounds,
      cells: new Uint8Array(side * side).fill(Cell.Void),
      baseHeight: topHeight - (number - 1) * FLOOR_HEIGHT_M,
    };
    const { stairwell, doorways } = digFloor(level, grow(slope.run, STAIRS_MARGIN), random);
    draft.levels.push(level);
    draft.flights.push({ name: number === 1 ? name : `${floorName}-stairs`, ...slope, lower: surface, upper });
    const [landing] = landingAreas(slope);
    draft.places.push({ name: floorName, ...centreOf(landingAreas({ ...slope, run: landing })[0]), surface });
    for (const [index, area] of doorways.entries()) {
      const id = `${floorName}-door-${index + 1}`;
      draft.things.push({ kind: "door", id, area, ...centreOf(area), surface, open: false, locked: false });
    }
    if (number === floors) draft.places.push({ name: `${name}-bottom`, ...centreOf(stairwell), surface });
    slope = stairsIn(stairwell, pick(DIRECTIONS, random));
    upper = surface;
  }
}

function checkRange(what: string, value: number, min: number, max: number): void {
  if (Number.isInteger(value) && value >= min && value <= max) return;
  throw new RangeError(`A dungeon's ${what} must be a whole number from ${min} to ${max}; got ${value}.`);
}

function digFloor(level: Level, arrival: Rect, random: Random): { stairwell: Rect; doorways: Rect[] } {
  const inside = grow(level, -2);
  const stairwell = placeStairwell(inside, arrival, random);
  const attempts = (level.width * level.depth) / CELLS_PER_ATTEMPT;
  const rooms = [arrival, stairwell];
  for (let attempt = 0; attempt < attempts; attempt++) {
    const [width, depth] = [wholeBetween(5, 11, random), wholeBetween(5, 11, random)];
    const x = inside.x + wholeBetween(0, inside.width - width, random);
    const z = inside.z + wholeBetween(0, inside.depth - depth, random);
    const room = { x, z, width, depth };
    if (rooms.every((other) => isEmpty(overlap(grow(room, 3), other)))) rooms.push(room);
  }

  // Joining each room to one that is nearer the arrival connects them all.
  const byDistanceFrom = (room: Rect) => (a: Rect, b: Rect) => gapBetween(a, room) - gapBetween(b, room);
  rooms.sort(byDistanceFrom(arrival));
  for (const [index, room] of rooms.entries()) {
    carve(level, room);
    const neighbours = rooms.slice(0, index).sort(byDistanceFrom(room));
    for (const other of neighbours.slice(0, random() < LOOP_CHANCE ? 2 : 1)) digCorridor(level, room, other, random);
  }

  const doorways: Rect[] = [];
  for (let attempt = 0; attempt < attempts; attempt++) {
    const doorway = digSideRoom(level, pick(rooms, random), random);
    if (doorway) doorways.push(doorway);
  }
  raiseWalls(level);
  return { stairwell, doorways };
}

/** Somewhere in the half of the floor that is farther from the arrival. */
function placeStairwell(inside: Rect, arrival: Rect, random: Random): Rect {
  const candidates: Rect[] = [];
  const corners = { ...inside, width: inside.width - STAIRWELL_SIDE + 1, depth: inside.depth - STAIRWELL_SIDE + 1 };
  forEachCell(corners, (x, z) => {
    const room = { x, z, width: STAIRWELL_SIDE, depth: STAIRWELL_SIDE };
    if (isEmpty(overlap(room, arrival))) candidates.push(room);
  });
  const farthest = Math.max(...candidates.map((room) => gapBetween(room, arrival)));
  return pick(
    candidates.filter((room) => gapBetween(room, arrival) >= farthest / 2),
    random,
  );
}

function stairsIn(stairwell: Rect, up: Direction): Slope {
  const [width, depth] = STEP[up].x === 0 ? [STAIRS_WIDTH, STAIRS_LENGTH] : [STAIRS_LENGTH, STAIRS_WIDTH];
  return { run: around(centreOf(stairwell), width, depth), up };
}

function digCorridor(level: Level, from: Rect, to: Rect, random: Random): void {
  const [start, end] = [from, to].map((room) => around(centreOf(room), CORRIDOR_WIDTH, CORRIDOR_WIDTH));
  const bend = random() < 0.5 ? { ...start, x: end.x } : { ...start, z: end.z };
  carve(level, union(start, bend));
  carve(level, union(bend, end));
}

/** Digs only into untouched rock, so the doorway that it returns is the one way in. */
function digSideRoom(level: Level, room: Rect, random: Random): Rect | undefined {
  const direction = pick(DIRECTIONS, random);
  const wall = landingAreas({ run: room, up: direction })[1];
  const x = wall.x + wholeBetween(0, wall.width - 1, random);
  const z = wall.z + wholeBetween(0, wall.depth - 1, random);
  const doorway = { x, z, width: 1, depth: 1 };
  const radius = wholeBetween(1, 2, random);
  const step = STEP[direction];
  const sideRoom = grow({ ...doorway, x: x + step.x * (radius + 1), z: z + step.z * (radius + 1) }, radius);

  let isRock = true;
  forEachCell(grow(sideRoom, 1), (column, row) => {
    isRock &&=
      contains(grow(level, -1), { x: column, z: row }) && level.cells[indexOf(level, column, row)] === Cell.Void;
  });
  if (!isRock) return undefined;
  carve(level, sideRoom);
  carve(level, doorway);
  return doorway;
}

function carve(level: Level, area: Rect): void {
  forEachCell(area, (x, z) => {
    level.cells[indexOf(level, x, z)] = Cell.Indoor;
  });
}

/** Lines what was dug with walls, two thick to the north where both a face and a top are drawn. */
function raiseWalls(level: Level): void {
  forEachCell(level, (x, z) => {
    if (level.cells[indexOf(level, x, z)] !== Cell.Indoor) return;
    forEachCell(overlap(level, { x: x - 1, z: z - 2, width: 3, depth: 4 }), (column, row) => {
      const index = indexOf(level, column, row);
      if (level.cells[index] === Cell.Void) level.cells[index] = Cell.Solid | Cell.Indoor;
    });
  });
}

const around = ({ x, z }: Point, width: number, depth: number): Rect => ({
  x: Math.floor(x - width / 2),
  z: Math.floor(z - depth / 2),
  width,
  depth,
});

const gapBetween = (a: Rect, b: Rect): number => distance(centreOf(a), centreOf(b));

const wholeBetween = (min: number, max: number, random: Random): number => min + Math.floor(random() * (max - min + 1));

const pick = <T>(items: readonly T[], random: Random): T => items[Math.floor(random() * items.length)];
