import { createHash } from "node:crypto";
import { REGION_SIZE, type Scenery, type SceneryRegion, type ScenerySprite } from "../protocol/scenery.ts";
import { indexOf } from "../world/cells.ts";
import { forEachCell, overlap, type Rect, union } from "../world/geometry.ts";

/** A rectangle of tiles: global ids with Tiled's flip bits, row by row. 0 is no tile. */
export interface Chunk<Gids = Uint32Array> extends Rect {
  readonly gids: Gids;
}

interface StoredRegion {
  /** At two bytes a tile unless one of them is flipped. */
  readonly patches: (Chunk<Uint16Array | Uint32Array> & { readonly layer: number })[];
  readonly sprites: ScenerySprite[];
}

const NO_SCENERY: Scenery = { tileWidth: 32, tileHeight: 32, tilesets: [], layers: [] };

const regionOf = (metres: number): number => Math.floor(metres / REGION_SIZE);
const keyOf = (x: number, z: number): string => `${x},${z}`;

/** How a map looks, kept by region. */
export class Artwork {
  readonly scenery: Scenery;
  /** Absolute paths, by image number. */
  readonly images: string[];
  private readonly regions = new Map<string, StoredRegion>();

  private readonly hash = createHash("sha256");

  /** `imageDigests` has a hash of each image's bytes, by absolute path. */
  constructor(scenery: Scenery = NO_SCENERY, imageDigests: ReadonlyMap<string, string> = new Map()) {
    this.scenery = scenery;
    this.images = [...imageDigests.keys()];
    this.hash.update([...imageDigests.values()].join());
  }

  /** Changes with anything that would be drawn differently. */
  digest(): string {
    return this.hash.copy().update(JSON.stringify(this.scenery)).digest("hex");
  }

  region(x: number, z: number): SceneryRegion {
    const { patches = [], sprites = [] } = this.regions.get(keyOf(x, z)) ?? {};
    return { patches: patches.map((patch) => ({ ...patch, gids: new Uint32Array(patch.gids) })), sprites };
  }

  /** Cuts one layer's tiles along the region borders. */
  addTiles(layer: number, chunks: readonly Chunk[]): void {
    const pieces = chunks.flatMap(splitByRegion);
    for (const [key, inRegion] of Map.groupBy(pieces, (piece) => piece.key)) {
      const area = inRegion.map((piece) => piece.area).reduce(union);
      const gids = new Uint32Array(area.width * area.depth);
      for (const { chunk, area: part } of inRegion) {
        for (let z = part.z; z < part.z + part.depth; z++) {
          const first = indexOf(chunk, part.x, z);
          gids.set(chunk.gids.subarray(first, first + part.width), indexOf(area, part.x, z));
        }
      }
      this.hash.update(JSON.stringify([layer, area])).update(gids);
      const isWide = gids.some((gid) => gid > 0xffff);
      this.stored(key).patches.push({ layer, ...area, gids: isWide ? gids : new Uint16Array(gids) });
    }
  }

  /** A sprite belongs to the region of its bottom left cell. */
  addSprite(sprite: ScenerySprite): void {
    this.hash.update(JSON.stringify(sprite));
    this.stored(keyOf(regionOf(sprite.x), regionOf(Math.ceil(sprite.z) - 1))).sprites.push(sprite);
  }

  private stored(key: string): StoredRegion {
    const region = this.regions.get(key) ?? { patches: [], sprites: [] };
    this.regions.set(key, region);
    return region;
  }
}

function splitByRegion(chunk: Chunk): { key: string; chunk: Chunk; area: Rect }[] {
  const [x, z] = [regionOf(chunk.x), regionOf(chunk.z)];
  const width = regionOf(chunk.x + chunk.width - 1) - x + 1;
  const depth = regionOf(chunk.z + chunk.depth - 1) - z + 1;
  const pieces: ReturnType<typeof splitByRegion> = [];
  forEachCell({ x, z, width, depth }, (column, row) => {
    const region = { x: column * REGION_SIZE, z: row * REGION_SIZE, width: REGION_SIZE, depth: REGION_SIZE };
    const area = boundsOfTiles(chunk, overlap(chunk, region));
    if (area) pieces.push({ key: keyOf(column, row), chunk, area });
  });
  return pieces;
}

/** The smallest rectangle around the chunk's tiles in `area`, if it has any there. */
export function boundsOfTiles(chunk: Chunk, area: Rect = chunk): Rect | undefined {
  let [west, north, east, south] = [Infinity, Infinity, -Infinity, -Infinity];
  for (let z = area.z; z < area.z + area.depth; z++) {
    const start = indexOf(chunk, area.x, z);
    const row = chunk.gids.subarray(start, start + area.width);
    const first = row.findIndex(Boolean);
    if (first < 0) continue;
    [west, east] = [Math.min(west, area.x + first), Math.max(east, area.x + row.findLastIndex(Boolean))];
    [north, south] = [Math.min(north, z), z];
  }
  return west > east ? undefined : { x: west, z: north, width: east - west + 1, depth: south - north + 1 };
}
