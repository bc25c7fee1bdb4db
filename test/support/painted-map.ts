import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { loadWorld } from "footfall";
import { PNG } from "pngjs";

/** Tiles of one colour each, so that a screenshot tells what is drawn. `split` is `west` and `east` side by side. */
export const COLORS = {
  grass: "40a040",
  wall: "606060",
  boards: "e0c060",
  roof: "c03030",
  deck: "a06030",
  west: "2040e0",
  east: "e040e0",
};
const NAMES = [...Object.keys(COLORS), "split", "blinking"];
const GID = Object.fromEntries(NAMES.map((name, index) => [name, index + 1]));
const [SIDE, TILE] = [48, 16];
const [FLIP_HORIZONTAL, FLIP_DIAGONAL] = [0x8000_0000, 0x2000_0000];

function sheet() {
  const png = new PNG({ width: NAMES.length * TILE, height: TILE });
  for (let pixel = 0; pixel < png.width * TILE; pixel++) {
    const color = COLORS[NAMES[Math.floor((pixel % png.width) / TILE)]];
    png.data.write(`${color ?? (pixel % TILE < TILE / 2 ? COLORS.west : COLORS.east)}ff`, pixel * 4, "hex");
  }
  return PNG.sync.write(png);
}

const propertiesOf = (values) =>
  Object.entries(values).map(([name, value]) => {
    const type = { boolean: "bool", number: name === "floor" ? "int" : "float", string: "string" }[typeof value];
    return { name, type, value };
  });

/** Each fill is a gid, then x, z, width and depth. */
function tiles(name, fills, type = "") {
  const data = Array(SIDE * SIDE).fill(0);
  for (const [gid, x, z, width = 1, depth = 1] of fills) {
    for (let row = z; row < z + depth; row++) data.fill(gid, row * SIDE + x, row * SIDE + x + width);
  }
  return { type: "tilelayer", name, class: type, width: SIDE, height: SIDE, x: 0, y: 0, data };
}

const group = (name, type, values, layers) => ({
  type: "group",
  name,
  class: type,
  properties: propertiesOf(values),
  layers,
});

function tiledMap() {
  const objects = [
    ["spawn", "spawn", {}, 24.5, 24.5],
    ["stairs", "stairs", { up: "east" }, 8, 6, 4, 2],
    ["door", "door", {}, 10, 13, 1, 1],
    ["chair", "chair", { facing: "south" }, 27.5, 20.5],
    ["horse", "mount", { mount: "horse", facing: "east" }, 20.5, 28.5],
    ["ramp", "ramp", { up: "east", to: "bridge" }, 26, 36, 4, 3],
  ].map(([name, type, values, ...metres], index) => {
    const [x, y, width = 0, height = 0] = metres.map((each) => each * TILE);
    return { id: index + 1, name, type, x, y, width, height, point: width === 0, properties: propertiesOf(values) };
  });
  const house = [5, 4, 10, 10];
  const animation = [GID.west, GID.east].map((gid) => ({ tileid: gid - 1, duration: 300 }));
  const tileset = { firstgid: 1, name: "colors", image: "colors.png", imagewidth: NAMES.length * TILE };
  return {
    type: "map",
    orientation: "orthogonal",
    width: SIDE,
    height: SIDE,
    tilewidth: TILE,
    tileheight: TILE,
    tilesets: [
      {
        ...tileset,
        imageheight: TILE,
        tilewidth: TILE,
        tileheight: TILE,
        columns: NAMES.length,
        tilecount: NAMES.length,
        tiles: [
          { id: GID.wall - 1, properties: propertiesOf({ collides: true }) },
          { id: GID.blinking - 1, animation },
        ],
      },
    ],
    layers: [
      tiles("ground", [
        [GID.grass, 0, 0, SIDE, SIDE],
        [GID.wall, ...house],
        [GID.grass, 6, 5, 8, 8],
        [GID.grass, 10, 13],
        [GID.split, 30, 26],
        [GID.split + FLIP_HORIZONTAL, 31, 26],
        [GID.split + FLIP_DIAGONAL, 32, 26],
        [GID.blinking, 33, 26],
      ]),
      tiles("fringe", [[GID.boards, 16, 20, 3, 1]]),
      tiles("above", [[GID.deck, 15, 23, 3, 3]]),
      { type: "objectgroup", name: "things", objects },
      group("upstairs", "storey", { floor: 1, height: 3 }, [tiles("boards", [[GID.boards, 6, 5, 8, 8]])]),
      group("bridge", "deck", { height: 3 }, [tiles("planks", [[GID.deck, 30, 36, 8, 3]])]),
      tiles("roof", [[GID.roof, 5, 4, 10, 9]], "roof"),
    ],
  };
}

/** Loads a small Tiled map with one of everything. Call `remove` once it is no longer served. */
export async function paintedWorld() {
  const folder = await mkdtemp(join(tmpdir(), "footfall-page-"));
  await writeFile(join(folder, "colors.png"), sheet());
  await writeFile(join(folder, "map.tmj"), JSON.stringify(tiledMap()));
  return { world: await loadWorld(join(folder, "map.tmj")), remove: () => rm(folder, { recursive: true }) };
}
