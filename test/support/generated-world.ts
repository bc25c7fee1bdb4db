import { type Draft, draftOf, finishDraft } from "../../src/maps/draft.ts";
import { digDungeon } from "../../src/maps/dungeon.ts";
import { World } from "../../src/maps/world.ts";
import { Cell, setFlag } from "../../src/world/cells.ts";
import { centreOf, forEachCell, grow, isEmpty, overlap, type Rect } from "../../src/world/geometry.ts";
import { type Random, seededRandom } from "../../src/world/random.ts";
import type { Direction, Level } from "../../src/world/surface.ts";

const WIDTH = 72;
const DEPTH = 48;
const LOT = 24;
/** Hills begin this far inside a lot, so the strips between lots stay flat and open. */
const VERGE = 2;

/**
 * A 72 × 48 m world of six shuffled lots: a square, a house, a bridge, a pond, a crypt and rough hills.
 *
 * - Places that can be reached on foot as generated: `spawn`, `house`, `upstairs`, `bridge-top`, `bridge-under`,
 *   `shore`, `crypt-1`, `crypt-2` and `crypt-bottom`. `storeroom` is behind a closed door, and `island` in the pond.
 * - Things: `front-door` (open), `store-door` (closed), `chair`, `bed`, `horse`, `boat`, and the crypt's doors.
 * - Surfaces: `ground`, `upstairs`, `bridge`, `crypt-1` and `crypt-2`, and the flights between them.
 */
export function generateWorld(seed: number): World {
  const random = seededRandom(seed);
  const ground = levelOf("ground", 0, 0, { x: 0, z: 0, width: WIDTH, depth: DEPTH }, 0);
  ground.heights = new Int16Array((WIDTH + 1) * (DEPTH + 1));
  const draft = draftOf(ground);
  const builders = [buildSquare, buildHouse, buildBridge, buildPond, buildCrypt, buildHills]
    .map((build) => ({ build, order: random() }))
    .sort((a, b) => a.order - b.order);
  for (const [index, { build }] of builders.entries()) {
    const lot = new Lot(draft, (index % 3) * LOT, Math.floor(index / 3) * LOT, random);
    build(lot);
    lot.scatterWalls();
  }
  return new World(finishDraft(draft));
}

function levelOf(name: string, floor: number, baseHeight: number, area: Rect, bits: number): Level {
  return { name, floor, baseHeight, ...area, cells: new Uint8Array(area.width * area.depth).fill(bits) };
}

/** A square of the ground, turned at random so that what is built on it faces every way in turn. */
class Lot {
  readonly draft: Draft;
  readonly ground: Level;
  readonly random: Random;
  private readonly area: Rect;
  private readonly turns: number;
  private readonly reserved: Rect[] = [];

  constructor(draft: Draft, x: number, z: number, random: Random) {
    this.draft = draft;
    this.ground = draft.levels[0];
    this.random = random;
    this.area = { x, z, width: LOT, depth: LOT };
    this.turns = this.upTo(3);
  }

  upTo(max: number): number {
    return Math.floor(this.random() * (max + 1));
  }

  /** From the lot's own coordinates to the world's. */
  rect(x: number, z: number, width = 1, depth = 1): Rect {
    let rect = { x, z, width, depth };
    for (let turn = 0; turn < this.turns; turn++) {
      rect = { x: LOT - rect.z - rect.depth, z: rect.x, width: rect.depth, depth: rect.width };
    }
    return { ...rect, x: rect.x + this.area.x, z: rect.z + this.area.z };
  }

  direction(own: Direction): Direction {
    const clockwise: Direction[] = ["east", "south", "west", "north"];
    return clockwise[(clockwise.indexOf(own) + this.turns) % 4];
  }

  spot(x: number, z: number, surface = 0) {
    return { ...centreOf(this.rect(x, z)), surface };
  }

  place(name: string, x: number, z: number, surface = 0): void {
    this.draft.places.push({ name, ...this.spot(x, z, surface) });
  }

  door(id: string, x: number, z: number, open: boolean): void {
    mark(this.ground, this.rect(x, z), Cell.Solid, false);
    this.draft.things.push({ kind: "door", id, area: this.rect(x, z), ...this.spot(x, z), open, locked: false });
  }

  /** Keeps scattered walls a cell away from `area`. */
  reserve(area: Rect): Rect {
    this.reserved.push(grow(area, 1));
    return area;
  }

