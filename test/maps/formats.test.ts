import assert from "node:assert/strict";
import { dirname } from "node:path";
import { deflateSync, gzipSync, zstdCompressSync } from "node:zlib";
import { loadWorld } from "../../src/maps/load-world.ts";
import { MapError } from "../../src/maps/map-error.ts";
import {
  gidOf,
  group,
  IMAGE,
  objects,
  picture,
  TILESET,
  tiledMap,
  tiles,
  writeFiles,
  writeMap,
} from "../support/tiled-fixtures.ts";

const ROWS = [".#.", "..#"];
const FLIPPED = 0xe000_0000;
const GIDS = [1, 2, 1, 1, 1, 2 + FLIPPED];
const BYTES = Buffer.from(Uint32Array.from(GIDS).buffer);
const PACKED = { "": BYTES, zlib: deflateSync(BYTES), gzip: gzipSync(BYTES), zstd: zstdCompressSync(BYTES) };
const CSV = `<data encoding="csv">\n${GIDS.slice(0, 3)},\n${GIDS.slice(3)}\n</data>`;

const tsx = (attributes = "") => `<tileset ${attributes} name="sheet" tilewidth="16" tileheight="16">
  <image source="sheet.png" width="32" height="32"/>
  <tile id="1"><properties><property name="collides" type="bool" value="true"/></properties></tile>
</tileset>`;

const tmx = (
  body: string,
  { tileset = tsx('firstgid="1"'), infinite = 0 } = {},
) => `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE map SYSTEM "map.dtd">
<map orientation="orthogonal" width="3" height="2" tilewidth="16" tileheight="16" infinite="${infinite}">
  ${tileset}
  ${body}
</map>`;

const layer = (data: string) => `<layer name="floor" width="3" height="2">${data}</layer>`;
const load = (files) => loadWorld(writeFiles(files));

const refuses = (path: string, message: RegExp) =>
  assert.rejects(loadWorld(path), (error: Error) => {
    assert.ok(error instanceof MapError, error.stack);
    assert.ok(error.message.startsWith(path), error.message);
    assert.match(error.message, message);
    return true;
  });

