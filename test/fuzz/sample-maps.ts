import { deflateSync, gzipSync, zstdCompressSync } from "node:zlib";
import { filled, group, object, objects, props, TILESET, tiledMap, tiles } from "../support/tiled-fixtures.ts";

// One small map in each format, with everything in it that a reader looks at. The first file of each is the map.

const packed = (layer, compression, compress) => ({
  ...layer,
  encoding: "base64",
  compression,
  data: compress(Buffer.from(Uint32Array.from(layer.data).buffer)).toString("base64"),
});

const floor = tiles("floor", filled(16, 12).with(10, "~~~~....##......").with(11, "~~~~....o......."));
const patch = (x, z, width, depth) =>
  filled(16, 12, " ").map((row, index) =>
    index < z || index >= z + depth
      ? row
      : "."
          .repeat(width)
          .padStart(x + width)
          .padEnd(16),
  );
const corners = [
  { x: 0, y: 0 },
  { x: 20, y: 0 },
  { x: 8, y: 12 },
];

const town = tiledMap(
  [
    floor,
    packed(tiles("hills", filled(16, 12, "0").with(0, "0000000000000111"), { class: "height" }), "zlib", deflateSync),
    objects("collision", [
      { x: 200, y: 20, polygon: corners },
      { x: 230, y: 60, width: 9, height: 9, ellipse: true, rotation: 30 },
    ]),
    objects("things", [
      object("spawn", "spawn", [7, 7, 2, 2]),
      object("place", "well", [6.5, 6.5]),
      object("door", "gate", [5, 8, 1, 1], { open: false, locked: "true", closeAfterMs: 500 }),
      object("chair", "stool", [6.5, 8.5], { facing: "north" }),
      object("mount", "skiff", [3.5, 10.5], { mount: "boat" }),
      object("stairs", "steps", [1, 3, 1, 4], { up: "north", to: "loft" }),
      object("dungeon", "pit", [12, 5, 1, 4], { floors: 1, size: 24, seed: 3, down: "north" }),
      object("portal", "way", [14, 10, 1, 1], { place: "well", map: "map" }),
      object("indoor", "", [9, 1, 2, 2]),
      { gid: 1, x: 96, y: 32, width: 16, height: 16, rotation: 0 },
      { template: "crate.tj", x: 64, y: 80 },
    ]),
    group("loft", [packed(tiles("boards", patch(0, 0, 4, 3)), "zstd", zstdCompressSync)], {
      class: "storey",
      properties: { floor: 1, height: 3 },
    }),
    group("bridge", [tiles("planks", patch(5, 0, 2, 2), { opacity: 1, offsetx: 0 })], {
      class: "deck",
      properties: { height: 4 },
    }),
  ],
  { properties: props({ music: "calm" }), backgroundcolor: "#102030" },
);
const crate = {
  object: { gid: 1, width: 16, height: 16, properties: props({ loot: 1 }) },
  tileset: { firstgid: 1, source: "sheet.tsj" },
};

const chunk = (x, y) => ({ x, y, width: 4, height: 4, data: Array(16).fill(1) });
const endless = tiledMap(
  [
    { type: "tilelayer", name: "floor", width: 4, height: 4, chunks: [chunk(-4, -4), chunk(0, -4)] },
    objects("marks", [object("spawn", "spawn", [-2, -2])]),
  ],
  { infinite: true },
);

const piece = tiledMap(
  [
    packed(tiles("floor", filled(4, 4), { properties: { walkable: false } }), "gzip", gzipSync),
    objects("things", [object("door", "", [1, 1, 1, 1])]),
  ],
  { tilesets: [{ firstgid: 1, source: "sheet.tsj" }] },
);
const world = {
  maps: [{ fileName: "piece.tmj", x: 0, y: 64 }],
  patterns: [{ regexp: "at_(\\d+)_(\\d+)", multiplierX: 64, multiplierY: 64, offsetX: 0, offsetY: 0 }],
};

const TMX = `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE map [<!ENTITY wall "collision">]>
<map orientation="orthogonal" width="4" height="3" tilewidth="16" tileheight="16" infinite="0">
<tileset firstgid="1" source="sheet.tsx"/>
<layer name="floor" width="4" height="3"><data encoding="csv">1,1,1,1,1,2,1,1,1,1,1,1</data></layer>
<group name="loft" class="storey">
<properties><property name="floor" type="int" value="2"/><property name="look" type="class"><properties><property name="tint" value="red"/></properties></property></properties>
<layer name="boards"><data><chunk x="0" y="0" width="2" height="1"><tile gid="1"/><tile/></chunk></data></layer>
</group>
<objectgroup name="&wall;">
<object id="1" x="40" y="2" rotation="10"><polygon points="0,0 9,0 4,9"/></object>
</objectgroup>
<objectgroup name="things">
<object id="2" name="gate" type="door" x="0" y="32" width="16" height="16"/>
<object id="3" name="spawn" x="8" y="8"><point/></object>
<object id="4" template="crate.tx" x="48" y="48"/>
<object id="5" name="steps" type="stairs" x="0" y="16" width="16" height="16"/>
</objectgroup>
</map>
`;
const TSX = `<tileset name="sheet" tilewidth="16" tileheight="16" margin="0" spacing="0">
<image source="sheet.png" width="32" height="32" trans="ff00ff"/>
<tile id="1"><properties><property name="collides" type="bool" value="true"/></properties></tile>
<tile id="2"><animation><frame tileid="1" duration="100"/></animation></tile>
</tileset>
`;
const TX = `<template>
<tileset firstgid="1" source="sheet.tsx"/>
<object gid="1" type="chair" width="16" height="16"/>
</template>
`;

const townFiles = {
  "map.tmj": { ...town, tilesets: [{ firstgid: 1, source: "sheet.tsj" }] },
  "sheet.tsj": TILESET,
  "crate.tj": crate,
};

/** The town has the most to go wrong, so it comes up most often. */
export const SAMPLE_MAPS = [
  townFiles,
  townFiles,
  townFiles,
  { "map.tmj": endless },
  { "map.world": world, "piece.tmj": piece, "at_1_1.tmj": piece, "sheet.tsj": TILESET },
  { "map.tmx": TMX, "sheet.tsx": TSX, "crate.tx": TX },
  { "map.map": "type octile\nheight 3\nwidth 4\nmap\n....\n.@T.\nGS..\n" },
];
