import assert from "node:assert/strict";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { PNG } from "pngjs";
import { loadWorld } from "../../src/maps/load-world.ts";
import { REGION_SIZE } from "../../src/protocol/scenery.ts";
import { Cell, cellAt, MEDIA } from "../../src/world/cells.ts";
import { fits, isClear, nearestFit } from "../../src/world/collision.ts";
import { ahead, centreOf, distance, forEachCell } from "../../src/world/geometry.ts";
import { heightAt } from "../../src/world/heights.ts";
import { seededRandom } from "../../src/world/random.ts";
import { runLength } from "../../src/world/stairs.ts";

const MAP = "maps/demo/world.tmj";
const SHORT_RUN_M = 60;

describe("the demo world", () => {
  let world;
  let ground;
  let square;
  const place = (name) => world.places.get(name) ?? assert.fail(`There is no place named ${name}.`);
  const thing = (id) => world.terrain.things.get(id) ?? assert.fail(`There is no thing named ${id}.`);

  before(async () => {
    world = await loadWorld(MAP);
    ground = world.terrain.surfaces[0];
    square = place("square");
  });

  it("is three regions by two, and loads with no warning", () => {
    assert.deepEqual([ground.width, ground.depth], [3 * REGION_SIZE, 2 * REGION_SIZE]);
    assert.deepEqual(world.warnings, []);
  });

  it("spawns in a flat, open square", () => {
    const random = seededRandom(1);
    for (let count = 0; count < 20; count++) assert.ok(distance(world.spawnSpot(random), square) < 2);
    assert.ok(fits(ground, MEDIA.land, square, 12));
    for (let heading = 0; heading < 2 * Math.PI; heading += 0.1) {
      assert.equal(heightAt(ground, ahead(square, heading, 12)), square.y);
    }
  });

  it("has long clear roads from the square in all four directions", () => {
    for (const [quarter, metres] of [100, 60, 38, 55].entries()) {
      assert.ok(
        isClear(ground, MEDIA.outdoors, square, ahead(square, (quarter * Math.PI) / 2, metres), 2),
        `road ${quarter}`,
      );
    }
  });

  it("has open ground from the square across a corner of four regions", () => {
    const corner = { x: REGION_SIZE, z: REGION_SIZE };
    assert.ok(distance(square, corner) < 30);
    assert.ok(fits(ground, MEDIA.land, corner, 6));
    assert.ok(isClear(ground, MEDIA.land, square, { x: corner.x + 16, z: corner.z + 16 }, 4));
  });

  it("keeps the bridge, inn, stable, boat and crypt within a short run", () => {
    const sights = [
      place("bridge-top"),
      thing("inn-door"),
      thing("horse"),
      thing("boat"),
      centreOf(world.surfaceNamed("crypt").stairs.run),
    ];
    for (const sight of sights) assert.ok(distance(square, sight) < SHORT_RUN_M, JSON.stringify(sight));
  });

  it("reaches every place but the storeroom and the kitchen with the doors as they are", () => {
    for (const name of ["bridge-under", "inn-upstairs", "crypt-bottom", "stable", "jetty", "hilltop", "meadow"])
      place(name);
    for (const [name, goal] of world.places) {
      const door = ["storeroom", "kitchen"].includes(name) ? `${name}-door` : undefined;
      const { outcome, door: inTheWay } = world.route(square, goal);
      assert.deepEqual([outcome, inTheWay], [door ? "partial" : "arrived", door], name);
    }
  });

  it("keeps the storeroom behind a plain closed door", () => {
    const { open, locked, closeAfterMs } = thing("storeroom-door");
    assert.deepEqual([open, locked, closeAfterMs], [false, false, undefined]);
    assert.equal(world.route(square, place("storeroom")).door, "storeroom-door");
    world.setDoor("storeroom-door", { open: true });
    const { outcome } = world.route(square, place("storeroom"));
    world.setDoor("storeroom-door", { open: false });
    assert.equal(outcome, "arrived");
  });

  it("has an inn of three storeys with every kind of door, and seats that can be walked to", () => {
    assert.deepEqual(
      ["inn", "inn-upstairs", "inn-attic"].map((name) => place(name).floor),
      [0, 1, 2],
    );
    assert.ok(thing("inn-door").open);
    assert.ok(thing("kitchen-door").closeAfterMs > 0);
    assert.ok(thing("strongroom-door").locked);
    assert.deepEqual(
      ["inn-chair-1", "inn-chair-2", "inn-bed-1"].map((id) => thing(id).kind),
      ["chair", "chair", "bed"],
    );
    assert.equal(thing("inn-bed-1").surface, place("inn-upstairs").surface);
    for (const seat of world.terrain.things.values()) {
      if (seat.kind === "chair" || seat.kind === "bed")
        assert.equal(world.route(square, seat).outcome, "arrived", seat.id);
    }
  });

  it("has a road under a bridge, with a gentle ramp at each end", () => {
    const [top, under] = [place("bridge-top"), place("bridge-under")];
    assert.equal(distance(top, under), 0);
    assert.ok(top.y - under.y > 2.5);
    assert.ok(isClear(ground, MEDIA.outdoors, { x: under.x, z: under.z - 10 }, { x: under.x, z: under.z + 10 }, 2));
    const { flights } = world.terrain.surfaces[top.surface];
    assert.equal(flights.length, 2);
    for (const { stairs } of flights) {
      const [foot, head] = stairs.landings.map(({ level, area }) => heightAt(level, centreOf(area)));
      assert.ok((head - foot) / runLength(stairs) <= Math.tan((35 * Math.PI) / 180));
    }
  });

  it("lets the horse cross the river by the bridge", () => {
    assert.equal(thing("horse").mount, "horse");
    const { outcome, points } = world.route(thing("horse"), place("camp"), { medium: "outdoors" });
    assert.equal(outcome, "arrived");
    assert.ok(points.some(({ surface }) => surface === place("bridge-top").surface));
  });

  it("lets the boat leave the jetty and pass under the bridge to the waterfall", () => {
    const boat = thing("boat");
    assert.equal(boat.mount, "boat");
    assert.ok(nearestFit(ground, MEDIA.land, boat, 2));
    const pool = nearestFit(ground, MEDIA.water, place("waterfall"), 10);
    assert.ok(pool.z < place("bridge-top").z && place("bridge-top").z < boat.z);
    assert.equal(world.route(boat, { ...pool, surface: 0 }, { medium: "water" }).outcome, "arrived");
  });

  it("has hills to climb and cliffs that cannot be climbed", () => {
    assert.ok(place("hilltop").y > square.y + 8);
    let steepCells = 0;
    forEachCell(ground, (x, z) => {
      if (cellAt(ground, x, z) & Cell.Steep) steepCells++;
    });
    assert.ok(steepCells > 500, `${steepCells} steep cells`);
  });

  it("has a crypt five floors deep", () => {
    assert.equal(place("crypt-bottom").floor, -5);
  });
});

describe("the demo's art", () => {
  it("has sprite sheets of the sizes that the page cuts up", () => {
    const sizes = { people: [20 * 24, 44 * 32], mounts: [5 * 48, 16 * 48], things: [16 * 32, 32], favicon: [32, 32] };
    for (const [name, size] of Object.entries(sizes)) {
      const { width, height } = PNG.sync.read(readFileSync(`client/public/${name}.png`));
      assert.deepEqual([width, height], size, name);
    }
  });

  it("is under 150 KB in all", () => {
    const images = ["maps/demo", "client/public"]
      .flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)))
      .filter((file) => file.endsWith(".png"));
    const bytes = images.reduce((sum, file) => sum + statSync(file).size, 0);
    assert.ok(bytes < 150_000, `${bytes} bytes`);
  });
});
