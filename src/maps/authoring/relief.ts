import { Cell } from "../../world/cells.ts";
import { MAX_RELIEF_M } from "../../world/heights.ts";
import type { Level } from "../../world/surface.ts";
import { forEachTile } from "../chunks.ts";
import { propertyOf, toNumber } from "../properties.ts";
import { sharedHeights } from "../shared-memory.ts";
import type { Layer } from "../tiled/tiled-map.ts";
import type { Tilesets } from "../tiled/tilesets.ts";
import { warningAt } from "../warnings.ts";
import { hasClass } from "./conventions.ts";

/** Gives a level the corner heights that its height layers describe. Cells without a tile are at its base height. */
export function shapeRelief(level: Level, layers: readonly Layer[], tilesets: Tilesets, warnings: string[]): void {
  const heightLayers = layers.filter((layer) => layer.chunks.length > 0 && hasClass(layer, "height"));
  if (heightLayers.length === 0) return;

  // Each cell's height is kept at its north-west corner at first, which spares a large map a second array.
  const heights = sharedHeights((level.width + 1) * (level.depth + 1));
  let isFlat = true;
  for (const layer of heightLayers) {
    const byGid = new Map<number, number>();
    const readTile = (x: number, z: number, gid: number): number => {
      const relief = toNumber(propertyOf(tilesets.tile(gid)?.properties ?? {}, "height") ?? 0) - level.baseHeight;
      if (Math.abs(relief) <= MAX_RELIEF_M) return Math.round(relief * 100);
      const mistake = `this tile's height is not a number within ${MAX_RELIEF_M} m of its level's; it is ignored.`;
      warnings.push(warningAt(layer.name, { x, z }, mistake));
      return 0;
    };
    let [lastGid, relief] = [0, 0];
    forEachTile(layer.chunks, level, (x, z, gid) => {
      if (gid !== lastGid) {
        if (!byGid.has(gid)) byGid.set(gid, readTile(x, z, gid));
        relief = byGid.get(gid) as number;
        lastGid = gid;
        isFlat &&= relief === 0;
      }
      heights[(z - level.z) * (level.width + 1) + x - level.x] = relief;
    });
  }
  if (isFlat) return;
  averageCorners(level, heights);
  level.heights = heights;
}

/** Gives each corner the mean of the cells around it. Going backward, no cell is overwritten before its last use. */
function averageCorners({ width, depth, cells }: Level, heights: Int16Array): void {
  for (let z = depth; z >= 0; z--) {
    let eastSum = 0;
    let eastCount = 0;
    for (let x = width, corner = z * (width + 1) + x; x >= 0; x--, corner--) {
      const southWest = z * width + x - 1;
      const hasSouth = x > 0 && z < depth && !(cells[southWest] & Cell.Void);
      const hasNorth = x > 0 && z > 0 && !(cells[southWest - width] & Cell.Void);
      const westSum = (hasSouth ? heights[corner - 1] : 0) + (hasNorth ? heights[corner - width - 2] : 0);
      const westCount = Number(hasSouth) + Number(hasNorth);
      heights[corner] = Math.round((westSum + eastSum) / (westCount + eastCount || 1));
      eastSum = westSum;
      eastCount = westCount;
    }
  }
}
