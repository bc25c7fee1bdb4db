import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { heightAt } from "../../src/world/heights.ts";
import { filled, group, loadLayers, object, objects, picture, tiles } from "../support/tiled-fixtures.ts";

const ground = tiles("floor", [...filled(10, 3), "#.......~~"]);
const cover = (row: string) => tiles("boards", [row, row, " ".repeat(10), " ".repeat(10)]);
const level = (kind: string, name: string, properties: object, ...layers) =>
  group(name, layers, { class: kind, properties });
const things = (...list) => objects("things", list);
const outcome = (world, to: string) => world.route({ x: 0.5, z: 2.5 }, world.places.get(to)).outcome;

describe("levels", () => {
  it("raises a storey 3 m a floor, indoors, over indoor ground, with walls of its own", async () => {
    const roof = tiles("thatch", filled(10, 4), { class: "roof" });
    const world = await loadLayers([ground, level("Storey", "top floor", { floor: 2 }, cover("      .#. "), roof)]);
    const { id, floor, baseHeight, x } = world.surfaceNamed("top floor");
    assert.deepEqual({ floor, baseHeight, x }, { floor: 2, baseHeight: 6, x: 6 });
    assert.deepEqual(picture(world, id), [",#,", ",#,"]);
    assert.deepEqual(picture(world), ["......,,,.", "......,,,.", "..........", "#.......~~"]);
  });

  it("gives a corner the mean height of its cells, and closes what is too steep", async () => {
    const world = await loadLayers([tiles("floor", filled(7, 1)), tiles("relief", [" 122888"], { class: "height" })]);
    const heights = [0, 1, 2, 3, 7].map((x) => heightAt(world.terrain.surfaces[0], { x, z: 0 }));
    assert.deepEqual(heights, [0, 0.5, 1.5, 2, 8]);
    assert.deepEqual(picture(world), ["...^^.."]);
  });

  it("measures a storey from the ground under it", async () => {
    const relief = tiles("relief", filled(10, 4, "5"), { class: "height" });
    const world = await loadLayers([ground, relief, level("storey", "loft", {}, cover("    ....  "))]);
    assert.equal(world.surfaceNamed("loft").baseHeight, 8);
  });

  it("takes a layer's class from a property, as Tiled 1.8 has to save it", async () => {
    const world = await loadLayers([ground, group("loft", [cover("    ....  ")], { properties: { class: "storey" } })]);
    assert.equal(world.surfaceNamed("loft").floor, 1);
  });

  it("takes water and indoors from tiles, layers and objects", async () => {
    const marks = things(object("water", "", [2, 0, 1, 1]), object("Indoor", "", [3, 0, 2, 1]));
    const world = await loadLayers([tiles("floor", ["~....."]), tiles("sea", [" .    "], { class: "water" }), marks]);
    assert.deepEqual(picture(world), ["~~~,,."]);
  });
});