describe("the ways Tiled saves a map", () => {
  it("reads CSV and XML tiles", async () => {
    const elements = `<data>${GIDS.map((gid) => `<tile gid="${gid}"/>`).join("\n")}</data>`;
    for (const data of [CSV, elements]) assert.deepEqual(picture(await load({ "a.tmx": tmx(layer(data)) })), ROWS);
  });

  for (const [compression, bytes] of Object.entries(PACKED)) {
    it(`reads ${compression || "plain"} base64 in XML and in JSON`, async () => {
      const data = bytes.toString("base64");
      const xml = tmx(layer(`<data encoding="base64" compression="${compression}">\n  ${data}\n</data>`));
      const json = tiledMap([tiles("floor", ROWS, { encoding: "base64", compression, data })]);
      assert.deepEqual(picture(await load({ "a.tmx": xml })), ROWS);
      assert.deepEqual(picture(await load({ "a.json": json })), ROWS);
    });
  }

  it("reads the JSON of Tiled 1.1, whose properties are records", async () => {
    const tileset = { ...TILESET, tiles: { 0: { type: "grass" } }, tileproperties: { 1: { collides: "true" } } };
    const world = await load({
      "a.json": tiledMap([tiles("floor", ROWS)], { tilesets: [tileset], properties: { music: "calm" } }),
    });
    assert.deepEqual(picture(world), ROWS);
    assert.deepEqual(world.properties, { music: "calm" });
  });

  it("follows external tilesets in either format, from a file saved on Windows", async () => {
    for (const [name, content] of [
      ["é b.tsx", `\ufeff${tsx()}`],
      ["é b.tsj", `\ufeff${JSON.stringify(TILESET)}`],
    ]) {
      const map = tmx(layer(CSV), { tileset: `<tileset firstgid="1" source="..\\my art\\${name}"/>` });
      const path = writeFiles({
        "maps/A.TMX": `\ufeff${map.replaceAll("\n", "\r\n")}`,
        [`my art/${name}`]: content,
        "my art/sheet.png": IMAGE,
      });
      const world = await loadWorld(path);
      assert.deepEqual(picture(world), ROWS);
      assert.deepEqual(world.images, [`${dirname(dirname(path))}/my art/sheet.png`]);
    }
  });

  it("keeps an infinite map's negative coordinates, with nothing where it has no tile", async () => {
    const chunks =
      '<chunk x="-4" y="-2" width="2" height="2">0,1,0,2</chunk><chunk x="-2" y="0" width="2" height="2">1,1,0,0</chunk>';
    const body = layer(`<data encoding="csv">${chunks}</data>`) + layer('<data encoding="csv"/>');
    const world = await load({ "a.tmx": tmx(body, { infinite: 1 }) });
    assert.deepEqual(picture(world), [".  ", "#  ", " .."]);
    assert.equal(world.route({ x: -1.5, z: 0.5 }, { x: -0.5, z: 0.5 }).outcome, "arrived");
  });

  it("hands over every object with typed properties", async () => {
    const world = await load({
      "a.tmx": tmx(`${layer(CSV)}<group name="story"><objectgroup name="cast">
        <object id="7" name="Tom &amp; Zo&#233;" class="npc" x="8" y="24"><properties>
          <property name="level" type="int" value="3"/><property name="code" value="007"/>
          <property name="says">Hello,\nyou.</property>
          <property name="bag" type="class"><properties><property name="full" type="bool" value="false"/></properties></property>
        </properties><point/></object></objectgroup></group>`),
    });
    const [{ properties, shape, ...rest }] = world.objects;
    assert.deepEqual(rest, {
      id: 7,
      name: "Tom & Zoé",
      class: "npc",
      visible: true,
      gid: undefined,
      layer: "cast",
      surface: 0,
    });
    assert.deepEqual(properties, {
      level: 3,
      code: "007",
      says: "Hello,\nyou.",
      bag: { full: false },
    });
    assert.deepEqual(shape.points, [{ x: 0.5, z: 1.5 }]);
  });

  it("fills in objects from templates, and renumbers their tiles", async () => {
    const instance = { template: "kit/chest.tx", x: 0, y: 32, properties: [{ name: "gold", value: 9 }] };
    const world = await load({
      "a.tmj": tiledMap([tiles("floor", ROWS), objects("loot", [instance])], {
        tilesets: [TILESET, { firstgid: 50, source: "b.tsx" }],
      }),
      "b.tsx": tsx(),
      "kit/chest.tx": `<template><tileset firstgid="1" source="../b.tsx"/><object name="chest" type="loot" gid="3" width="32" height="16">
        <properties><property name="gold" type="int" value="1"/><property name="key" value="iron"/></properties></object></template>`,
    });
    const [{ name, class: className, gid, properties, shape }] = world.objects;
    assert.deepEqual([name, className, gid, properties], ["chest", "loot", 52, { gold: 9, key: "iron" }]);
    assert.deepEqual([shape.x, shape.z, shape.width, shape.depth], [0, 1, 2, 1]);
  });

  it("only warns of a missing template, unless the object is a wall", async () => {
    const withLayer = (name: string) => writeMap([tiles("floor", ROWS), objects(name, [{ template: "gone.tx" }])]);
    assert.match((await loadWorld(withLayer("props"))).warnings.join(), /Layer "props".*template "gone.tx"/);
    await refuses(withLayer("collisions"), /layer "collisions".*template "gone.tx"/);
  });
});

describe("a Moving AI map", () => {
  const grid = (rows: string) =>
    writeFiles({ "a.map": `\ufefftype octile\r\nheight 2\r\nwidth 4\r\nmap\r\n${rows}\r\n` });

  it("is flat ground, free at dots, G and S, with no scenery", async () => {
    const world = await loadWorld(grid(".GS@\r\nTWO."));
    assert.deepEqual(picture(world), ["...#", "###."]);
    assert.deepEqual([world.scenery.layers, world.sceneryRegion(0, 0)], [[], { patches: [], sprites: [] }]);
  });

  it("is refused when its rows and its header disagree", async () => {
    await refuses(grid("...."), /has 1 rows; its header says 2/);
    await refuses(grid("....\n..."), /row 1 has 3 cells; its header says 4/);
    await refuses(writeFiles({ "a.map": "...." }), /starts with the lines/);
  });
});

