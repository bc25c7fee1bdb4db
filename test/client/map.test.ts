import assert from "node:assert/strict";
import { cellKey, squaresOver } from "../../client/map/cells.ts";
import { plainCellsIn } from "../../client/map/plain-cells.ts";
import { sunlightAt } from "../../client/map/relief.ts";
import { stampsIn } from "../../client/map/stamps.ts";
import { FLIP_DIAGONAL, FLIP_HORIZONTAL, Tilesets } from "../../client/map/tileset.ts";
import { dotsAlong } from "../../client/view/trail.ts";
import { Cell } from "../../src/world/cells.ts";
import { Terrain } from "../../src/world/terrain.ts";

const set = { tileCount: 8, tileWidth: 16, tileHeight: 16, columns: 4, margin: 0, spacing: 0, offsetX: 0, offsetY: 0 };
const flicker = [
  { tile: 2, durationMs: 100 },
  { tile: 3, durationMs: 300 },
];
const scenery = {
  tileWidth: 16,
  tileHeight: 16,
  layers: [{ surface: 0, role: "below", opacity: 1, offsetX: 0, offsetY: 0 }],
  tilesets: [
    { ...set, firstGid: 1, image: 0, margin: 1, spacing: 2, tiles: [{ id: 2, animation: flicker }] },
    { ...set, firstGid: 10, image: 1, tileWidth: 32, tileHeight: 48, offsetX: -8, tiles: [] },
    { ...set, firstGid: 20, tiles: [{ id: 40, source: { image: 2, x: 3, y: 4, width: 5, height: 6 } }] },
    { ...set, firstGid: 100, tiles: [] },
  ],
};
const tilesets = new Tilesets(scenery, () => true);
const rectOf = ({ x, z, width, depth }) => [x, z, width, depth];
const stampsOf = (area, x, z, ...gids) => {
  const patch = { layer: 0, x, z, width: gids.length, depth: 1, gids: Uint32Array.from(gids) };
  return stampsIn(area, 0, [{ patches: [patch], sprites: [] }], { scenery, tilesets });
};
const CHUNK = { x: 0, z: 0, width: 16, depth: 16 };

describe("finding a tile's picture", () => {
  it("allows for margins and spacing, and for collections of images", () => {
    const source = ({ image, x, y, width, height }) => [image, x, y, width, height];
    assert.deepEqual(source(tilesets.tile(6 + FLIP_HORIZONTAL)), [0, 19, 19, 16, 16]);
    assert.deepEqual(source(tilesets.tile(60)), [2, 3, 4, 5, 6]);
  });

  it("has none when the image is absent or did not load", () => {
    assert.equal(tilesets.tile(100), undefined);
    assert.equal(new Tilesets(scenery, () => false).tile(1), undefined);
  });

  it("loops an animation by its durations, keeping the flips", () => {
    assert.deepEqual(
      [0, 99, 100, 399, 400].map((timeMs) => tilesets.frameAt(3 + FLIP_HORIZONTAL, timeMs) - FLIP_HORIZONTAL),
      [3, 3, 4, 4, 3],
    );
  });
});

describe("laying tiles", () => {
  it("stands an oversized tile on its cell's bottom left corner, shifted by its offset", () => {
    const { stamps } = stampsOf(CHUNK, 4, 8, 10, 10 + FLIP_DIAGONAL);
    assert.deepEqual(stamps.map(rectOf), [
      [3.5, 6, 2, 3],
      [4.5, 7, 3, 2],
    ]);
  });

  it("gives a chunk the tiles that stick out into it, and no others from outside", () => {
    assert.deepEqual(stampsOf(CHUNK, 4, 17, 1, 10).stamps.map(rectOf), [[4.5, 15, 2, 3]]);
  });

  it("covers negative coordinates with chunks", () => {
    assert.deepEqual(squaresOver({ x: -17, z: -0.5, width: 17, depth: 0.5 }, 16).map(rectOf), [
      [-32, -16, 16, 16],
      [-16, -16, 16, 16],
    ]);
  });

  it("notes the cells whose tiles have no image", () => {
    assert.deepEqual([...stampsOf(CHUNK, 0, 0, 1, 100).missing], [cellKey(1, 0)]);
  });
});

const strip = (cells, heights) => {
  const ground = { name: "ground", floor: 0, baseHeight: 0, x: 0, z: 0, width: cells.length, depth: 1, heights };
  return new Terrain({ levels: [{ ...ground, cells: Uint8Array.from(cells) }], flights: [], things: [] });
};

describe("plain collision colours", () => {
  it("stand in for missing tiles and show edits, but leave drawn cells alone", () => {
    const terrain = strip([0, Cell.Solid, 0, Cell.Solid, 0, Cell.Void]);
    terrain.apply({ kind: "solid", surface: 0, area: { x: 4, z: 0, width: 1, depth: 1 }, solid: true });
    const tiles = stampsOf(CHUNK, 0, 0, 1, 1, 100, 100, 1);
    const { under, over } = plainCellsIn(CHUNK, terrain.surfaces[0], terrain, tiles, true);
    assert.deepEqual([under.map(([x]) => x), over.map(([x]) => x)], [[2], [3, 4]]);
  });
});

describe("relief shading", () => {
  it("lights a slope that faces west, darkens one that faces east, and leaves the flat", () => {
    const row = [0, 0, 0, 0, 50, 100, 50, 0];
    const [ground] = strip([0, 0, 0, 0, 0, 0, 0], Int16Array.from([...row, ...row])).surfaces;
    assert.deepEqual(
      [1, 4, 6].map((x) => Math.sign(sunlightAt(ground, { x, z: 0.5 }))),
      [0, 1, -1],
    );
  });
});

describe("the dotted path", () => {
  it("keeps its dots in place as the walker goes, each on its own leg's surface", () => {
    const path = [
      { x: 3, z: 0, surface: 0 },
      { x: 3, z: 3, surface: 2 },
    ];
    const dotsFrom = (x) =>
      dotsAlong({ x, z: 0, surface: 0 }, path, 2).map((dot) => Object.values(dot).map(Math.round));
    const dots = [
      [3, 3, 2],
      [3, 1, 2],
      [2, 0, 0],
    ];
    assert.deepEqual(dotsFrom(0.3), dots);
    assert.deepEqual(dotsFrom(1.7), dots);
    assert.deepEqual(dotsFrom(2.5), dots.slice(0, 2));
  });
});
