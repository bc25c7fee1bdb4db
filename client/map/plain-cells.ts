import { Cell, cellAt, forEachCell, overlap, type Rect, type Surface, type Terrain } from "footfall/client";
import { cellKey } from "./cells.ts";
import type { Stamps } from "./stamps.ts";

/** The cells to paint in plain collision colours, under a level's tiles and over them. */
export interface PlainCells {
  readonly under: [x: number, z: number][];
  readonly over: [x: number, z: number][];
}

/** Plain colours stand in wherever the tiles would not tell where one can walk. */
export function plainCellsIn(
  area: Rect,
  level: Surface,
  terrain: Terrain,
  tiles: Stamps,
  hasLayers: boolean,
): PlainCells {
  const plain: PlainCells = { under: [], over: [] };
  const tiled = new Set(tiles.stamps.map(({ foot }) => cellKey(foot.x, foot.z)));
  const authored = terrain.blueprint.levels[level.id];
  forEachCell(overlap(area, level), (x, z) => {
    const cell = cellAt(level, x, z);
    if (cell & Cell.Void) return;
    const isSolid = (cell & Cell.Solid) !== 0;
    const isMissing = tiles.missing.has(cellKey(x, z));
    const isEdited = ((cell ^ cellAt(authored, x, z)) & Cell.Solid) !== 0;
    if (isEdited || (isMissing && isSolid)) plain.over.push([x, z]);
    else if (!hasLayers || isMissing || !(isSolid || tiled.has(cellKey(x, z)))) plain.under.push([x, z]);
  });
  return plain;
}
