import assert from "node:assert/strict";
import { truncateSync } from "node:fs";
import { zstdCompressSync } from "node:zlib";
import { LIMITS } from "../../src/maps/limits.ts";
import { loadWorld } from "../../src/maps/load-world.ts";
import {
  filled,
  group,
  loadLayers,
  object,
  objects,
  props,
  TILESET,
  tiledMap,
  tiles,
  writeFiles,
  writeMap,
} from "../support/tiled-fixtures.ts";

const FLOOR = tiles("floor", filled(4, 4));
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const nested = (depth) => times(depth, () => {}).reduce((inner) => ({ inner }), 1);
const tmx = (body, doctype = "") =>
  writeFiles({
    "a.tmx": `${doctype}<map orientation="orthogonal" width="1" height="1" tilewidth="1" tileheight="1">${body}</map>`,
  });
const packed = (side, gids) => ({
  ...FLOOR,
  width: side,
  height: side,
  encoding: "base64",
  compression: "zstd",
  data: zstdCompressSync(gids).toString("base64"),
});
const withPieces = (count, piece) =>
  writeFiles({
    "a.world": {
      maps: times(count, (index) => ({ fileName: "piece.tmj", x: 64 * (index % 64), y: 64 * Math.floor(index / 64) })),
    },
    "piece.tmj": piece,
  });

/** The file grows without taking any space. */
function inflated(path, bytes) {
  truncateSync(path, bytes);
  return path;
}

const entities = times(9, (level) => `<!ENTITY e${level + 1} "${`&e${level};`.repeat(10)}">`).join("");

