import type { Scenery, SceneryTile, SceneryTileset } from "footfall/client";

export const FLIP_HORIZONTAL = 0x8000_0000;
export const FLIP_VERTICAL = 0x4000_0000;
export const FLIP_DIAGONAL = 0x2000_0000;
const ID_BITS = 0x0fff_ffff;

/** Where a tile's picture is, and how it sits on the map. All in pixels. */
export interface Tile {
  readonly image: number;
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
  readonly set: SceneryTileset;
  readonly animation?: SceneryTile["animation"];
}

/** Looks up a map's tiles by gid, with or without Tiled's flip bits. */
export class Tilesets {
  /** The most cells by which a tile can stick out of its own. */
  readonly reach: number;
  private readonly sets: readonly SceneryTileset[];
  private readonly hasImage: (image: number) => boolean;
  private readonly known = new Map<number, Tile | undefined>();

  constructor({ tilesets, layers, tileWidth, tileHeight }: Scenery, hasImage: (image: number) => boolean) {
    this.sets = tilesets.toSorted((a, b) => b.firstGid - a.firstGid);
    this.hasImage = hasImage;
    const largest = (values: number[]): number => values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
    const shift = largest([...tilesets, ...layers].flatMap(({ offsetX, offsetY }) => [offsetX, offsetY]));
    const pictures = tilesets.flatMap((set) => set.tiles.flatMap(({ source }) => source ?? []));
    const side = largest([
      ...tilesets.flatMap((set) => [set.tileWidth, set.tileHeight]),
      ...pictures.flatMap(({ width, height }) => [width, height]),
    ]);
    this.reach = Math.max(0, Math.ceil((side + 2 * shift) / Math.min(tileWidth, tileHeight)) - 1);
  }

  /** Undefined when the tile's image is missing. */
  tile(gid: number): Tile | undefined {
    const id = gid & ID_BITS;
    if (!this.known.has(id)) this.known.set(id, this.find(id));
    return this.known.get(id);
  }

  /** A tile's size in pixels once it is flipped. */
  size(gid: number): { width: number; height: number } {
    const { width, height } = this.tile(gid) ?? { width: 1, height: 1 };
    return gid & FLIP_DIAGONAL ? { width: height, height: width } : { width, height };
  }

  /** The gid that an animated tile shows at a time, flipped as it is. Any other tile shows itself. */
  frameAt(gid: number, timeMs: number): number {
    const tile = this.tile(gid);
    if (!tile?.animation) return gid;
    let remainingMs = timeMs % tile.animation.reduce((sum, frame) => sum + frame.durationMs, 0);
    for (const frame of tile.animation) {
      remainingMs -= frame.durationMs;
      if (remainingMs < 0) return ((gid & ~ID_BITS) | (tile.set.firstGid + frame.tile)) >>> 0;
    }
    return gid;
  }

  private find(gid: number): Tile | undefined {
    const set = this.sets.find(({ firstGid }) => firstGid <= gid);
    if (!set) return undefined;
    const id = gid - set.firstGid;
    const details = set.tiles.find((tile) => tile.id === id);
    const source = details?.source ?? placeOnSheet(set, id);
    return source && this.hasImage(source.image) ? { ...source, set, animation: details?.animation } : undefined;
  }
}

function placeOnSheet(set: SceneryTileset, id: number): SceneryTile["source"] {
  const { image, columns, margin, spacing, tileWidth: width, tileHeight: height } = set;
  if (image === undefined) return undefined;
  const x = margin + (id % columns) * (width + spacing);
  const y = margin + Math.floor(id / columns) * (height + spacing);
  return { image, x, y, width, height };
}
