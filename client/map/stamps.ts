import {
  contains,
  forEachCell,
  grow,
  overlap,
  type Point,
  type Rect,
  type Scenery,
  type SceneryLayer,
  type SceneryRegion,
} from "footfall/client";
import { cellKey, touches } from "./cells.ts";
import { gidAt } from "./regions.ts";
import type { Tilesets } from "./tileset.ts";

/** One tile as it lies on the map, in metres, before it turns about its bottom left corner. */
export interface Stamp extends Rect {
  readonly gid: number;
  readonly rotation: number;
  readonly layer: SceneryLayer;
  /** The middle of the bottom edge of its cell or object: what it is sorted by, and which chunk owns it. */
  readonly foot: Point;
}

export interface Stamps {
  /** In drawing order. */
  readonly stamps: Stamp[];
  /** The keys of the cells that have a tile whose image is missing. */
  readonly missing: Set<number>;
}

/** Keeps a foot inside its own cell. */
const INSET_M = 0.001;

/** Around a stamp, however it is turned. */
export function boundsOf(stamp: Rect & { rotation: number }): Rect {
  if (stamp.rotation === 0) return stamp;
  return grow({ x: stamp.x, z: stamp.z + stamp.depth, width: 0, depth: 0 }, Math.hypot(stamp.width, stamp.depth));
}

/** The tiles of one surface that stand in `area` or stick out into it. */
export function stampsIn(
  area: Rect,
  surface: number,
  regions: readonly SceneryRegion[],
  { scenery, tilesets }: { scenery: Scenery; tilesets: Tilesets },
): Stamps {
  const stamps: Stamp[] = [];
  const missing = new Set<number>();
  const patches = Map.groupBy(
    regions.flatMap((region) => region.patches),
    (patch) => patch.layer,
  );
  const sprites = Map.groupBy(
    regions.flatMap((region) => region.sprites),
    (sprite) => sprite.layer,
  );

  const place = (layer: SceneryLayer, gid: number, corner: Point, object?: Rect & { rotation: number }): void => {
    const tile = tilesets.tile(gid);
    if (!tile) {
      missing.add(cellKey(corner.x, corner.z - INSET_M));
      return;
    }
    const { width: across, height: down } = tilesets.size(gid);
    const width = object?.width ?? across / scenery.tileWidth;
    const depth = object?.depth ?? down / scenery.tileHeight;
    const x = corner.x + layer.offsetX / scenery.tileWidth + (tile.set.offsetX * width) / across;
    const z = corner.z + layer.offsetY / scenery.tileHeight + (tile.set.offsetY * depth) / down - depth;
    const foot = { x: corner.x + (object ? width : 1) / 2, z: corner.z - INSET_M };
    const stamp = { gid, layer, x, z, width, depth, rotation: object?.rotation ?? 0, foot };
    if (contains(area, foot) || touches(area, boundsOf(stamp))) stamps.push(stamp);
  };

  scenery.layers.forEach((layer, index) => {
    if (layer.surface !== surface) return;
    const first = stamps.length;
    for (const patch of patches.get(index) ?? []) {
      forEachCell(overlap(patch, grow(area, tilesets.reach)), (x, z) => {
        const gid = gidAt(patch, x, z);
        if (gid !== 0) place(layer, gid, { x, z: z + 1 });
      });
    }
    for (const sprite of sprites.get(index) ?? []) place(layer, sprite.gid, sprite, sprite);
    // Southern tiles go over northern ones, whichever region each came from.
    stamps.push(...stamps.splice(first).sort((a, b) => a.foot.z - b.foot.z || a.foot.x - b.foot.x));
  });
  return { stamps, missing };
}
