import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { PNG } from "pngjs";
import { loadWorld, type MapOptions } from "../../src/maps/load-world.ts";
import type { World } from "../../src/maps/world.ts";
import { Cell, cellAt } from "../../src/world/cells.ts";

// Small Tiled maps, drawn as text. Objects are given in cells.

type Json = Record<string, unknown>;

export const TILE = 16;
export const IMAGE = PNG.sync.write(new PNG({ width: 1, height: 1 }));

const root = mkdtempSync(join(tmpdir(), "footfall-maps-"));
process.on("exit", () => rmSync(root, { recursive: true, force: true }));

/** Writes the files to a new folder, and returns the path of the first. */
export function writeFiles(files: Record<string, string | Buffer | Json>): string {
  const folder = mkdtempSync(join(root, "map-"));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(
      join(folder, name),
      typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content),
    );
  }
  return join(folder, Object.keys(files)[0]);
}

export const props = (values: Json = {}) => Object.entries(values).map(([name, value]) => ({ name, value }));

/** A tile's global id is its character's place here. A digit is a height in metres. */
const PALETTE = " .#~o0123456789FWV";

export const TILESET = {
  firstgid: 1,
  name: "sheet",
  image: "sheet.png",
  tilewidth: TILE,
  tileheight: TILE,
  tilecount: 20,
  columns: 5,
  tiles: [
    { id: 1, properties: props({ collides: true }) },
    { id: 2, properties: props({ water: true }), animation: [{ tileid: 2, duration: 100 }] },
    { id: 3, objectgroup: { objects: [{ x: 2, y: 2, width: 4, height: 4 }] } },
    ...Array.from({ length: 10 }, (_, height) => ({ id: 4 + height, properties: props({ height }) })),
    { id: 14, type: "dungeon-floor" },
    { id: 15, type: "dungeon-wall" },
    { id: 16, class: "dungeon-wall-face" },
  ],
};

export const gidOf = (character: string) => PALETTE.indexOf(character);

export function tiles(name: string, rows: string[], { properties, ...rest }: Json = {}) {
  const [width, height] = [rows[0].length, rows.length];
  return {
    type: "tilelayer",
    name,
    width,
    height,
    data: [...rows.join("")].map(gidOf),
    properties: props(properties as Json),
    ...rest,
  };
}

export const filled = (width: number, depth: number, character = ".") => Array(depth).fill(character.repeat(width));

export function group(name: string, layers: Json[], { properties, ...rest }: Json = {}) {
  return { type: "group", name, layers, properties: props(properties as Json), ...rest };
}

export function objects(name: string, list: Json[], rest: Json = {}) {
  return { type: "objectgroup", name, objects: list.map((object, index) => ({ id: index + 1, ...object })), ...rest };
}

/** `at` is x and z for a point, with width and depth for a rectangle. */
export function object(type: string, name: string, at: number[], properties: Json = {}) {
  const [x, y, width = 0, height = 0] = at.map((cells) => cells * TILE);
  return { type, name, x, y, width, height, point: at.length === 2, properties: props(properties) };
}

/** Takes its size from its first layer. */
export function tiledMap(layers: Json[], rest: Json = {}): Json {
  const { width, height } = layers[0];
  return {
    orientation: "orthogonal",
    width,
    height,
    tilewidth: TILE,
    tileheight: TILE,
    tilesets: [TILESET],
    layers,
    ...rest,
  };
}

export const writeMap = (layers: Json[], rest: Json = {}) =>
  writeFiles({ "map.tmj": tiledMap(layers, rest), "sheet.png": IMAGE });

export const loadLayers = (layers: Json[], options?: MapOptions) => loadWorld(writeMap(layers), options);

/** A level as text: `#` wall, `~` water, `^` steep, `=` stairs, `+` closed door, `,` indoors, a space for void. */
export function picture(world: World, surface = 0): string[] {
  const level = world.terrain.surfaces[surface];
  const key = Object.entries({
    " ": Cell.Void,
    "#": Cell.Solid,
    "~": Cell.Water,
    "=": Cell.Stairs,
    "^": Cell.Steep,
    "+": Cell.ClosedDoor,
    ",": Cell.Indoor,
  });
  const symbol = (x: number, z: number) =>
    key.find(([, bit]) => cellAt(level, level.x + x, level.z + z) & bit)?.[0] ?? ".";
  return Array.from({ length: level.depth }, (_, z) =>
    Array.from({ length: level.width }, (_, x) => symbol(x, z)).join(""),
  );
}
