import { Cell, cellAt, indexOf } from "../../world/cells.ts";
import { contains } from "../../world/geometry.ts";
import { MAX_RELIEF_M } from "../../world/heights.ts";
import type { Level } from "../../world/surface.ts";
import { propertyOf, toNumber } from "../properties.ts";
import { forEachTile } from "../tiled/tile-data.ts";
import type { Layer } from "../tiled/tiled-map.ts";
import type { Tilesets } from "../tiled/tilesets.ts";
import { warningAt } from "../warnings.ts";
import { hasClass } from "./conventions.ts";

/** Gives a level the corner heights that its height layers describe. Cells without a tile are at its base height. */
export function shapeRelief(level: Level, layers: readonly Layer[], tilesets: Tilesets, warnings: string[]): void {
  const heightLayers = layers.filter((layer) => layer.chunks.length > 0 && hasClass(layer, "height"));
  if (heightLayers.length === 0) return;

  const centimetres = new Int16Array(level.width * level.depth);
  for (const layer of heightLayers) {
    const byGid = new Map<number, number>();
    const readTile = (x: number, z: number, gid: number): number => {
      const relief = toNumber(propertyOf(tilesets.tile(gid)?.properties ?? {}, "height") ?? 0) - level.baseHeight;
      if (Math.abs(relief) <= MAX_RELIEF_M) return Math.round(relief * 100);
      const mistake = `this tile's height is not a number within ${MAX_RELIEF_M} m of its level's; it is ignored.`;
      warnings.push(warningAt(layer.name, { x, z }, mistake));
      return 0;
    };
    forEachTile(layer.chunks, (x, z, gid) => {
      const relief = byGid.get(gid) ?? readTile(x, z, gid);
      byGid.set(gid, relief);
      if (contains(level, { x, z })) centimetres[indexOf(level, x, z)] = relief;
    });
  }
  if (centimetres.some(Boolean)) level.heights = cornerMeans(level, centimetres);
}

function cornerMeans(level: Level, centimetres: Int16Array): Int16Array {
  const corners = new Int16Array((level.width + 1) * (level.depth + 1));
  for (let z = level.z, corner = 0; z <= level.z + level.depth; z++) {
    for (let x = level.x; x <= level.x + level.width; x++, corner++) {
      let sum = 0;
      let count = 0;
      for (let row = z - 1; row <= z; row++) {
        for (let column = x - 1; column <= x; column++) {
          if (cellAt(level, column, row) & Cell.Void) continue;
          sum += centimetres[indexOf(level, column, row)];
          count++;
        }
      }
      if (count > 0) corners[corner] = Math.round(sum / count);
    }
  }
  return corners;
}
