import assert from "node:assert/strict";
import fc from "fast-check";
import PF from "pathfinding";
import { Navigator } from "../../src/navigation/navigator.ts";
import { Cell, MEDIA } from "../../src/world/cells.ts";
import { seededRandom } from "../../src/world/random.ts";
import { Terrain } from "../../src/world/terrain.ts";
import { assertWalkable, floodFrom, gap, isOpen, keyOf, lengthOf } from "../support/route-judge.ts";
import { at, below, door, flight, level, randomRows, rect, terrainOf } from "../support/route-worlds.ts";

const SCALE = Number(process.env.PROPERTY_SCALE ?? 1);
const DOORS_OPEN = { ...MEDIA.land, mask: MEDIA.land.mask & ~Cell.ClosedDoor };

function forSeeds(runs, check) {
  const property = fc.property(fc.noBias(fc.integer()), (seed) => void check(seededRandom(seed)));
  fc.assert(property, { seed: 1, numRuns: runs * SCALE, endOnFailure: true });
}

const anyCell = (random, surface) =>
  at(surface.x + below(random, surface.width), surface.z + below(random, surface.depth), surface.id);

function freeCell(random, terrain) {
  for (;;) {
    const surface = terrain.surfaces[below(random, terrain.surfaces.length)];
    const spot = anyCell(random, surface);
    if (isOpen(surface, spot.x - 0.5, spot.z - 0.5)) return spot;
  }
}

const shaken = (random, { x, z, surface }) => ({ x: x - 0.5 + random(), z: z - 0.5 + random(), surface });

function randomGround(random, width, depth) {
  return terrainOf([level(randomRows(random, width, depth), { x: -below(random, 50), z: -below(random, 50) })]);
}

/** Up to four levels, with flights and doors dropped anywhere: on walls, on landings and on one another. */
function randomBuilding(random, size) {
  const levels = Array.from({ length: 1 + below(random, 4) }, (_, floor) =>
    level(randomRows(random, size, size, random() * 0.25), { floor, baseHeight: 0 }),
  );
  const anywhere = (side) =>
    rect(
      1 + below(random, size - side - 1),
      1 + below(random, size - side - 1),
      1 + below(random, side),
      1 + below(random, side),
    );
  const flights = Array.from({ length: levels.length + below(random, 3) }, (_, index) => {
    const upper = index < levels.length ? index : below(random, levels.length);
    return flight(anywhere(5), ["east", "south", "west", "north"][below(random, 4)], below(random, upper), upper);
  });
  const doors = Array.from({ length: below(random, size) }, (_, index) =>
    door(`door ${index}`, anywhere(2), {
      surface: below(random, levels.length),
      open: random() < 0.3,
      locked: random() < 0.2,
    }),
  );
  // A wall across each level makes some doors matter.
  for (const [surface, { cells }] of levels.entries()) {
    const [x, z] = [below(random, size), below(random, size)];
    for (let row = 0; row < size; row++) cells[row * size + x] = row === z ? 0 : Cell.Solid;
    doors.push(door(`gate ${surface}`, rect(x, z), { surface, open: random() < 0.5 }));
  }
  return terrainOf(levels, flights, doors);
}

function editAtRandom(random, terrain) {
  const ids = [...terrain.things.keys()];
  if (ids.length > 0 && random() < 0.5) {
    terrain.apply({ kind: "door", id: ids[below(random, ids.length)], open: random() < 0.5, locked: false });
    return;
  }
  const surface = below(random, terrain.blueprint.levels.length);
  const { x, z } = anyCell(random, terrain.surfaces[surface]);
  const area = rect(x - 1.5, z - 1.5, 1 + below(random, 4), 1 + below(random, 4));
  terrain.apply({ kind: "solid", surface, area, solid: random() < 0.5 });
}

/** The length of the best path that `pathfinding` finds on the ground, if there is one. */
function oracleLength({ surfaces: [ground] }, from, to) {
  const matrix = Array.from({ length: ground.depth }, (_, z) =>
    Array.from({ length: ground.width }, (_, x) => (isOpen(ground, ground.x + x, ground.z + z) ? 0 : 1)),
  );
  const finder = new PF.AStarFinder({ diagonalMovement: PF.DiagonalMovement.OnlyWhenNoObstacles });
  const cell = ({ x, z }) => [Math.floor(x) - ground.x, Math.floor(z) - ground.z];
  const path = finder.findPath(...cell(from), ...cell(to), new PF.Grid(matrix));
  return path.length > 0 ? PF.Util.pathLength(path) : undefined;
}

