import { contains, forEachCell, grow, overlap, type Rect } from "../../world/geometry.ts";
import { anyVariant, type CornerTest, paint } from "./brush.ts";
import { hash, pick } from "./chance.ts";
import { type GroundLayers, groundLayers, skyLayers } from "./ground-layers.ts";
import type { Kit } from "./kit.ts";
import { type Land, landIn, type WorldPlan } from "./land.ts";
import { type Layer, ObjectLayer, TILE, TileLayer } from "./layers.ts";
import type { Building } from "./settlements.ts";

const ROAD_HALF_WIDTH_M = 1.5;
const HEIGHT_STEPS_PER_M = 10;
/** One plant at most grows in each such square, and never in its last row or column, so there is always a way past. */
const PLANT_SPACING = 3;

/** Draws one map of a generated world. Gives its layers, bottom first. */
export function drawPiece(piece: Rect, plan: WorldPlan, kit: Kit): Layer[] {
  const land = landIn(piece, plan);
  const ground = groundLayers(piece);
  // Tiles rather than objects, since a large world has hundreds of thousands.
  const bushes = new TileLayer("bushes", piece, { class: "sorted" });
  const trees = new TileLayer("trees", piece, { class: "sorted", offsetX: -TILE });
  const layers = Object.values<Layer>({ ...ground, bushes, trees, ...skyLayers(piece) });

  coverGround(piece, ground, land, kit);
  const built = new TileLayer("built", piece);
  for (const { buildings, plots, marks } of land.settlements) {
    ground.things.objects.push(...marks.filter((mark) => contains(piece, mark)));
    for (const building of buildings) raise(building, piece, layers);
    for (const plot of plots) {
      const inner = { x: plot.x + 1, z: plot.z + 1, width: plot.width - 1, depth: plot.depth - 1 };
      paint(ground.soil, plot, kit.brushes[plot.crop], (x, z) => contains(inner, { x, z }));
    }
    for (const lot of [...buildings, ...plots])
      built.fill(overlap(piece, grow({ ...lot, depth: lot.depth + 2 }, 1)), 1);
  }

  forEachCell(piece, (x, z) => {
    if (land.roadGap(x, z) < 2 * ROAD_HALF_WIDTH_M || built.has(x, z)) return;
    const chance = hash(x, z, plan.seed);
    const plants = groundCoverAt(x, z, chance, land, kit);
    if (plants) ground.details.set(x, z, pick(plants, anyVariant(x, z)));
    if (land.shore(x, z) < 4 || land.roadGap(x, z) < 4 || !isPlantingSpot(x, z, plan.seed)) return;

    const density = 0.015 + 0.6 * land.woodland(x, z);
    if (chance < density) trees.set(x, z, pick(speciesAt(x, z, land, kit), chance / density));
    else if (chance > 0.98 - density / 10) bushes.set(x, z, pick(kit.bushes, anyVariant(x, z)));
    else return;
    ground.collision.set(x, z, kit.solid);
  });
  return layers;
}

function coverGround(piece: Rect, ground: GroundLayers, land: Land, { brushes, ...kit }: Kit): void {
  const { shore, roadGap, patches } = land;
  const isRoad: CornerTest = (x, z) => roadGap(x, z) < ROAD_HALF_WIDTH_M;
  forEachCell(piece, (x, z) => {
    ground.grass.set(x, z, pick(kit.lawn, anyVariant(x, z)));
    ground.height.set(x, z, kit.heights[Math.round(land.height(x, z) * HEIGHT_STEPS_PER_M)]);
    const isBridge = shore(x, z) < 1.5 && roadGap(x, z) + roadGap(x + 1, z + 1) < 2.4 * ROAD_HALF_WIDTH_M;
    if (isBridge) ground.boardwalks.set(x, z, kit.planks);
  });
  paint(ground.grass, piece, brushes["long grass"], (x, z) => land.woodland(x, z) + patches(x, z) / 3 > 0.27);
  paint(ground.soil, piece, brushes.sand, (x, z) => shore(x, z) < 2 + patches(x, z) && shore(x, z) > -4);
  paint(ground.roads, piece, brushes.dirt, (x, z) => isRoad(x, z) && shore(x, z) > 0);
  paint(ground.water, piece, brushes.shallows, (x, z) => shore(x, z) < 0);
  paint(ground.water, piece, brushes.depths, (x, z) => shore(x, z) < -3);
}

function groundCoverAt(x: number, z: number, chance: number, land: Land, kit: Kit): readonly number[] | undefined {
  const [shore, patch] = [land.shore(x, z), land.patches(x, z)];
  if (shore < 4) return Math.abs(shore) < 1 && patch > 0.3 && chance < 0.6 ? kit.reeds : undefined;
  // From the middle of the range, since its ends plant trees and bushes.
  const rarity = Math.abs(chance - 0.8) * 2;
  if (rarity < land.woodland(x, z) * 0.04 + 0.004) return kit.undergrowth;
  return rarity < (-patch - 0.6) * 0.8 ? pick(kit.flowers, hash(x >> 4, z >> 4)) : undefined;
}

function isPlantingSpot(x: number, z: number, seed: number): boolean {
  const [column, row] = [x % PLANT_SPACING, z % PLANT_SPACING];
  return column < 2 && row < 2 && row * 2 + column === Math.floor(hash(x - column, z - row, seed + 1) * 4);
}

function speciesAt(x: number, z: number, land: Land, { trees }: Kit): readonly number[] {
  const climate = land.climate(x, z) + (anyVariant(x, z) - 0.5) * 0.3;
  return climate < -0.35 ? trees.conifer : climate > 0.5 ? trees.autumn : trees.broadleaf;
}

/** A building may straddle pieces. Each of its objects goes to the piece that has the object's position. */
function raise({ prefab, name, dungeon, ...lot }: Building, piece: Rect, layers: readonly Layer[]): void {
  for (const layer of layers) {
    if (layer instanceof TileLayer) {
      for (const [index, gid] of (prefab.tiles[layer.name] ?? []).entries()) {
        if (gid) layer.set(lot.x + (index % lot.width), lot.z + Math.floor(index / lot.width), gid);
      }
    } else if (layer instanceof ObjectLayer) {
      const objects = (prefab.objects[layer.name] ?? []).map((object) => ({
        ...object,
        x: lot.x + object.x,
        z: lot.z + object.z,
        name: object.name && `${name}-${object.name}`,
        properties: object.type === "dungeon" ? { ...object.properties, ...dungeon } : object.properties,
      }));
      layer.objects.push(...objects.filter((object) => contains(piece, object)));
    }
  }
}
