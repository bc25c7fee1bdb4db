import { createHash, hash } from "node:crypto";
import { REGION_SIZE, type Scenery, type SceneryRegion, type ScenerySprite } from "../protocol/scenery.ts";
import { type Point, union } from "../world/geometry.ts";
import { boundsOfTiles, compose, type PackedChunk, squaresOver, unpack } from "./chunks.ts";

/** An image as it was when its map was loaded. */
export interface MapImage {
  readonly mediaType: string;
  readonly bytes: Buffer;
}

interface StoredRegion {
  /** Those that reach into the region, by layer. */
  readonly chunks: Map<number, PackedChunk[]>;
  readonly sprites: ScenerySprite[];
}

const NO_SCENERY: Scenery = { tileWidth: 32, tileHeight: 32, tilesets: [], layers: [] };

const keyOf = ({ x, z }: Point): string => `${Math.floor(x / REGION_SIZE)},${Math.floor(z / REGION_SIZE)}`;

/** How a map looks, kept by region, and compressed until one is asked for. */
export class Artwork {
  readonly scenery: Scenery;
  /** Absolute paths, by image number. */
  readonly images: string[];
  readonly imageFiles: readonly MapImage[];
  private readonly regions = new Map<string, StoredRegion>();

  private readonly hash = createHash("sha256");

  /** `images` are by absolute path. */
  constructor(scenery: Scenery = NO_SCENERY, images: ReadonlyMap<string, MapImage> = new Map()) {
    this.scenery = scenery;
    this.images = [...images.keys()];
    this.imageFiles = [...images.values()];
    this.hash.update(this.imageFiles.map(({ bytes }) => hash("sha256", bytes)).join());
  }

  /** Changes with anything that would be drawn differently. */
  digest(): string {
    return this.hash.copy().update(JSON.stringify(this.scenery)).digest("hex");
  }

  hasRegion(x: number, z: number): boolean {
    return this.regions.has(keyOf({ x: x * REGION_SIZE, z: z * REGION_SIZE }));
  }

  region(x: number, z: number): SceneryRegion {
    const square = { x: x * REGION_SIZE, z: z * REGION_SIZE, width: REGION_SIZE, depth: REGION_SIZE };
    const { chunks = [], sprites = [] } = this.regions.get(keyOf(square)) ?? {};
    const patches = [...chunks].flatMap(([layer, packed]) => {
      const unpacked = packed.map(unpack);
      const areas = unpacked.flatMap((chunk) => boundsOfTiles(chunk, square) ?? []);
      return areas.length === 0 ? [] : { layer, ...compose(areas.reduce(union), unpacked) };
    });
    return { patches, sprites };
  }

  addTiles(layer: number, chunks: readonly PackedChunk[]): void {
    for (const chunk of chunks) {
      this.hash.update(JSON.stringify([layer, chunk.x, chunk.z, chunk.width, chunk.digest]));
      for (const square of squaresOver(chunk, REGION_SIZE)) {
        const byLayer = this.regionAt(square).chunks;
        const inLayer = byLayer.get(layer) ?? [];
        inLayer.push(chunk);
        byLayer.set(layer, inLayer);
      }
    }
  }

  /** A sprite belongs to the region of its bottom left cell. */
  addSprite(sprite: ScenerySprite): void {
    this.hash.update(JSON.stringify(sprite));
    this.regionAt({ x: sprite.x, z: Math.ceil(sprite.z) - 1 }).sprites.push(sprite);
  }

  private regionAt(point: Point): StoredRegion {
    const region = this.regions.get(keyOf(point)) ?? { chunks: new Map(), sprites: [] };
    this.regions.set(keyOf(point), region);
    return region;
  }
}
