import assert from "node:assert/strict";
import { basename } from "node:path";
import { loadWorld } from "../../src/maps/load-world.ts";
import { indexOf } from "../../src/world/cells.ts";
import {
  filled,
  gidOf,
  group,
  IMAGE,
  loadLayers,
  object,
  objects,
  picture,
  props,
  TILESET,
  tiledMap,
  tiles,
  writeFiles,
  writeMap,
} from "../support/tiled-fixtures.ts";

const layer = (name: string, rest = {}) => tiles(name, [". "], rest);

describe("scenery", () => {
  it("gives each drawn layer its role and level, and leaves out markers", async () => {
    const world = await loadLayers([
      tiles("clover", [".."]),
      ...["house-collisions", "Fringe", "Over1", "treeTop"].map((name) => layer(name)),
      ...[
        layer("Collisions"),
        layer("collision layer 2"),
        layer("secret", { visible: false }),
        layer("relief", { class: "height" }),
      ],
      group("above", [layer("birds", { opacity: 0.5, offsetx: 1 })], { opacity: 0.5, offsetx: 2 }),
      group("top floor", [layer("boards"), layer("posts", { class: "sorted" }), layer("thatch", { class: "roof" })], {
        class: "storey",
      }),
    ]);
    const { layers } = world.scenery;
    const roles = ["0 below", "0 below", "0 sorted", "0 above", "0 above", "0 above", "1 below", "1 sorted", "1 roof"];
    assert.deepEqual(
      layers.map(({ surface, role }) => `${surface} ${role}`),
      roles,
    );
    assert.deepEqual([layers[5].opacity, layers[5].offsetX], [0.25, 3]);
  });

  it("cuts tiles at region borders, negative ones too, and keeps their flips", async () => {
    const flipped = 0x8000_0001;
    const chunks = [
      { x: -2, y: -1, width: 4, height: 2, data: [0, 1, 2, 3, 0, 0, flipped, 0] },
      { x: 3, y: 1, width: 1, height: 1, data: [4] },
    ];
    const world = await loadWorld(writeMap([layer("floor", { chunks })], { infinite: true }));
    const patches = (x: number, z: number) => world.sceneryRegion(x, z).patches;
    assert.deepEqual(patches(-1, -1), [{ layer: 0, x: -1, z: -1, width: 1, depth: 1, gids: Uint32Array.of(1) }]);
    assert.deepEqual(patches(0, -1), [{ layer: 0, x: 0, z: -1, width: 2, depth: 1, gids: Uint32Array.of(2, 3) }]);
    assert.deepEqual(patches(0, 0), [
      { layer: 0, x: 0, z: 0, width: 4, depth: 2, gids: Uint32Array.of(flipped, 0, 0, 0, 0, 0, 0, 4) },
    ]);
    assert.deepEqual(patches(-1, 0), []);
  });

  it("publishes the pictures of decorations, and nothing of the game's objects", async () => {
    const tile = { gid: 1, x: 16, y: 32, width: 16, height: 32 };
    const list = [
      { ...tile, name: "secret oak", rotation: 90 },
      { ...tile, type: "secret" },
      { ...tile, properties: props({ secret: 1 }) },
      { ...tile, visible: false },
    ];
    const world = await loadLayers([tiles("secret floor", filled(4, 4)), objects("props", list)]);
    const region = world.sceneryRegion(0, 0);
    const rounded = region.sprites.map((sprite) => ({ ...sprite, width: Math.fround(sprite.width) }));
    assert.deepEqual(rounded, [{ layer: 1, gid: 1, x: 1, z: 2, width: 1, depth: 2, rotation: Math.PI / 2 }]);
    assert.doesNotMatch(JSON.stringify([world.scenery, region]), /secret|collides|sheet/);
  });

  it("offers only images that exist and are images", async () => {
    const images = ["tree.PNG", "gone.png", "passwords.txt", "tree.PNG"];
    const collection = {
      firstgid: 30,
      name: "props",
      tilewidth: 8,
      tileheight: 8,
      tiles: images.map((image, id) => ({ id: id * 2, image, imagewidth: 8, imageheight: 9 })),
    };
    const map = tiledMap([layer("floor")], { tilesets: [TILESET, collection] });
    const world = await loadWorld(writeFiles({ "a.tmj": map, "tree.PNG": IMAGE, "passwords.txt": "" }));
    const source = { image: 0, x: 0, y: 0, width: 8, height: 9 };
    const [sheet, singles] = world.scenery.tilesets;
    assert.deepEqual(
      world.images.map((path) => basename(path)),
      ["tree.PNG"],
    );
    assert.deepEqual([sheet.image, sheet.tiles], [undefined, [{ id: 2, animation: [{ tile: 2, durationMs: 100 }] }]]);
    assert.deepEqual(
      [singles.tileCount, singles.tiles],
      [
        7,
        [
          { id: 0, source },
          { id: 6, source },
        ],
      ],
    );
    assert.match(world.warnings.join("\n"), /"sheet.png" is missing\.\n.*"gone.png" is missing, and 1 more/);
  });

  it("draws a generated floor with the map's dungeon tiles", async () => {
    const entrance = object("dungeon", "pit", [30, 30, 1, 4], { floors: 1 });
    const world = await loadLayers([tiles("floor", filled(60, 60)), objects("things", [entrance])]);
    const level = world.surfaceNamed("pit-1");
    const patch = world
      .sceneryRegion(0, 0)
      .patches.find(({ layer }) => world.scenery.layers[layer].surface === level.id);
    const rows = picture(world, level.id);
    for (const [z, row] of rows.entries()) {
      for (const [x, cell] of [...row].entries()) {
        const expected = cell !== "#" ? "F" : /[,+=]/.test(rows[z + 1]?.[x] ?? "") ? "V" : "W";
        if (cell !== " ") assert.equal(patch.gids[indexOf(patch, level.x + x, level.z + z)], gidOf(expected));
      }
    }
  });
});
