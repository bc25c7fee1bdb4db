import type { Rect } from "../world/geometry.ts";

export { REGION_SIZE } from "../world/tracts.ts";

/** What a renderer needs to draw a map, apart from the tiles themselves, which come by region. */
export interface Scenery {
  /** Pixels per cell. */
  readonly tileWidth: number;
  readonly tileHeight: number;
  readonly backgroundColor?: string;
  readonly tilesets: readonly SceneryTileset[];
  /** In Tiled's order, bottom first. Hidden layers and Footfall's data layers are left out. */
  readonly layers: readonly SceneryLayer[];
}

export interface SceneryTileset {
  readonly firstGid: number;
  readonly tileCount: number;
  readonly tileWidth: number;
  readonly tileHeight: number;
  readonly columns: number;
  readonly margin: number;
  readonly spacing: number;
  /** Pixels by which every tile is shifted. */
  readonly offsetX: number;
  readonly offsetY: number;
  /** A colour in the image to treat as transparent, as `#rrggbb`. */
  readonly transparentColor?: string;
  /** The sheet's image number; absent when the file is missing, and in a collection of images. */
  readonly image?: number;
  /** The tiles that have more to them than a place on the sheet. */
  readonly tiles: readonly SceneryTile[];
}

export interface SceneryTile {
  readonly id: number;
  /** In a collection of images: the tile's image number, and its rectangle in that image. */
  readonly source?: { image: number; x: number; y: number; width: number; height: number };
  readonly animation?: readonly { tile: number; durationMs: number }[];
}

export interface SceneryLayer {
  readonly surface: number;
  /** Under the characters, sorted among them by how far south, over them, or over them until they step under it. */
  readonly role: "below" | "sorted" | "above" | "roof";
  readonly opacity: number;
  readonly offsetX: number;
  readonly offsetY: number;
}

export interface SceneryRegion {
  readonly patches: readonly TilePatch[];
  readonly sprites: readonly ScenerySprite[];
}

/** The part of one layer that lies in one region. */
export interface TilePatch extends Rect {
  readonly layer: number;
  /** Row by row, with Tiled's flip bits; 0 is no tile. */
  readonly gids: Uint32Array;
}

/** A tile placed as an object, for decoration: only its picture is published. Metres and radians. */
export interface ScenerySprite {
  readonly layer: number;
  readonly gid: number;
  /** The bottom left corner, which it rotates about. */
  readonly x: number;
  readonly z: number;
  readonly width: number;
  readonly depth: number;
  readonly rotation: number;
}