const TOO_MUCH = {
  "a huge file": [() => inflated(writeMap([FLOOR]), LIMITS.fileBytes + 1), /it has \d+ bytes; the limit is/],
  "millions of lists": [
    () => writeFiles({ "a.tmj": "[".repeat(LIMITS.fileElements + 1) }),
    /objects and lists in one file/,
  ],
  "millions of faults": [
    () => writeMap([FLOOR, objects("things", [{ polygon: Array(2 ** 21).fill(0) }])]),
    /polygon: expected a list of objects/,
  ],
  "millions of tags": [() => tmx("<a/>".repeat(LIMITS.fileElements)), /tags in one file/],
  "tags within tags": [() => tmx(`${"<group>".repeat(5000)}${"</group>".repeat(5000)}`), /nested/],
  "chunks within chunks": [
    () => tmx(`<layer><data>${"<chunk>".repeat(20_000)}${"</chunk>".repeat(20_000)}</data></layer>`),
    /<chunk> holds something other than tiles/,
  ],
  "an entity used over and over": [
    () => tmx(`<group name="${"&e;".repeat(100_000)}"/>`, `<!DOCTYPE map [<!ENTITY e "${"x".repeat(5000)}">]>`),
    /limit/,
  ],
  "a property within properties": [
    () => writeMap([FLOOR], { properties: props({ deep: nested(LIMITS.nesting + 1) }) }),
    /nested more than 32 deep/,
  ],
  "too many properties": [
    () => writeMap([FLOOR], { properties: times(LIMITS.properties + 1, (index) => ({ name: `p${index}` })) }),
    /the limit is 1024 properties/,
  ],
  "too many layers": [() => writeMap([FLOOR, ...times(LIMITS.layers, () => group("g", []))]), /more than 4096 layers/],
  "too many tilesets": [
    () => writeMap([FLOOR], { tilesets: times(LIMITS.tilesets + 1, () => ({ firstgid: 1, source: "a.tsj" })) }),
    /more than 4096 tilesets/,
  ],
  "too many pieces": [() => withPieces(LIMITS.pieces + 1, tiledMap([FLOOR])), /more than 4096 pieces/],
  "a piece that lies too far out": [
    () => writeFiles({ "a.world": { maps: [{ fileName: "b.tmj", x: 2 ** 60 }] }, "b.tmj": tiledMap([FLOOR]) }),
    /from the origin; the limit/,
  ],
  "an endless name for a layer": [
    () => writeMap([{ ...FLOOR, name: "x".repeat(LIMITS.textLength + 1) }]),
    /name: the limit is 1024 characters/,
  ],
  "an endless class for an object": [
    () => writeMap([FLOOR, objects("things", [object("x".repeat(LIMITS.textLength + 1), "", [1, 1])])]),
    /layer "things".*the limit is 1024 characters/,
  ],
  "a large template used over and over": [
    () =>
      writeFiles({
        "a.tmj": tiledMap([
          FLOOR,
          objects(
            "things",
            times(10_000, () => ({ template: "a.tj" })),
          ),
        ]),
        "a.tj": { object: { polygon: times(20_000, (x) => ({ x, y: 0 })) } },
      }),
    /layer "things": the map has more than \d+ objects, points/,
  ],
  "a large tileset listed over and over": [
    () =>
      writeFiles({
        "a.tmj": tiledMap([FLOOR], { tilesets: times(4000, () => ({ firstgid: 1, source: "a.tsj" })) }),
        "a.tsj": { ...TILESET, tiles: times(2000, (id) => ({ id })) },
      }),
    /tiles and frames in its tilesets/,
  ],
  "layers that unpack to gigabytes": [
    () => writeMap([FLOOR, ...Array(100).fill(packed(4096, Buffer.alloc(4 * LIMITS.cells)))]),
    /more than \d+ cells in its tile layers/,
  ],
  "portals over the whole map, over and over": [
    () =>
      writeMap(
        [
          FLOOR,
          objects(
            "ways",
            times(100, () => object("portal", "", [0, 0, 2048, 2048])),
          ),
        ],
        { width: 2048, height: 2048 },
      ),
    /cells under its portals/,
  ],
  "a pattern that never stops matching": [
    () => writeFiles({ "a.world": { patterns: [{ regexp: "^(a+)+(a+)+$" }] }, [`${"a".repeat(60)}.tmj`]: "" }),
    /its pattern .* cannot be used \(.*timed out/,
  ],
};

describe("a map that asks for too much", () => {
  for (const [excess, [write, message]] of Object.entries(TOO_MUCH)) {
    it(`is refused for ${excess}`, () => assert.rejects(loadWorld(write()), { name: "MapError", message }));
  }

  it("does not have entities within entities expanded", async () => {
    const doctype = `<!DOCTYPE map [<!ENTITY e0 "laugh">${entities}]>`;
    const world = await loadWorld(tmx('<properties><property name="joke" value="&e9;"/></properties>', doctype));
    assert.ok(world.properties.joke.length < 100);
  });

  it("loads without the names that are too long or hold control characters, and says so", async () => {
    const [long, control] = ["x".repeat(LIMITS.nameLength + 1), "a\0b"];
    const list = [
      object("chair", long, [1, 1]),
      object("door", control, [2, 2, 1, 1]),
      object("place", long, [1, 1]),
      object("place", control, [1, 1]),
    ];
    const world = await loadLayers([FLOOR, objects("things", list)]);
    assert.deepEqual([[...world.terrain.things.keys()], [...world.places.keys()]], [["chair-1", "door-2"], []]);
    assert.equal(world.warnings.filter((warning) => /over 64 characters|a control character/.test(warning)).length, 4);
  });

  it("is refused in one short line, whatever it holds", async () => {
    const noise = "(\n\x1b[2J".repeat(5000);
    const paths = [
      writeFiles({ "a.world": { patterns: [{ regexp: noise }] } }),
      writeMap([FLOOR], { tilesets: [{ firstgid: 1, source: noise }] }),
      tmx(`<a${noise}/>`),
    ];
    for (const path of paths) await assert.rejects(loadWorld(path), { name: "MapError", message: /^\P{C}{1,1000}$/u });
  });

  it("keeps every number finite, however far out an object is", async () => {
    const far = { gid: 1, x: Number.MAX_VALUE, y: 0, width: Number.MAX_VALUE, height: 1, rotation: Number.MAX_VALUE };
    const { shape } = (await loadLayers([FLOOR, objects("props", [far])])).objects[0];
    assert.ok([shape.x, shape.z, shape.width, shape.depth].every(Number.isFinite));
  });
});
