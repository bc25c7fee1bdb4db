import { join } from "node:path";
import { draftOf, finishDraft } from "../../src/maps/draft.ts";
import { DUNGEON_LIMITS, digDungeon } from "../../src/maps/dungeon.ts";
import { loadWorld } from "../../src/maps/load-world.ts";
import { type Place, World } from "../../src/maps/world.ts";
import type { Route } from "../../src/navigation/route.ts";
import { isFree, MEDIA } from "../../src/world/cells.ts";
import { nudgeClear } from "../../src/world/collision.ts";
import type { Rect } from "../../src/world/geometry.ts";
import { seededRandom } from "../../src/world/random.ts";
import type { Spot } from "../../src/world/surface.ts";
import { flatGround } from "./generated.ts";
import { cpuMicrosecondsOf, mean, quantile, rounded, timeEach } from "./timing.ts";

const DEMO_MAP = join(import.meta.dirname, "../../maps/demo/world.tmj");
const MIX_SIZE = 10_000;
const MIX_PASSES = 10;
const DUNGEONS = 20;
const TOGGLES = 1000;
/** Metres each way: how far a click goes, and how far the village reaches from the inn. */
const CLICK_REACH = 30;

interface Query {
  readonly world: World;
  readonly from: Spot;
  readonly to: Spot;
}

const random = seededRandom(1);
const below = (count: number): number => Math.floor(random() * count);
const run = ({ world, from, to }: Query): Route => world.route(from, to);
const outcomeOf = (query: Query): string => {
  const { outcome, reason } = run(query);
  return reason ?? outcome;
};

export async function benchFloors(): Promise<void> {
  const demo = await loadWorld(DEMO_MAP);
  const dungeons = Array.from({ length: DUNGEONS }, (_, seed) => deepDungeon(seed));
  benchMix(demo, dungeons[0]);
  benchDescents(dungeons);
  benchToggles({ "demo world": demo, "25-floor dungeon": dungeons[0] });
}

function benchMix(demo: World, dungeon: World): void {
  const [ground] = demo.terrain.surfaces;
  const village = around(placeIn(demo, "inn"));
  const onFloor = (floor: number): Spot => freeSpot(dungeon, floor, dungeon.terrain.surfaces[floor]);
  const anyFloor = (): number => 1 + below(DUNGEON_LIMITS.floors - 1);
  const click = (from: Spot): Query => ({ world: demo, from, to: freeSpot(demo, 0, around(from)) });
  const inVillage = (): Spot => freeSpot(demo, 0, village);
  const inDungeon = (floors: number, floor = anyFloor()): Query => ({
    world: dungeon,
    from: onFloor(floor),
    to: onFloor(floor + floors),
  });
  const kinds: [name: string, percent: number, outcome: string, make: () => Query][] = [
    ["open ground", 50, "arrived", () => click(freeSpot(demo, 0, ground))],
    ["village", 20, "arrived", () => ({ world: demo, from: inVillage(), to: inVillage() })],
    ["dungeon floor", 20, "arrived", () => inDungeon(0)],
    ["adjacent floors", 8, "arrived", () => inDungeon(1)],
    ["closed door", 1, "door", () => ({ world: demo, from: inVillage(), to: placeIn(demo, "storeroom") })],
    ["unreachable", 1, "no-route", () => ({ world: demo, from: inVillage(), to: anySpot(0, ground) })],
  ];

  const table: Record<string, object> = {};
  const mix = kinds.flatMap(([name, percent, outcome, make]) => {
    const queries = Array.from({ length: (MIX_SIZE * percent) / 100 }, () =>
      until(make, (query) => outcomeOf(query) === outcome),
    );
    const times = timeEach(queries, run);
    table[name] = { "% of mix": percent, "mean µs": rounded(mean(times)), "p99 µs": rounded(quantile(times, 0.99)) };
    return queries.map((query) => ({ query, order: random() }));
  });
  mix.sort((a, b) => a.order - b.order);
  const microseconds = cpuMicrosecondsOf(() => {
    for (let pass = 0; pass < MIX_PASSES; pass++) for (const { query } of mix) run(query);
  });
  console.log("\nA mix of routes in the demo world and on 80 × 80 m dungeon floors");
  console.table(table);
  console.log(`Shuffled together: ${rounded((1e6 * MIX_PASSES * mix.length) / microseconds)} routes a second`);
}

function benchDescents(dungeons: readonly World[]): void {
  const queries = dungeons.map((world) => ({
    world,
    from: freeSpot(world, 0, world.terrain.surfaces[0]),
    to: placeIn(world, "deep-bottom"),
  }));
  const complete = queries.filter((query) => outcomeOf(query) === "arrived").length;
  const times = timeEach(queries, run);
  console.log(
    `\nTop to bottom of ${DUNGEON_LIMITS.floors} floors: ${complete} of ${queries.length} dungeons complete, ` +
      `mean ${rounded(mean(times))} µs, slowest ${rounded(Math.max(...times))} µs`,
  );
}

/** Counts the question of reach that the next route asks, since that is when the work of a toggle is done. */
function benchToggles(worlds: Record<string, World>): void {
  for (const [name, world] of Object.entries(worlds)) {
    const doors = [...world.terrain.things.values()].filter((thing) => thing.kind === "door");
    const from = world.spawnSpot(random);
    const to = [...world.places.values()].reduce((deepest, place) => (place.floor < deepest.floor ? place : deepest));
    const ids = Array.from({ length: TOGGLES }, () => doors[below(doors.length)].id);
    const times = timeEach(ids, (id) => {
      world.setDoor(id, { open: !world.terrain.door(id).open });
      world.navigator.connected(from, to, "land");
    });
    console.log(
      `A door toggle in the ${name} (${doors.length} doors), and what the next route redoes: mean ${rounded(mean(times))} µs`,
    );
  }
}

function deepDungeon(seed: number): World {
  const draft = draftOf(flatGround(128));
  const { floors, size } = DUNGEON_LIMITS;
  digDungeon(draft, {
    name: "deep",
    entrance: { x: 63, z: 62, width: 2, depth: 4 },
    down: "north",
    seed,
    floors,
    size,
  });
  const world = new World(finishDraft(draft));
  world.navigator.prepare();
  return world;
}

function placeIn(world: World, name: string): Place {
  const place = world.places.get(name);
  if (!place) throw new Error(`The benchmark needs a place named "${name}".`);
  return place;
}

function until<T>(make: () => T, accept: (candidate: T) => boolean): T {
  for (let tries = 0; tries < 10_000; tries++) {
    const candidate = make();
    if (accept(candidate)) return candidate;
  }
  throw new Error("The world has too few routes of a kind that the benchmark needs.");
}

const around = ({ x, z }: Spot): Rect => ({
  x: x - CLICK_REACH,
  z: z - CLICK_REACH,
  width: 2 * CLICK_REACH,
  depth: 2 * CLICK_REACH,
});

const anySpot = (surface: number, { x, z, width, depth }: Rect): Spot => ({
  x: x + random() * width,
  z: z + random() * depth,
  surface,
});

function freeSpot({ terrain }: World, surface: number, area: Rect): Spot {
  const level = terrain.surfaces[surface];
  const spot = until(
    () => anySpot(surface, area),
    ({ x, z }) => isFree(level, MEDIA.land, Math.floor(x), Math.floor(z)),
  );
  const { x, z } = nudgeClear(level, MEDIA.land, spot);
  return { x, z, surface };
}
