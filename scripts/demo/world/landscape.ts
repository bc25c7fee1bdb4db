import { type Brush, type CornerTest, paint } from "../../../src/maps/generate/brush.ts";
import type { Kit } from "../../../src/maps/generate/kit.ts";
import type { TileLayer } from "../../../src/maps/generate/layers.ts";
import { Cell, cellAt, indexOf } from "../../../src/world/cells.ts";
import { contains, distance, forEachCell, grow, type Rect } from "../../../src/world/geometry.ts";
import { markSteepCells } from "../../../src/world/heights.ts";
import { STEP } from "../../../src/world/stairs.ts";
import type { Level } from "../../../src/world/surface.ts";
import * as covers from "../art/ground.ts";
import { hash, noise, pick } from "../art/noise.ts";
import { Picture, times } from "../art/picture.ts";
import { BOUNDS, type Field, heightOf, RUINS, roadGap, SQUARE, shoreGap } from "./geography.ts";
import { rect, type Site } from "./site.ts";
import { SCREE, woodland } from "./wilds.ts";

export type Palette = Pick<Kit, "lawn" | "heights">;

const VARIANTS = 8;
/** Height tiles are a decimetre apart. */
const STEPS_PER_M = 10;

/** Makes a cover's tiles, and a terrain brush of them for Tiled. */
function brush(site: Site, name: string, gidOf: (corners: number, variant: number) => number): Brush {
  const edgeVariants = name === "cliff" ? VARIANTS : 1;
  const gids = times(16, (corners) =>
    times(corners === covers.ALL_CORNERS ? VARIANTS : Math.sign(corners) * edgeVariants, (variant) =>
      gidOf(corners, variant),
    ),
  );
  site.tilesets.terrain.addBrush(name, gids);
  return gids;
}

/** These choose a cell's variant, from 0 up to 1. */
const atRandom: Field = (x, z) => hash(x, z, 1);
const inCliffPattern: Field = (x, z) => {
  const { columns, rows } = covers.CLIFF_PATTERN;
  return ((x % columns) + (z % rows) * columns) / VARIANTS;
};

/** Covers the ground at the cell corners that pass the test. */
function spread(site: Site, layer: TileLayer, name: CoverName, isCovered: CornerTest): void {
  const gids = brush(site, name, (corners, variant) =>
    site.tilesets.terrain.gid(covers.coverTile(COVERS[name], corners, variant)),
  );
  paint(layer, BOUNDS, gids, isCovered, name === "cliff" ? inCliffPattern : atRandom);
}

const { sand, dirt, cobbles, cliff, wheat, cabbages, lavender, blooms, grass, longGrass, shallows, depths, waterfall } =
  covers;
const COVERS = {
  "long grass": (pixel) => longGrass(pixel) ?? grass(pixel),
  sand,
  dirt,
  cobbles,
  cliff,
  wheat,
  cabbages,
  lavender,
  blooms,
} satisfies Record<string, covers.Cover>;
type CoverName = keyof typeof COVERS;

/** Sows plots, each of which keeps within its cells. */
export function sow(site: Site, crop: CoverName, plots: readonly Rect[]): void {
  const inner = plots.map(({ x, z, width, depth }) => rect(x + 1, z + 1, width - 1, depth - 1));
  spread(site, site.ground.soil, crop, (x, z) => inner.some((plot) => contains(plot, { x, z })));
  for (const plot of plots) site.reserve(grow(plot, 1));
}

/** Fills the height layer. Gives its tiles, and which cells the server will find too steep. */
function raise(site: Site): { heights: number[]; isSteep: CornerTest } {
  const steps = new Uint16Array(BOUNDS.width * BOUNDS.depth);
  forEachCell(BOUNDS, (x, z) => {
    steps[indexOf(BOUNDS, x, z)] = Math.round(heightOf(x, z) * STEPS_PER_M);
  });
  const gids = times(steps.reduce((a, b) => Math.max(a, b)) + 1, (step) =>
    // Brighter is higher, for whoever shows the layer in Tiled.
    site.tilesets.markers.gid(new Picture().fill(step * 0x01010100 + 255), {
      properties: { height: step / STEPS_PER_M },
    }),
  );
  forEachCell(BOUNDS, (x, z) => site.ground.height.set(x, z, gids[steps[indexOf(BOUNDS, x, z)]]));

  const corners = rect(0, 0, BOUNDS.width + 1, BOUNDS.depth + 1);
  const heights = new Int16Array(corners.width * corners.depth);
  forEachCell(corners, (x, z) => {
    const around = cellsAround(x, z).filter((cell) => contains(BOUNDS, cell));
    const sum = around.reduce((total, cell) => total + steps[indexOf(BOUNDS, cell.x, cell.z)], 0);
    heights[indexOf(corners, x, z)] = Math.round((sum * 100) / STEPS_PER_M / around.length);
  });
  const level: Level = { ...BOUNDS, name: "", floor: 0, baseHeight: 0, heights, cells: new Uint8Array(steps.length) };
  markSteepCells(level);
  return { heights: gids, isSteep: (x, z) => cellAt(level, x, z) === Cell.Steep };
}

