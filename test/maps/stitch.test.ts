import assert from "node:assert/strict";
import fc from "fast-check";
import { loadWorld } from "../../src/maps/load-world.ts";
import {
  filled,
  gidOf,
  group,
  IMAGE,
  loadLayers,
  object,
  objects,
  picture,
  TILE,
  TILESET,
  tiledMap,
  tiles,
  writeFiles,
} from "../support/tiled-fixtures.ts";

/** Each piece is its cell's x and z, and its map. */
function stitch(...pieces: [number, number, object][]) {
  const maps = pieces.map(([x, z], index) => ({ fileName: `${index}.tmj`, x: x * TILE, y: z * TILE }));
  const files = Object.fromEntries(pieces.map(([, , map], index) => [`${index}.tmj`, map]));
  return loadWorld(writeFiles({ "land.world": { type: "world", maps }, "sheet.png": IMAGE, ...files }));
}

const flat = (rows: string[], rest = {}) => tiledMap([tiles("floor", rows)], rest);

describe("a Tiled world", () => {
  it("gives the shape and the pictures of the one map that was cut into it", async () => {
    const rowsOf = (letters: string) =>
      fc.array(fc.string({ unit: fc.constantFrom(...letters), minLength: 6, maxLength: 6 }), {
        minLength: 5,
        maxLength: 5,
      });
    const cut = fc.integer({ min: 1, max: 4 });
    const property = fc.asyncProperty(
      rowsOf(".....#~"),
      rowsOf("0001"),
      cut,
      cut,
      async (floor, relief, cutX, cutZ) => {
        const layersIn = (x: number, z: number, east: number, south: number) => {
          const crop = (rows: string[]) => rows.slice(z, south).map((row) => row.slice(x, east));
          return [tiles("floor", crop(floor)), tiles("relief", crop(relief), { class: "height" })];
        };
        const piece = (x, z, east, south): [number, number, object] => [x, z, tiledMap(layersIn(x, z, east, south))];
        const whole = await loadLayers(layersIn(0, 0, 6, 5));
        const world = await stitch(
          piece(cutX, cutZ, 6, 5),
          piece(0, 0, cutX, cutZ),
          piece(cutX, 0, 6, cutZ),
          piece(0, cutZ, cutX, 5),
        );
        assert.deepEqual(world.terrain.blueprint, whole.terrain.blueprint);
        assert.deepEqual([world.scenery, world.sceneryRegion(0, 0)], [whole.scenery, whole.sceneryRegion(0, 0)]);
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 20 });
  });

  it("is void between its maps, which may be infinite and at negative places", async () => {
    const chunks = [{ x: -1, y: 0, width: 3, height: 1, data: [0, 1, 1] }];
    const infinite = tiledMap([{ ...tiles("floor", ["."]), data: undefined, chunks }], { infinite: true });
    const world = await stitch([-2, -1, flat([" #"])], [0, -1, infinite], [1, 1, flat([".."])]);
    assert.deepEqual(picture(world), [".#.. ", "     ", "   .."]);
    assert.deepEqual([...world.sceneryRegion(-1, -1).patches[0].gids], [gidOf("#")]);
    assert.equal(world.name, "land");
  });

  it("renumbers the tiles of maps whose tilesets differ", async () => {
    const other = { ...TILESET, name: "other", tiles: [{ id: 0, properties: { water: true } }] };
    const flipped = 0x8000_0000;
    const layers = [
      { ...tiles("floor", ["..."]), data: [1, 21, 22 + flipped] },
      objects("props", [{ gid: 21, x: 0, y: TILE }]),
    ];
    const world = await stitch(
      [0, 0, flat([".#"])],
      [2, 0, tiledMap(layers, { tilesets: [other, { ...TILESET, firstgid: 21 }] })],
    );
    const { patches, sprites } = world.sceneryRegion(0, 0);
    assert.deepEqual(picture(world), [".#~.#"]);
    assert.deepEqual([...patches[0].gids], [1, 2, 21, 1, 2 + flipped]);
    assert.deepEqual([sprites[0].gid, sprites[0].x, world.scenery.tilesets.length], [1, 2, 2]);
  });

  it("joins a level and its stairs across a seam", async () => {
    const loft = (rows: string[], ...more) => group("loft", [tiles("boards", rows), ...more], { class: "storey" });
    const floor = tiles("floor", filled(4, 2));
    const west = tiledMap([
      floor,
      objects("things", [object("stairs", "steps", [2, 1, 4, 1], { up: "east" })]),
      loft(["....", "    "]),
    ]);
    const east = tiledMap([floor, loft(["....", "  .."])]);
    const world = await stitch([0, 0, west], [4, 0, east]);
    const { outcome, points } = world.route({ x: 7.5, z: 0.5 }, { x: 0.5, z: 0.5, surface: 1 });
    assert.deepEqual(
      world.terrain.surfaces.map(({ name }) => name),
      ["ground", "loft", "steps"],
    );
    assert.deepEqual([outcome, points.at(-1).y], ["arrived", 3]);
  });

  it("draws each map's layers in that map's order", async () => {
    const [under, over] = [tiles("a", ["."]), tiles("b", ["F"])];
    const { patches } = (await stitch([0, 0, tiledMap([under, over])], [1, 0, tiledMap([over, under])])).sceneryRegion(
      0,
      0,
    );
    const stackAt = (x: number) => patches.flatMap((patch) => patch.gids[x - patch.x] || []);
    assert.deepEqual(
      [stackAt(0), stackAt(1)],
      [
        [1, gidOf("F")],
        [gidOf("F"), 1],
      ],
    );
  });

  it("places the maps that match a pattern", async () => {
    const patterns = [
      { regexp: "^at_(-?\\d+)_(\\d+)\\.tmj$", multiplierX: 2 * TILE, multiplierY: TILE, offsetY: 5 * TILE },
    ];
    const world = await loadWorld(
      writeFiles({
        "land.world": { patterns },
        "at_-1_0.tmj": flat([".#"]),
        "at_0_1.tmj": flat(["~."]),
        "other.tmj": "",
      }),
    );
    assert.deepEqual([picture(world), world.terrain.bounds], [[".#  ", "  ~."], { x: -2, z: 5, width: 4, depth: 2 }]);
  });

  it("is refused with the piece and the cause", async () => {
    const first: [number, number, object] = [0, 0, flat([".."])];
    const load = (world: object) => loadWorld(writeFiles({ "land.world": world }));
    await assert.rejects(
      stitch(first, [1, 0, flat([".."])]),
      /land\.world: its map "1.tmj" overlaps "0.tmj" at cell 1,0/,
    );
    await assert.rejects(stitch(first, [2.5, 0, flat(["."])]), /"1.tmj" lies at 40,0, which is not on the grid/);
    await assert.rejects(stitch(first, [2, 0, flat(["."], { tilewidth: 32 })]), /"1.tmj" has cells of 32 × 16 pixels/);
    await assert.rejects(stitch(first, [5000, 5000, flat(["."])]), /spans 5001 × 5001 cells/);
    await assert.rejects(load({ maps: [{ fileName: "lost.tmx" }] }), /"lost.tmx" cannot be read.*no such file/);
    await assert.rejects(load({ maps: [] }), /lists no maps/);
    await assert.rejects(load({ patterns: [{ regexp: "(" }] }), /pattern "\(" cannot be used/);
    await assert.rejects(load({ patterns: [{ regexp: "land" }] }), /must capture two whole numbers/);
  });
});
