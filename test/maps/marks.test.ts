import assert from "node:assert/strict";
import { loadWorld, readMap } from "../../src/maps/load-world.ts";
import {
  filled,
  gidOf,
  group,
  loadLayers,
  object,
  objects,
  picture,
  props,
  TILESET,
  tiles,
  writeMap,
} from "../support/tiled-fixtures.ts";

const floor = tiles("floor", ["..."]);
const middle = (name: string, rest = {}) => tiles(name, [" . "], rest);

describe("collision marks", () => {
  const marks = {
    "a layer named for collision, even hidden": middle("House-COLLISIONS", { visible: false }),
    "a layer named for colliding": middle("Colliders"),
    "a solid layer": middle("walls", { properties: { Solid: true } }),
    "a layer whose property is text": middle("walls", { properties: { collides: "True" } }),
    "a group's property": group("outer", [group("inner", [middle("walls")])], { properties: { solid: true } }),
    "a group's name": group("Collision", [middle("walls")]),
    "a tile's property": tiles("props", [" # "]),
    "a tile's collision shape": tiles("props", [" o "]),
  };
  for (const [mark, layer] of Object.entries(marks)) {
    it(`blocks by ${mark}`, async () => assert.deepEqual(picture(await loadLayers([floor, layer])), [".#."]));
  }

  it("knows each name for a solid tile, and that false is not true", async () => {
    const marked = [{ GE_collide: true }, { solid: "true" }, { collides: "false" }, { ge_collide_left: true }];
    const tilesets = [{ ...TILESET, tiles: marked.map((values, id) => ({ id, properties: props(values) })) }];
    assert.deepEqual(
      picture(await loadWorld(writeMap([tiles("floor", ["...."], { data: [1, 2, 3, 4] })], { tilesets }))),
      ["##.."],
    );
  });

  it("lets a layer opt out of its group's property, and warns when nothing is blocked", async () => {
    const world = await loadLayers([
      floor,
      group("g", [middle("rug", { properties: { solid: false } })], { properties: { solid: true } }),
    ]);
    assert.deepEqual(picture(world), ["..."]);
    assert.match(world.warnings.join(), /no collision marks/);
  });

  it("blocks the layers it is told to, and refuses a name that the map lacks", async () => {
    const layers = [floor, middle("Trees"), objects("Rocks", [object("", "", [0, 0, 1, 1])])];
    assert.deepEqual(picture(await loadLayers(layers, { blockedLayer: ["trees", "ROCKS"] })), ["##."]);
    await assert.rejects(loadLayers(layers, { blockedLayer: "Tres" }), /no layer named "Tres".*"Trees"/);
  });

  it("frees walls and water under a walkable layer, whatever the order", async () => {
    const layers = [tiles("jetty", [". . "], { properties: { walkable: true } }), tiles("floor", ["##~~"])];
    assert.deepEqual(picture(await loadLayers(layers)), [".#.~"]);
  });

  it("gives game code the last word on each tile", async () => {
    const layers = [tiles("floor", ["#o.."]), tiles("path", ["   ."], { properties: { walkable: true } })];
    const isBlocked = ({ layer, properties }) => (layer === "path" ? true : properties.collides ? false : undefined);
    assert.deepEqual(picture(await loadLayers(layers, { isBlocked })), [".#.#"]);
  });

  it("counts each blocked cell once, and nothing but collision marks", async () => {
    const layers = [
      tiles("floor", ["##~..."]),
      tiles("collision", [" .  . "]),
      objects("things", [object("door", "gate", [3, 0, 1, 1])]),
    ];
    assert.equal((await readMap(writeMap(layers))).blocked, 3);
  });
});

describe("shapes in a collision layer", () => {
  const corners = (...pairs: number[][]) => pairs.map(([x, y]) => ({ x, y }));
  const shapes: [string, object, string[]][] = [
    ["a rectangle on the grid", { x: 16, y: 16, width: 32, height: 16 }, ["....", ".##.", "....", "...."]],
    ["a rectangle a pixel over", { x: 15, y: 16, width: 2, height: 17 }, ["....", "##..", "##..", "...."]],
    ["a rectangle partly outside", { x: -1e9, y: 48, width: 2e9, height: 99 }, ["....", "....", "....", "####"]],
    ["a turned rectangle", { x: 32, y: 0, width: 48, height: 16, rotation: 90 }, [".#..", ".#..", ".#..", "...."]],
    ["an ellipse", { x: -64, y: -64, width: 128, height: 128, ellipse: true }, ["####", "####", "####", "###."]],
    ["a capsule", { x: -160, y: -64, width: 224, height: 128, capsule: true }, ["####", "####", "####", "###."]],
    [
      "a triangle through cell corners",
      { x: 0, y: 0, polygon: corners([0, 0], [48, 48], [0, 48]) },
      ["#...", "##..", "###.", "...."],
    ],
    [
      "a tile, which stands on its position",
      { x: 16, y: 32, gid: gidOf("."), width: 32, height: 16 },
      ["....", ".##.", "....", "...."],
    ],
    ["a line, which has no area", { x: 8, y: 8, polyline: corners([0, 0], [40, 0], [40, 40]) }, filled(4, 4)],
    ["a rectangle with no depth", { x: 8, y: 8, width: 40, height: 0 }, filled(4, 4)],
  ];
  for (const [name, shape, expected] of shapes) {
    it(`blocks what is under ${name}`, async () => {
      assert.deepEqual(
        picture(await loadLayers([tiles("floor", filled(4, 4)), objects("Collisions", [{ ...shape }])])),
        expected,
      );
    });
  }

  it("places a tile by its tileset's alignment", async () => {
    const layers = [floor, objects("collision", [{ x: 24, y: 8, gid: gidOf(".") }])];
    const world = await loadWorld(writeMap(layers, { tilesets: [{ ...TILESET, objectalignment: "center" }] }));
    assert.deepEqual(picture(world), [".#."]);
  });
});