const cellsAround = (x: number, z: number): Rect[] =>
  times(4, (index) => rect(x - (index % 2), z - (index >> 1), 1, 1));

function flood(site: Site, isSteep: CornerTest): void {
  const waterBrush = (name: string, cover: covers.Cover): Brush =>
    brush(site, name, (corners, variant) => {
      const frames = times(covers.LOOP_FRAMES, (frame) => covers.coverTile(cover, corners, variant, frame));
      // A cell that is half bank can be walked, so that one can stand at the waterline.
      const isWet = name === "depths" || corners.toString(2).replaceAll("0", "").length > 2;
      const frameMs = name === "waterfall" ? 110 : 380;
      return site.tilesets.terrain.gid(frames, { frameMs, properties: isWet ? { water: true } : undefined });
    });
  const { water } = site.ground;
  const isWater: CornerTest = (x, z) => shoreGap(x, z) < 0;
  paint(water, BOUNDS, waterBrush("shallows", shallows), isWater, atRandom);
  paint(water, BOUNDS, waterBrush("depths", depths), (x, z) => shoreGap(x, z) < -3, atRandom);
  const falls = waterBrush("waterfall", waterfall);
  forEachCell(BOUNDS, (x, z) => {
    if (!water.has(x, z) || !isSteep(x, z)) return;
    paint(water, rect(x, z, 1, 1), falls, isWater, atRandom);
    if (!isSteep(x, z + 1)) site.stamp(site.ground.details, covers.foam, x, z);
    // Slopes do not stop a boat.
    site.block(rect(x, z, 1, 1));
  });
}

/** Lays out heights, grass, water, cliffs and roads. */
export function shapeLandscape(site: Site): Palette {
  const { ground, tilesets } = site;
  const { heights, isSteep } = raise(site);
  const lawn = times(VARIANTS, (variant) => tilesets.terrain.gid(covers.coverTile(grass, covers.ALL_CORNERS, variant)));
  forEachCell(BOUNDS, (x, z) => ground.grass.set(x, z, pick(lawn, hash(x, z, 1))));
  spread(
    site,
    ground.grass,
    "long grass",
    (x, z) => woodland(x, z) > 0.3 || noise(x, z, 9, 5) + noise(x, z, 4, 6) / 2 > 0.55,
  );
  spread(
    site,
    ground.soil,
    "sand",
    (x, z) => shoreGap(x, z) < (z > 148 && x < 120 ? 3.2 : 1.4) + noise(x, z, 9, 7) * (z > 148 ? 1.6 : 0.4),
  );
  const fromSquare = (x: number, z: number): number => distance(SQUARE, { x, z });
  const offStreet = (x: number, z: number): number => Math.min(Math.abs(x - SQUARE.x), Math.abs(z - SQUARE.z));
  const isPaved: CornerTest = (x, z) => {
    const isStreet = offStreet(x, z) < 3 && x > 77 && fromSquare(x, z) < 42 + hash(x, z) * 2;
    const isRuin = contains(RUINS, { x, z }) && noise(x, z, 2, 21) > -0.55;
    return fromSquare(x, z) < 7.1 || isStreet || isRuin;
  };
  // Dirt runs a little way under the cobbles, where the two meet.
  const isTrack: CornerTest = (x, z) => roadGap(x, z) < 0 && !isPaved(x, z);
  spread(
    site,
    ground.roads,
    "dirt",
    (x, z) => roadGap(x, z) < 0 && Object.values(STEP).some((step) => isTrack(x + step.x, z + step.z)),
  );
  spread(site, ground.rock, "cobbles", isPaved);
  spread(site, ground.soil, "blooms", (x, z) => Math.abs(fromSquare(x, z) - 8.4) < 1.4 && offStreet(x, z) > 2);
  spread(site, ground.rock, "cliff", (x, z) => cellsAround(x, z).filter((cell) => isSteep(cell.x, cell.z)).length > 2);
  flood(site, isSteep);
  forEachCell(BOUNDS, (x, z) => {
    if (!isSteep(x, z)) return;
    site.reserve(rect(x - 1, z - 1, 3, 5));
    const isFoot = !isSteep(x, z + 1) && shoreGap(x, z) > 3;
    if (isFoot && hash(x, z, 22) < 0.3) site.put(pick(SCREE, hash(x, z, 23)), x, z + 1);
  });
  return { lawn, heights };
}