  /** Walls never touch each other or what is reserved, so they cut nothing off. */
  scatterWalls(): void {
    for (let attempt = 0; attempt < 24; attempt++) {
      const wall = this.rect(1 + this.upTo(LOT - 6), 1 + this.upTo(LOT - 6), 1 + this.upTo(3), 1 + this.upTo(1));
      if (this.reserved.every((area) => isEmpty(overlap(area, wall))))
        mark(this.ground, this.reserve(wall), Cell.Solid);
    }
  }

  raiseHill(centimetres: number): void {
    const span = LOT - 2 * VERGE;
    const { x: west, z: north } = this.area;
    const wave = (along: number): number => Math.sin((Math.PI * along) / span) ** 2;
    forEachCell({ x: 0, z: 0, width: span, depth: span }, (x, z) => {
      const corner = (north + VERGE + z) * (WIDTH + 1) + west + VERGE + x;
      (this.ground.heights as Int16Array)[corner] = centimetres * wave(x) * wave(z);
    });
  }
}

function mark(level: Level, area: Rect, bits: number, on = true): void {
  forEachCell(area, (x, z) => setFlag(level, x, z, bits, on));
}

function wallIn(level: Level, area: Rect): void {
  mark(level, area, Cell.Solid | Cell.Indoor);
  mark(level, grow(area, -1), Cell.Solid, false);
}

function buildSquare(lot: Lot): void {
  lot.raiseHill(100 + lot.upTo(200));
  lot.reserve(lot.rect(8, 8, 8, 8));
  lot.place("spawn", 12, 12);
  lot.draft.things.push({ kind: "mount", id: "horse", mount: "horse", ...lot.spot(10, 10), heading: 0 });
}

function buildHouse(lot: Lot): void {
  const { draft, ground } = lot;
  const house = lot.reserve(lot.rect(4, 5, 14, 12));
  const upstairs = levelOf("upstairs", 1, 3, house, 0);
  const upper = draft.levels.push(upstairs) - 1;
  wallIn(ground, house);
  wallIn(upstairs, house);
  mark(ground, lot.rect(14, 6, 1, 10), Cell.Solid);
  mark(upstairs, lot.rect(9, 10, 1 + lot.upTo(5), 1), Cell.Solid);
  lot.door("front-door", 6 + lot.upTo(6), 16, true);
  lot.door("store-door", 14, 10 + lot.upTo(4), false);
  const run = lot.rect(7, 6, 3 + lot.upTo(2), 1 + lot.upTo(1));
  draft.flights.push({ name: "house-stairs", run, up: lot.direction("east"), lower: 0, upper });
  draft.things.push({ kind: "chair", id: "chair", ...lot.spot(5, 12), heading: 0 });
  draft.things.push({ kind: "bed", id: "bed", ...lot.spot(16, 15, upper), heading: Math.PI / 2 });
  lot.place("house", 9, 12);
  lot.place("storeroom", 16, 8);
  lot.place("upstairs", 7, 13, upper);
}

function buildBridge(lot: Lot): void {
  const { draft } = lot;
  const width = 2 + lot.upTo(2);
  const ramp = 3 + lot.upTo(2);
  lot.reserve(lot.rect(2, 10, 20, width));
  const upper = draft.levels.push(levelOf("bridge", 0, 2.2 + lot.random(), lot.rect(8, 10, 8, width), 0)) - 1;
  draft.flights.push(
    { name: "near-ramp", run: lot.rect(8 - ramp, 10, ramp, width), up: lot.direction("east"), lower: 0, upper },
    { name: "far-ramp", run: lot.rect(16, 10, ramp, width), up: lot.direction("west"), lower: 0, upper },
  );
  lot.place("bridge-top", 12, 11, upper);
  lot.place("bridge-under", 12, 11);
}

function buildPond(lot: Lot): void {
  mark(lot.ground, lot.reserve(lot.rect(4, 4, 13 + lot.upTo(3), 13 + lot.upTo(3))), Cell.Water);
  mark(lot.ground, lot.rect(10, 10, 1 + lot.upTo(2), 1 + lot.upTo(2)), Cell.Water, false);
  lot.draft.things.push({ kind: "mount", id: "boat", mount: "boat", ...lot.spot(4, 8), heading: 0 });
  lot.place("shore", 3, 8);
  lot.place("island", 10, 10);
}

function buildCrypt(lot: Lot): void {
  const entrance = lot.reserve(lot.rect(10, 10, 4, 1 + lot.upTo(2)));
  digDungeon(lot.draft, {
    name: "crypt",
    entrance,
    down: lot.direction("east"),
    seed: lot.upTo(1e9),
    floors: 2,
    size: 32,
  });
}

/** From gentle to far too steep. */
function buildHills(lot: Lot): void {
  lot.raiseHill(500 + lot.upTo(600));
}
