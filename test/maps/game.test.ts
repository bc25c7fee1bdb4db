import assert from "node:assert/strict";
import { dirname } from "node:path";
import { loadWorld, loadWorlds } from "../../src/maps/load-world.ts";
import { World } from "../../src/maps/world.ts";
import {
  filled,
  group,
  IMAGE,
  loadLayers,
  object,
  objects,
  TILESET,
  tiledMap,
  tiles,
  writeFiles,
} from "../support/tiled-fixtures.ts";

const FLOOR = tiles("floor", ["...#", "...."]);
const mapWith = (...list) => tiledMap([FLOOR, objects("things", list)]);
const folderOf = (files) => dirname(writeFiles({ "sheet.png": IMAGE, ...files }));
const namesIn = async (files, options?) => (await loadWorlds(folderOf(files), options)).map((world) => world.name);

describe("a folder of maps", () => {
  it("holds its maps and worlds, and nothing else that Tiled or npm keeps there", async () => {
    const names = await namesIn({
      "b.json": mapWith(),
      "a.v2.tmj": mapWith(),
      "grid.map": "height 1\nwidth 2\nmap\n..",
      "land.world": { maps: [{ fileName: "piece.tmj" }] },
      "piece.tmj": mapWith(),
      "tiles.json": TILESET,
      "package.json": { name: "game" },
      "page.js.map": { version: 3 },
      "old/c.tmj": mapWith(),
    });
    assert.deepEqual(names, ["a.v2", "b", "grid", "land"]);
  });

  it("starts in the map with a spawn, else in the one named world or main", async () => {
    const files = { "a.tmj": mapWith(), "main.tmj": mapWith() };
    assert.deepEqual(await namesIn(files), ["main", "a"]);
    assert.deepEqual(await namesIn({ ...files, "z.tmj": mapWith(object("spawn", "", [1, 1])) }), ["z", "a", "main"]);
  });

  it("is refused when it has no map, a damaged one, or two of one name", async () => {
    await assert.rejects(namesIn({}), /holds no map/);
    await assert.rejects(
      namesIn({ "a.json": JSON.stringify(mapWith()).slice(0, -1) }),
      /a\.json: it is not valid JSON/,
    );
    await assert.rejects(
      namesIn({ "a.tmj": mapWith(), "a.json": mapWith() }),
      /"a.json" and "a.tmj" are both the map "a"/,
    );
  });

  it("needs a blocked layer in only one of its maps", async () => {
    const files = { "a.tmj": mapWith(), "b.tmj": tiledMap([FLOOR, tiles("trees", [".   ", "    "])]) };
    assert.deepEqual(await namesIn(files, { blockedLayer: "trees" }), ["a", "b"]);
    await assert.rejects(namesIn(files, { blockedLayer: "tres" }), /no layer named "tres"/);
  });
});

describe("portals", () => {
  it("name a place, and a map by its name or its file", async () => {
    const { portals } = await loadLayers([
      FLOOR,
      objects("things", [
        object("portal", "here", [0, 0, 1, 2], { place: "a" }),
        object("Portal", "", [1, 0, 1, 1], { place: "b", map: "..\\maps\\cave.tmx" }),
      ]),
    ]);
    assert.deepEqual(portals, [
      { name: "here", surface: 0, area: { x: 0, z: 0, width: 1, depth: 2 }, map: undefined, place: "a" },
      { name: "portal-2", surface: 0, area: { x: 1, z: 0, width: 1, depth: 1 }, map: "cave", place: "b" },
    ]);
  });

  it("are left out, with a warning, when they cannot work", async () => {
    const { portals, warnings, spawn } = await loadLayers([
      FLOOR,
      objects("things", [
        object("portal", "point", [1, 1], { place: "a" }),
        object("portal", "to spawn", [0, 0, 1, 1]),
        object("portal", "walled", [3, 0, 1, 1], { place: "a" }),
      ]),
    ]);
    assert.deepEqual([portals, spawn], [[], undefined]);
    assert.match(warnings.join("\n"), /must be a rectangle.*\n.*give it `place`.*\n.*is in a wall/);
  });

  it("lead both ways in the example, and arrive where one can walk to the way back", async () => {
    const worlds = await loadWorlds("maps/portals");
    assert.deepEqual(
      worlds.map(({ name, warnings }) => [name, warnings]),
      [
        ["yard", []],
        ["cave", []],
      ],
    );
    for (const [from, to] of [worlds, worlds.toReversed()]) {
      assert.equal(from.portals[0].map, to.name);
      const { x, z } = to.portals[0].area;
      assert.equal(to.route(to.places.get(from.portals[0].place), { x: x + 0.5, z: z + 0.5 }).outcome, "arrived");
    }
  });
});

describe("a world's fingerprint", () => {
  const fingerprintOf = async (layers, image = IMAGE, options = {}) =>
    (await loadWorld(writeFiles({ "map.tmj": tiledMap(layers), "sheet.png": image }), options)).fingerprint;

  it("is the same in another folder, and after edits", async () => {
    const world = await loadLayers([FLOOR]);
    world.setBlocked({ x: 0, z: 0 }, true);
    assert.match(world.fingerprint, /^[\da-f]{16}$/);
    assert.equal(world.fingerprint, await fingerprintOf([FLOOR]));
  });

  it("changes with a tile, a height, a thing, a sprite, an image or an option", async () => {
    const hill = (top) => tiles("relief", [`${top}000`, "0000"], { class: "height" });
    const sprite = (x) => objects("props", [{ gid: 1, x, y: 16 }]);
    const { blueprint } = (await loadLayers([FLOOR])).terrain;
    const all = [
      await fingerprintOf([FLOOR]),
      await fingerprintOf([tiles("floor", ["F..#", "...."])]),
      await fingerprintOf([FLOOR, hill(1)]),
      await fingerprintOf([FLOOR, hill(2)]),
      await fingerprintOf([FLOOR, objects("things", [object("chair", "c", [1, 1])])]),
      await fingerprintOf([FLOOR, sprite(0)]),
      await fingerprintOf([FLOOR, sprite(1)]),
      await fingerprintOf([FLOOR], Buffer.concat([IMAGE, IMAGE])),
      await fingerprintOf([FLOOR], IMAGE, { isBlocked: ({ x }) => x === 0 || undefined }),
      new World({ blueprint }).fingerprint,
    ];
    assert.equal(new Set(all).size, all.length);
  });
});

describe("surface names", () => {
  it("differ even when a level, a flight and a generated floor are named alike", async () => {
    const storey = (name) =>
      group(name, [tiles("boards", [...filled(12, 2), ...filled(12, 10, " ")])], { class: "storey" });
    const { terrain } = await loadLayers([
      tiles("floor", filled(12, 12)),
      storey("loft"),
      storey("pit-1"),
      objects("things", [
        object("stairs", "loft", [0, 2, 1, 4]),
        object("dungeon", "pit", [4, 3, 1, 4], { floors: 1 }),
      ]),
    ]);
    assert.deepEqual(
      terrain.surfaces.map(({ name }) => name),
      ["ground", "loft", "pit-1", "pit-1~2", "loft~2", "pit"],
    );
  });
});
