// Two small maps with everything on or beside a border: four regions meet at the town's origin.
import { finishDraft } from "../../src/maps/draft.ts";
import { type PlaceMarker, World } from "../../src/maps/world.ts";
import { Cell, indexOf } from "../../src/world/cells.ts";
import { cellOf, centreOf, distanceToRect, forEachCell, grow, type Rect } from "../../src/world/geometry.ts";
import type { Portal } from "../../src/world/portal.ts";
import type { Flight, Level, Spot } from "../../src/world/surface.ts";
import type { Door, Thing } from "../../src/world/things.ts";
import type { Dice } from "./dice.ts";

const [GROUND, UPSTAIRS, BRIDGE, CRYPT, VAULT] = [0, 1, 2, 3, 4];
const ROCKS = 150;

const rect = (x: number, z: number, width = 1, depth = 1): Rect => ({ x, z, width, depth });
const at = (x: number, z: number, surface = GROUND): Spot => ({ ...centreOf(rect(x, z)), surface });

const INN = rect(-8, -20, 16, 12);
const RIVER = rect(-24, 10, 34, 6);
const FENCE = rect(-28, 0, 16, 1);
const DUNGEON = rect(14, 0, 24, 10);

/** Where most of the play is. */
export const TOWN_CENTRE = rect(-24, -24, 48, 48);
/** Where game code puts up walls and mounds: on borders, before doors, on landings and on a chair. */
export const BUILDING_SITES = [
  rect(-3, -5, 6, 1),
  rect(4, -3, 1, 6),
  rect(-2, -8, 2, 1),
  rect(-14, 5, 2, 1),
  rect(14, 4, 2, 1),
  rect(-1, 3, 2, 1),
];

function door(id: string, area: Rect, more: Partial<Door> = {}): Door {
  return { kind: "door", id, area, ...centreOf(area), surface: GROUND, open: false, locked: false, ...more };
}

const THINGS: Thing[] = [
  door("front-door", rect(-1, -9, 2, 1)),
  door("back-door", rect(7, -14), { closeAfterMs: 1500 }),
  door("gate", rect(-21, 0, 2, 1), { open: true, closeAfterMs: 4000 }),
  door("bedroom-door", rect(-4, -14), { surface: UPSTAIRS }),
  door("crypt-door", rect(25, 5), { surface: CRYPT, open: true }),
  { kind: "chair", id: "bench", heading: 0, ...at(-1, 3) },
  { kind: "chair", id: "stool", heading: 1, ...at(0, -12) },
  { kind: "chair", id: "throne", heading: 2, ...at(35, 7, VAULT) },
  { kind: "bed", id: "bed", heading: 0, ...at(-1, -11, UPSTAIRS) },
  { kind: "mount", id: "horse", mount: "horse", heading: 0, ...at(-6, 0) },
  { kind: "mount", id: "boat", mount: "boat", heading: 0, ...at(-1, 10) },
];

const FLIGHTS: Flight[] = [
  { name: "inn-stairs", run: rect(-3, -18, 8, 1), up: "east", lower: GROUND, upper: UPSTAIRS },
  { name: "north-ramp", run: rect(-14, 6, 3, 3), up: "south", lower: GROUND, upper: BRIDGE },
  { name: "south-ramp", run: rect(-14, 17, 3, 3), up: "north", lower: GROUND, upper: BRIDGE },
  { name: "crypt-stairs", run: rect(16, 4, 6, 2), up: "west", lower: CRYPT, upper: GROUND },
  { name: "vault-stairs", run: rect(29, 2, 4, 1), up: "west", lower: VAULT, upper: CRYPT },
];

const PLACES: PlaceMarker[] = [
  { name: "spawn", ...at(-3, -3) },
  { name: "square", ...at(2, 2) },
  { name: "taproom", ...at(3, -13) },
  { name: "landing", ...at(-6, -16, UPSTAIRS) },
  { name: "bedroom", ...at(4, -11, UPSTAIRS) },
  { name: "bridge", ...at(-13, 13, BRIDGE) },
  { name: "tomb", ...at(35, 8, CRYPT) },
  { name: "vault", ...at(20, 7, VAULT) },
];

const PORTALS: Portal[] = [
  { name: "ferry", surface: GROUND, area: rect(10, -1, 2, 2), map: "isle", place: "quay" },
  { name: "well", surface: VAULT, area: rect(24, 6, 2, 2), map: undefined, place: "square" },
];

export const PLACE_NAMES = [...PLACES.map(({ name }) => name), "quay"];

function level(name: string, floor: number, area: Rect, more: Partial<Level> = {}): Level {
  return { name, floor, baseHeight: 3 * floor, ...area, cells: new Uint8Array(area.width * area.depth), ...more };
}

function paint(on: Level, area: Rect, cell: number): void {
  forEachCell(area, (x, z) => (on.cells[indexOf(on, x, z)] = cell));
}

function scatterRocks(ground: Level, dice: Dice): void {
  const fixtures = [
    INN,
    RIVER,
    FENCE,
    ...FLIGHTS.map(({ run }) => run),
    ...PORTALS.map(({ area }) => area),
    ...[...THINGS, ...PLACES].map(cellOf),
  ];
  for (let count = 0; count < ROCKS; count++) {
    const rock = cellOf(dice.pointIn(grow(TOWN_CENTRE, 8)));
    if (fixtures.every((fixture) => distanceToRect(rock, fixture) > 3)) paint(ground, rock, Cell.Solid);
  }
}

function town(dice: Dice): World {
  const levels = [
    level("ground", 0, grow(TOWN_CENTRE, 32)),
    level("upstairs", 1, grow(INN, -1)),
    level("bridge", 0, rect(-14, 9, 3, 8), { baseHeight: 2 }),
    level("crypt", -1, DUNGEON, { dungeon: "crypt" }),
    level("vault", -2, DUNGEON, { dungeon: "crypt" }),
  ];
  scatterRocks(levels[GROUND], dice);
  paint(levels[GROUND], RIVER, Cell.Water);
  paint(levels[GROUND], FENCE, Cell.Solid);
  paint(levels[GROUND], INN, Cell.Solid);
  paint(levels[GROUND], grow(INN, -1), Cell.Indoor);
  paint(levels[UPSTAIRS], rect(-7, -14, 14, 1), Cell.Solid);
  paint(levels[CRYPT], rect(25, 0, 1, 8), Cell.Solid);
  for (const thing of THINGS) if (thing.kind === "door") paint(levels[thing.surface], thing.area, 0);
  return new World({
    name: "town",
    portals: PORTALS,
    ...finishDraft({ levels, flights: FLIGHTS, things: THINGS, places: PLACES }),
  });
}

function isle(): World {
  return new World({
    name: "isle",
    portals: [{ name: "ferry", surface: GROUND, area: rect(-8, 4, 2, 2), map: "town", place: "square" }],
    ...finishDraft({
      levels: [level("ground", 0, rect(-16, 0, 32, 16))],
      flights: [],
      things: [{ kind: "chair", id: "log", heading: 0, ...at(0, 8) }],
      places: [{ name: "quay", ...at(3, 5) }],
    }),
  });
}

export const makeMaps = (dice: Dice): World[] => [town(dice), isle()];
