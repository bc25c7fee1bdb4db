import assert from "node:assert/strict";
import { MEDIA } from "../../src/world/cells.ts";
import { fits } from "../../src/world/collision.ts";
import { contains, distance } from "../../src/world/geometry.ts";
import { seededRandom } from "../../src/world/random.ts";
import { generateWorld } from "../support/generated-world.ts";
import { loadLayers, object, objects, picture, tiles } from "../support/tiled-fixtures.ts";

const ROOMS = tiles("floor", [".#....", ".#.#..", ".#...."]);

describe("a world", () => {
  it("reads a bare goal as a click from the start's surface", () => {
    const world = generateWorld(1);
    const { x, z, y } = world.places.get("bridge-top");
    const endHeight = (from: string) => world.route(world.places.get(from), { x: x + 0.1, z }).points.at(-1).y;
    assert.deepEqual([endHeight("bridge-top"), endHeight("spawn")], [y, 0]);
  });

  it("routes in the medium that is asked for", () => {
    const world = generateWorld(1);
    const boat = world.terrain.things.get("boat");
    assert.equal(world.route(boat, boat, { medium: "water" }).outcome, "arrived");
    assert.equal(world.route(boat, boat).outcome, "rejected");
  });

  it("rejects a route with a bad end instead of throwing", () => {
    const world = generateWorld(1);
    const good = world.places.get("spawn");
    const bad = [
      undefined,
      { x: Number.NaN, z: 1 },
      { x: "1", z: 1 },
      { x: 1e300, z: 1 },
      ...[-1, 0.5, 99, "length"].map((surface) => ({ ...good, surface })),
    ];
    for (const end of bad) {
      assert.deepEqual(
        [world.route(end, good).reason, world.route(good, end).reason],
        ["invalid-start", "invalid-goal"],
      );
    }
  });

  it("blocks and frees the cells that a point or a rectangle touches", async () => {
    const world = await loadLayers([ROOMS]);
    world.setBlocked({ x: 4.5, z: 0, width: 99, depth: 1.5 }, true);
    world.setBlocked({ x: 1.9, z: 2.1 }, false);
    assert.deepEqual(picture(world), [".#..##", ".#.###", "......"]);
    assert.equal(world.route({ x: 0.5, z: 0.5 }, { x: 5.5, z: 2.5 }).outcome, "arrived");
  });

  it("moves places with the ground under them", () => {
    const world = generateWorld(2);
    world.setHeight(world.places.get("shore"), 0.5);
    assert.equal(world.places.get("shore").y, 0.5);
  });

  it("switches one side of a door's state and keeps the other", () => {
    const world = generateWorld(3);
    const route = () => world.route(world.places.get("spawn"), world.places.get("storeroom"));
    assert.equal(route().reason, "door");
    world.setDoor("store-door", { locked: true });
    world.setDoor("store-door", { open: true });
    assert.deepEqual([route().outcome, world.terrain.door("store-door").locked], ["arrived", true]);
  });

  it("refuses a bad edit with its cause, and changes nothing", () => {
    const world = generateWorld(4);
    const cell = { x: 1, z: 1 };
    assert.throws(() => world.setBlocked({ x: Number.NaN, z: 1 }, true), /finite coordinates/);
    assert.throws(() => world.setBlocked({ x: -9, z: 1 }, true), /outside "ground"/);
    assert.throws(() => world.setBlocked({ ...cell, surface: 99 }, true), /no surface with the id "99"/);
    assert.throws(
      () => world.setBlocked({ ...cell, surface: world.surfaceNamed("crypt").id }, true),
      /flight of stairs/,
    );
    assert.throws(() => world.setHeight(cell, 1000), /within 327 m/);
    assert.throws(() => world.setDoor("chair", { open: true }), /no door with the id "chair"/);
    assert.throws(() => world.surfaceNamed("moon"), /no surface named "moon"/);
    assert.equal(world.terrain.version, 0);
  });
});

describe("the spawn", () => {
  async function spawns(...markers) {
    const world = await loadLayers([ROOMS, objects("markers", markers)]);
    const random = seededRandom(1);
    const spots = Array.from({ length: 200 }, () => world.spawnSpot(random));
    for (const spot of spots) assert.ok(fits(world.terrain.surfaces[0], MEDIA.land, spot));
    return spots;
  }
  const cellsOf = (spots) => new Set(spots.map(({ x, z }) => `${Math.floor(x)},${Math.floor(z)}`));

  it("is anywhere in the largest area when the map marks none", async () => {
    const spots = await spawns();
    assert.ok(spots.every(({ x }) => x > 2));
    assert.equal(cellsOf(spots).size, 11);
  });

  it("is anywhere free in a rectangle", async () => {
    const spots = await spawns(object("spawn", "yard", [2, 0, 2, 3]));
    assert.ok(spots.every((spot) => contains({ x: 2, z: 0, width: 2, depth: 3 }, spot)));
    assert.equal(cellsOf(spots).size, 5);
  });

  it("steps out of a wall to the nearest free spot", async () => {
    const [spot] = await spawns(object("", "Spawn Point", [1.2, 1.5]));
    assert.ok(distance(spot, { x: 0.69, z: 1.5 }) < 0.01);
  });

  it("is the players' marker rather than the monsters'", async () => {
    const monsters = [object("spawn", "bats", [0.5, 0.5], { count: 3 }), object("", "rat_spawner", [0.5, 2.5])];
    assert.deepEqual(cellsOf(await spawns(...monsters, object("", "player_spawn", [4.5, 1.5]))), new Set(["4,1"]));
    assert.deepEqual(cellsOf(await spawns(...monsters, object("spawn", "square", [5.5, 1.5]))), new Set(["5,1"]));
  });
});