describe("stairs", () => {
  const loft = (name: string, floor: number) =>
    level("storey", name, { floor }, cover("      ... "), things(object("", name, [7.5, 1.5])));

  it("lead to the lowest higher level with room at their top", async () => {
    const world = await loadLayers([
      ground,
      loft("attic", 2),
      loft("loft", 1),
      things(object("stairs", "steps", [2, 0, 4, 1], { up: "East" })),
    ]);
    assert.deepEqual([outcome(world, "loft"), outcome(world, "attic")], ["arrived", "partial"]);
    assert.deepEqual(world.warnings, []);
  });

  it("lead to the level that they name", async () => {
    const stairs = object("stairs", "steps", [1, 0, 6, 1], { up: "east", to: "attic" });
    const world = await loadLayers([ground, loft("attic", 2), loft("loft", 1), things(stairs)]);
    assert.deepEqual([outcome(world, "loft"), outcome(world, "attic")], ["partial", "arrived"]);
  });

  it("climb a cliff within one level", async () => {
    const relief = tiles(
      "relief",
      filled(10, 4).map(() => "0000033333"),
      { class: "height" },
    );
    const list = [object("place", "top", [8.5, 2.5]), object("ramp", "", [3, 0, 4, 1], { up: "east" })];
    assert.equal(outcome(await loadLayers([ground, relief, things(list[0])]), "top"), "partial");
    assert.equal(outcome(await loadLayers([ground, relief, things(...list)]), "top"), "arrived");
  });

  it("carry a deck over the ground, with a place on each and one on the ramp", async () => {
    const deck = level(
      "deck",
      "bridge",
      { height: "2.5" },
      cover("    ..    "),
      things(object("place", "over", [5, 1])),
    );
    const ramp = object("ramp", "ramp", [1, 0, 3, 2], { up: "east" });
    const world = await loadLayers([
      ground,
      deck,
      things(ramp, object("", "under", [5, 1]), object("", "halfway", [2.5, 1])),
    ]);
    const found = ["over", "under", "halfway"].map((name) => [
      world.places.get(name).y,
      world.places.get(name).floor,
      outcome(world, name),
    ]);
    assert.deepEqual(found, [
      [2.5, 0, "arrived"],
      [0, 0, "arrived"],
      [1.25, 0, "arrived"],
    ]);
  });

  it("go down through drawn dungeon floors", async () => {
    const floor = (number: number, ...list) =>
      level(
        "dungeon-floor",
        `cellar ${number}`,
        { floor: -number, dungeon: "cellar" },
        cover(".........."),
        things(...list),
      );
    const world = await loadLayers([
      ground,
      things(object("dungeon", "cellar", [1, 0, 4, 1], { down: "east" })),
      floor(1),
      floor(2, object("stairs", "", [5, 1, 4, 1], { up: "east" }), object("", "vault", [0.5, 0.5])),
    ]);
    const { floor: number, y, surface } = world.places.get("vault");
    assert.deepEqual(
      [number, y, world.terrain.surfaces[surface].dungeon, outcome(world, "vault")],
      [-2, -6, "cellar", "arrived"],
    );
  });

  it("go down into a generated dungeon", async () => {
    const world = await loadLayers([
      ground,
      things(object("dungeon", "crypt", [2, 0, 4, 2], { down: "east", seed: 5, floors: 3, size: 32 })),
    ]);
    assert.deepEqual([...world.places.keys()], ["crypt-1", "crypt-2", "crypt-3", "crypt-bottom"]);
    assert.deepEqual([world.places.get("crypt-bottom").y, outcome(world, "crypt-bottom")], [-9, "arrived"]);
  });
});

describe("things", () => {
  it("reads doors, seats and mount points", async () => {
    const world = await loadLayers([
      ground,
      things(
        object("door", "gate", [3, 0, 1, 2], { locked: "true", closeAfterMs: 500 }),
        object("Bed", "cot", [5, 0, 1, 2], { facing: "west" }),
        object("mount", "ferry", [8.5, 3.5], { mount: "boat", facing: "east" }),
      ),
    ]);
    const area = { x: 3, z: 0, width: 1, depth: 2 };
    assert.deepEqual(
      [...world.terrain.things.values()],
      [
        { kind: "door", id: "gate", x: 3.5, z: 1, surface: 0, area, open: false, locked: true, closeAfterMs: 500 },
        { kind: "bed", id: "cot", x: 5.5, z: 1, surface: 0, heading: Math.PI },
        { kind: "mount", id: "ferry", mount: "boat", x: 8.5, z: 3.5, surface: 0, heading: 0 },
      ],
    );
    assert.equal(picture(world)[0], "...+......");
    assert.equal(world.places.size, 0);
  });

  it("gives what Tiled leaves unsaved the defaults that the project file shows", async () => {
    const { propertyTypes } = JSON.parse(readFileSync("maps/footfall.tiled-project", "utf8"));
    const blueprintWith = async (defaultsOf) => {
      const place = (kind: string, at: number[], own = {}) => object(kind, kind, at, { ...defaultsOf(kind), ...own });
      const rows = [...filled(12, 2), ...filled(12, 10, " ")];
      const raised = (kind: string, own: object) =>
        level(kind, kind, { ...defaultsOf(kind), ...own }, tiles("boards", rows));
      const world = await loadLayers([
        tiles("floor", filled(12, 12)),
        raised("storey", { height: 3 }),
        raised("deck", {}),
        raised("dungeon-floor", { height: -3, dungeon: "other" }),
        things(
          ...[
            place("stairs", [0, 2, 1, 4]),
            place("ramp", [2, 2, 1, 4]),
            place("dungeon", [4, 3, 1, 4], { floors: 1 }),
          ],
          ...[
            place("door", [6, 8, 1, 1]),
            place("chair", [7.5, 8.5]),
            place("bed", [8.5, 8.5]),
            place("mount", [9.5, 8.5]),
          ],
        ),
      ]);
      return world.terrain.blueprint;
    };
    const shown = (kind: string) =>
      Object.fromEntries(
        propertyTypes.find(({ name }) => name === kind).members.map(({ name, value }) => [name, value]),
      );
    const unsaved = await blueprintWith(() => ({}));
    assert.deepEqual([unsaved.levels.length, unsaved.flights.length], [5, 3]);
    assert.deepEqual(unsaved, await blueprintWith(shown));
  });
});