/** Returns the route's length over the best, when it has one. */
function judge(terrain, navigator, from, to, best) {
  const route = navigator.route({ from, to, medium: "land" });
  assertWalkable(terrain, from, route);
  assert.equal(route.outcome, best === undefined ? "partial" : "arrived");
  assert.notEqual(route.reason, "search-limit");
  assert.equal(navigator.connected(from, to, "land"), best !== undefined);
  if (best === undefined) return [];
  assert.deepEqual(route.points.at(-1), terrain.locate(to));
  assert.ok(lengthOf(route.points) <= 1.075 * best + 1e-9, `${lengthOf(route.points)} m against ${best} m`);
  return best > 0 ? [lengthOf(route.points) / best] : [];
}

function assertShortOnAverage(ratios) {
  assert.ok(ratios.length > 100);
  assert.ok(ratios.reduce((sum, ratio) => sum + ratio) / ratios.length < 1);
}

describe("routes on random worlds", () => {
  it("reach what pathfinding reaches, clear of walls and about as short", () => {
    const ratios = [];
    forSeeds(60, (random) => {
      const terrain = randomGround(random, 5 + below(random, 70), 5 + below(random, 70));
      const navigator = new Navigator(terrain);
      for (let query = 0; query < 10; query++) {
        const [from, to] = [freeCell(random, terrain), freeCell(random, terrain)];
        ratios.push(...judge(terrain, navigator, from, to, oracleLength(terrain, from, to)));
      }
    });
    assertShortOnAverage(ratios);
  });

  it("still do after edits to a prepared world", () => {
    const ratios = [];
    forSeeds(20, (random) => {
      const terrain = randomGround(random, 110, 70);
      const navigator = new Navigator(terrain);
      for (let query = 0; query < 16; query++) {
        if (query % 4 === 0) navigator.prepare();
        editAtRandom(random, terrain);
        const [from, to] = [freeCell(random, terrain), freeCell(random, terrain)];
        ratios.push(...judge(terrain, navigator, from, to, oracleLength(terrain, from, to)));
      }
    });
    assertShortOnAverage(ratios);
  });

  it("match a flood over all surfaces, through edits", () => {
    const ratios = [];
    forSeeds(80, (random) => {
      const terrain = randomBuilding(random, random() < 0.1 ? 64 : 10 + below(random, 20));
      const navigator = new Navigator(terrain);
      navigator.prepare();
      for (let round = 0; round < 3; round++) {
        const from = freeCell(random, terrain);
        const flood = floodFrom(terrain, from);
        for (let query = 0; query < 10; query++) {
          const to = freeCell(random, terrain);
          ratios.push(...judge(terrain, navigator, from, to, flood.get(keyOf(to))?.length));
        }
        for (let edits = 0; edits < 4; edits++) editAtRandom(random, terrain);
      }
    });
    assertShortOnAverage(ratios);
  });

  it("end at the nearest reachable spot, or before a door that is in the way", () => {
    const reasons = { door: 0, "no-route": 0 };
    forSeeds(80, (random) => {
      const terrain = randomBuilding(random, 10 + below(random, 30));
      const navigator = new Navigator(terrain);
      const from = freeCell(random, terrain);
      const [reachable, withDoorsOpen] = [floodFrom(terrain, from), floodFrom(terrain, from, DOORS_OPEN)];
      for (let query = 0; query < 20; query++) {
        const to = shaken(random, anyCell(random, terrain.surfaces[below(random, terrain.surfaces.length)]));
        if (reachable.has(keyOf(to))) continue;
        const route = navigator.route({ from, to, medium: "land" });
        const end = route.points.at(-1);
        assertWalkable(terrain, from, route);
        reasons[route.reason]++;
        if (withDoorsOpen.has(keyOf(to))) assert.equal(route.reason, "door");
        if (route.reason === "door") {
          const named = terrain.door(route.door);
          assert.ok(!named.open && gap(end, named) < 2);
          continue;
        }
        assert.equal(route.reason, "no-route");
        const gaps = [...reachable.values()]
          .filter((cell) => cell.surface === to.surface)
          .map((cell) => gap(at(cell.x, cell.z), to));
        if (gaps.length > 0) assert.ok(end.surface === to.surface && gap(end, to) < Math.min(...gaps) + 0.5);
      }
    });
    assert.ok(reasons.door > 20 && reasons["no-route"] > 20);
  });

  it("join any two points where a body fits, and stay walkable on any budget", () => {
    let limited = 0;
    forSeeds(80, (random) => {
      const terrain = randomBuilding(random, 10 + below(random, 20));
      const navigator = new Navigator(terrain);
      let from = freeCell(random, terrain);
      for (let query = 0; query < 20; query++) {
        const to = shaken(random, freeCell(random, terrain));
        const budget = below(random, 1000);
        const route = navigator.route({ from, to, medium: "land", budget });
        assertWalkable(terrain, from, route, { radius: 0.304 });
        if (route.reason === "search-limit") limited++;
        else assert.deepEqual(route, navigator.route({ from, to, medium: "land" }));
        const { x, z, surface } = route.points.at(-1);
        from = { x, z, surface };
      }
    });
    assert.ok(limited > 100);
  });

  it("take the same long way round to a near goal with and without landmarks", () => {
    forSeeds(10, (random) => {
      const rows = randomRows(random, 120, 120, random() * 0.15);
      const ground = level(rows.map((row, z) => (z < 110 ? `${row.slice(0, 60)}#${row.slice(61)}` : row)));
      const deck = level(randomRows(random, 120, 120, 0.05));
      const ramps = [rect(20, 70, 3, 4), rect(90, 80, 4, 2)].map((run) => flight(run, "east", 0, 1));
      const terrain = terrainOf([ground, deck], ramps.slice(0, below(random, 3)));
      const [prepared, plain] = [new Navigator(terrain), new Navigator(terrain)];
      prepared.prepare();
      for (let round = 0; round < 30; round++) {
        const [from, to] = [45, 61].map((x) => at(x + below(random, 15), 10 + below(random, 30)));
        const query = { from, to: { ...to, surface: below(random, 2) }, medium: "land" };
        assert.deepEqual(prepared.route(query), plain.route(query));
      }
    });
  });

  it("follow every toggle of many doors", () => {
    forSeeds(20, (random) => {
      const terrain = randomBuilding(random, 10 + below(random, 40));
      const navigator = new Navigator(terrain);
      const ids = [...terrain.things.keys()];
      for (let round = 0; round < 12; round++) {
        for (let toggles = below(random, 4); toggles >= 0; toggles--) {
          const { id, open } = terrain.door(ids.at(-1 - below(random, random() < 0.5 ? 2 : ids.length)) ?? ids[0]);
          terrain.apply({ kind: "door", id, open: !open, locked: false });
        }
        const fresh = new Navigator(terrain);
        for (let query = 0; query < 40; query++) {
          const [a, b] = [freeCell(random, terrain), freeCell(random, terrain)];
          assert.equal(navigator.connected(a, b, "land"), fresh.connected(a, b, "land"));
        }
      }
    });
  });

  it("are the same within 45 m whatever was prepared or edited before", () => {
    forSeeds(15, (random) => {
      const terrain = randomBuilding(random, 70);
      const veteran = new Navigator(terrain);
      veteran.prepare();
      for (let edits = 0; edits < 30; edits++) {
        editAtRandom(random, terrain);
        veteran.route({ from: freeCell(random, terrain), to: freeCell(random, terrain), medium: "land" });
      }
      veteran.prepare();
      const copy = new Terrain(terrain.blueprint);
      for (const edit of terrain.edits.values()) copy.apply(edit);
      const newcomer = new Navigator(copy);
      for (let round = 0; round < 60; round++) {
        const to = shaken(random, anyCell(random, terrain.surfaces[below(random, terrain.surfaces.length)]));
        const query = { from: freeCell(random, terrain), to, medium: "land" };
        if (gap(query.from, to) <= 45) assert.deepEqual(newcomer.route(query), veteran.route(query));
      }
    });
  });
});