describe("a map that cannot be served", () => {
  const floor = (rest = {}) => tiles("floor", ROWS, rest);
  const nested = (depth: number) => (depth === 0 ? floor() : group("nest", [nested(depth - 1)]));
  const chunk = (x: number, y: number) => ({ x, y, width: 1, height: 1, data: [gidOf(".")] });
  const bomb = deflateSync(Buffer.alloc(2 ** 24)).toString("base64");
  const cases: [string, () => string, RegExp][] = [
    ["is missing", () => `${writeMap([floor()])}.old`, /no such file/],
    ["is a folder", () => dirname(writeMap([floor()])), /not a file/],
    ["is empty", () => writeFiles({ "a.tmx": "" }), /empty/],
    ["is cut-off XML", () => writeFiles({ "a.tmx": tmx(layer(CSV)).slice(0, -20) }), /not valid XML/],
    ["is cut-off JSON", () => writeFiles({ "a.tmj": '{"layers": [' }), /not valid JSON/],
    ["is a tileset", () => writeFiles({ "a.tsx": tsx() }), /not a Tiled map/],
    ["is isometric", () => writeMap([floor()], { orientation: "isometric" }), /"isometric"; only orthogonal/],
    [
      "lacks a tileset",
      () => writeMap([floor()], { tilesets: [{ firstgid: 1, source: "x.tsx" }] }),
      /tileset "x.tsx".*no such file/,
    ],
    [
      "has an unknown tile",
      () => writeMap([floor({ data: [1, 1, 1, 1, 21, 1] })]),
      /layer "floor": cell 1,1 has the tile id 21/,
    ],
    [
      "has a fractional tile",
      () => writeMap([floor({ data: [1, 1, 1, 1, 1.5, 1] })]),
      /layer "floor": "1.5" is not a tile id/,
    ],
    [
      "has too few tiles",
      () => writeMap([floor({ data: [1] })]),
      /layer "floor": its data holds 1 tiles; its size calls for 6/,
    ],
    ["has an unknown compression", () => writeMap([floor({ compression: "lzma" })]), /layer "floor".*compression/],
    [
      "has damaged data",
      () => writeMap([floor({ encoding: "base64", compression: "gzip", data: "AAAA" })]),
      /layer "floor".*gzip/,
    ],
    [
      "unpacks to too much",
      () => writeMap([floor({ encoding: "base64", compression: "zlib", data: bomb })]),
      /more than the 6 tiles/,
    ],
    ["has no width", () => writeMap([floor()], { width: null }), /its size is 0 × 2 cells/],
    ["is too large", () => writeMap([floor()], { width: 5000, height: 5000 }), /5000 × 5000 cells; the limit/],
    [
      "spreads too far",
      () => writeMap([floor({ chunks: [chunk(-9000, 0), chunk(0, 9000)] })], { infinite: true }),
      /9001 × 9001/,
    ],
    [
      "lies too far out",
      () => writeMap([floor({ chunks: [chunk(1e9, 0)] })], { infinite: true }),
      /from the origin; the limit/,
    ],
    [
      "has shapes that would take too long to fill",
      () =>
        writeMap(
          [
            floor(),
            objects("collision", [
              {
                polygon: Array(70_000)
                  .fill(0)
                  .map((_, index) => ({ x: index, y: index % 2 ? 65_536 : 0 })),
              },
            ]),
          ],
          { width: 2, height: 4096 },
        ),
      /layer "collision": the map has more than \d+ cells under its shapes/,
    ],
    ["nests too deep", () => writeMap([floor(), nested(33)]), /nested more than 32 deep/],
    ["has no free cell", () => writeMap([tiles("floor", ["#~"])]), /no free cell/],
  ];
  for (const [fault, write, message] of cases) it(`says so when it ${fault}`, () => refuses(write(), message));
});