describe("authoring mistakes", () => {
  const loft = level("storey", "loft", {}, cover("      ..# "));
  const mistakes: [string, object[], RegExp][] = [
    [
      "stairs to nowhere",
      [object("stairs", "s", [1, 2, 3, 1], { up: "east" })],
      /cell 2,2: the flight "s" leads nowhere/,
    ],
    [
      "stairs into a wall",
      [object("stairs", "s", [4, 0, 4, 1], { up: "east", to: "loft" })],
      /"loft" has no free cell at its top \(8,0\)/,
    ],
    ["steep stairs", [object("stairs", "s", [4, 0, 2, 1], { up: "east" })], /too steep.*3.00 m in 2 m.*takes 3 cells/],
    ["an unknown level", [object("stairs", "s", [2, 0, 4, 1], { up: "east", to: "atic" })], /cannot lead to "atic"/],
    ["a chair in a wall", [object("chair", "c", [0.5, 3.5])], /cell 0,3: the chair "c" is in a wall/],
    ["a door in a wall", [object("door", "d", [0, 3, 1, 1])], /the door "d" is in a wall/],
    [
      "a door over another",
      [object("door", "a", [1, 1, 2, 1]), object("door", "b", [2, 1, 2, 1])],
      /"b" overlaps another/,
    ],
    ["a door far outside", [object("door", "d", [1e16, 1, 4, 1])], /"d" is off the edge/],
    ["a boat on land", [object("mount", "b", [1.5, 1.5], { mount: "boat" })], /the mount "b" is on land/],
    ["a horse indoors", [object("mount", "h", [6.5, 0.5])], /the mount "h" is indoors/],
    [
      "a duplicate id",
      [object("chair", "c", [1.5, 1.5]), object("bed", "c", [2.5, 1.5])],
      /cell 2,1.*duplicate id.*"bed-2"/,
    ],
    ["a duplicate place", [object("", "p", [1, 1]), object("place", "p", [2, 1])], /cell 2,1.*duplicate id/],
    ["an endless name", [object("chair", "c".repeat(500), [1.5, 1.5])], /over 64 characters/],
    ["a wrong direction", [object("chair", "c", [1.5, 1.5], { facing: "left" })], /facing = "left"/],
    ["a wrong number", [object("door", "d", [1, 1, 1, 1], { closeAfterMs: "soon" })], /closeAfterMs = "soon"/],
    ["an entrance to nothing", [object("dungeon", "d", [1, 1, 3, 1])], /the dungeon "d" leads nowhere/],
    ["a spawn in a wall", [object("", "spawn", [0.5, 3.5])], /in a wall; characters start at the nearest free spot/],
  ];
  for (const [mistake, list, message] of mistakes) {
    it(`names the layer and cell of ${mistake}`, async () => {
      const { warnings } = await loadLayers([ground, loft, things(...list)]);
      assert.equal(warnings.length, 1, warnings.join("\n"));
      assert.match(warnings[0], /^Layer "things", cell \d+,\d+: /);
      assert.match(warnings[0], message);
    });
  }

  it("makes another game's door, whatever it leads to there, a door that opens", async () => {
    const warp = object("Door", "warp", [3, 0, 1, 2], { target: "cave.tmx", x: 3, open: "sesame" });
    const world = await loadLayers([tiles("floor", filled(8, 2)), things(warp)]);
    const cross = () => world.route({ x: 1, z: 1 }, { x: 7, z: 1 });
    assert.equal(cross().reason, "door");
    world.setDoor("warp", { open: true });
    assert.equal(cross().outcome, "arrived");
  });

  it("leaves another game's map as it is, whatever its classes are called", async () => {
    const foreign = [
      object("stairs", "", [2, 1, 2, 1], { target: "cellar.tmx", up: true }),
      object("dungeon", "Cave", [4.5, 1.5], { floors: "many" }),
      object("door", "zone", [-5, -5, 400, 400]),
      object("chair", "", [-1e12, 3]),
      object("spawn", "bats", [1e9, 1e9, 5, 5], { count: 4 }),
    ];
    const world = await loadLayers([
      ground,
      things(...foreign),
      level("deck", "cards", {}, things(object("chair", "", [1, 1]))),
    ]);
    assert.deepEqual(picture(world), picture(await loadLayers([ground])));
    assert.equal(world.objects.length, 6);
    assert.equal(
      world.route(
        world.spawnSpot(() => 0.5),
        { x: 9.5, z: 0.5 },
      ).outcome,
      "arrived",
    );
  });
});
