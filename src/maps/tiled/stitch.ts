import { basename, dirname } from "node:path";
import { isEmpty, overlap, type Point, type Rect, union } from "../../world/geometry.ts";
import { renumber } from "../chunks.ts";
import { checkCount, checkExtent, LIMITS } from "../limits.ts";
import { MapError, quote } from "../map-error.ts";
import { shapeOf } from "../shapes.ts";
import { type Layer, readTiledMap, sharedReading, type TiledMap } from "./tiled-map.ts";
import { GID_MASK, type Tileset, Tilesets } from "./tilesets.ts";
import { type Placement, readPlacements } from "./world-file.ts";

/** The ids set aside for a sheet that does not state its size. */
const UNSTATED_TILE_COUNT = 65_536;

/** Reads the pieces of a Tiled world as if they had been drawn in one map. */
export async function readTiledWorld(file: string): Promise<TiledMap> {
  const placements = await readPlacements(file);
  const shared = sharedReading();
  let quilt: Quilt | undefined;
  for (const placement of placements) {
    const piece = await readTiledMap(placement.file, shared).catch((error) => {
      if (!(error instanceof MapError)) throw error;
      throw new MapError({ file }, `its map ${quote(basename(placement.file))} cannot be read. ${error.message}`);
    });
    quilt ??= new Quilt(file, piece);
    quilt.add(piece, placement);
  }
  return (quilt as Quilt).finish();
}

interface JoinedLayer extends Layer {
  /** Equal for layers of different pieces that can be one. */
  readonly likeness: string;
  readonly chunks: Layer["chunks"][number][];
  readonly objects: Layer["objects"][number][];
}

class Quilt {
  private readonly file: string;
  private readonly first: TiledMap;
  private readonly frames: (Rect & { file: string })[] = [];
  private readonly tilesets = new Map<string, Tileset>();
  private readonly layers: JoinedLayer[] = [];
  private properties: TiledMap["properties"] = {};
  private extent: Rect | undefined;
  private nextGid = 1;

  constructor(file: string, first: TiledMap) {
    this.file = file;
    this.first = first;
  }

  add(piece: TiledMap, placement: Placement): void {
    const origin = this.originOf(piece, placement);
    const move = <Placed extends Point>(at: Placed): Placed => ({ ...at, x: at.x + origin.x, z: at.z + origin.z });
    for (const frame of piece.frames) this.claim(piece, move(frame));
    const translate = this.adoptTilesets(piece);
    this.properties = { ...piece.properties, ...this.properties };
    checkCount({ file: this.file }, Object.keys(this.properties).length, LIMITS.properties, "properties");

    const layers = this.joinLayers(piece);
    checkCount({ file: this.file }, this.layers.length, LIMITS.layers, "layers");
    checkCount({ file: this.file }, this.tilesets.size, LIMITS.tilesets, "tilesets");
    for (const [{ chunks, objects }, joined] of layers) {
      for (const chunk of chunks) {
        checkExtent({ file: this.file, layer: joined.name }, move(chunk));
        joined.chunks.push({ ...move(renumber(chunk, translate)), frame: chunk.frame && move(chunk.frame) });
      }
      for (const object of objects) {
        const shape = shapeOf(object.shape.kind, object.shape.points.map(move));
        joined.objects.push({ ...object, shape, gid: object.gid && translate(object.gid) });
      }
    }
  }

  finish(): TiledMap {
    const { file, frames, properties, layers } = this;
    return { ...this.first, file, frames, properties, layers, tilesets: new Tilesets([...this.tilesets.values()]) };
  }

  /** In cells. */
  private originOf(piece: TiledMap, { x, y }: Placement): Point {
    const { tileWidth, tileHeight } = this.first;
    const size = `${tileWidth} × ${tileHeight} pixels`;
    if (piece.tileWidth !== tileWidth || piece.tileHeight !== tileHeight) {
      const first = quote(basename(this.first.file));
      this.refuse(piece, `has cells of ${piece.tileWidth} × ${piece.tileHeight} pixels, but ${first} has ${size}`);
    }
    if (x % tileWidth !== 0 || y % tileHeight !== 0) {
      this.refuse(piece, `lies at ${x},${y}, which is not on the grid of ${size}`);
    }
    const origin = { x: x / tileWidth, z: y / tileHeight };
    checkExtent({ file: this.file }, { ...origin, width: 0, depth: 0 });
    return origin;
  }

  private claim(piece: TiledMap, frame: Rect): void {
    const under = this.frames.find((other) => !isEmpty(overlap(other, frame)));
    if (under) {
      const { x, z } = overlap(under, frame);
      this.refuse(piece, `overlaps ${quote(basename(under.file))} at cell ${x},${z}`);
    }
    this.frames.push({ ...frame, file: piece.file });
    this.extent = union(this.extent ?? frame, frame);
    checkExtent({ file: this.file }, this.extent);
  }

  /** Gives what turns the piece's tile ids into the world's. */
  private adoptTilesets(piece: TiledMap): (gid: number) => number {
    const shifts = new Map(piece.tilesets.all.map((own) => [own, this.adopt(own, piece).firstGid - own.firstGid]));
    return (gid) => {
      const tile = piece.tilesets.tile(gid);
      return tile ? gid + (shifts.get(tile.tileset) as number) : 0;
    };
  }

  private adopt(own: Tileset, piece: TiledMap): Tileset {
    const { firstGid, file, tilesById, ...document } = own;
    const key = file === piece.file ? JSON.stringify([dirname(file), document]) : file;
    const known = this.tilesets.get(key);
    if (known) return known;
    // Keeping the piece's own numbers, where they are free, saves translating its tiles.
    const adopted = { ...own, firstGid: Math.max(this.nextGid, firstGid) };
    const following = piece.tilesets.all.find((other) => other.firstGid > firstGid);
    const unstated = following ? following.firstGid - firstGid : UNSTATED_TILE_COUNT;
    const count = own.tiles.reduce((most, { id }) => Math.max(most, id + 1), own.tilecount || unstated);
    this.nextGid = adopted.firstGid + count;
    if (this.nextGid > GID_MASK) this.refuse(piece, "brings the world's tiles to more than Tiled can number");
    this.tilesets.set(key, adopted);
    return adopted;
  }

  /** Finds or makes the world's layer for each of the piece's, keeping the order in which the piece is drawn. */
  private joinLayers(piece: TiledMap): Map<Layer, JoinedLayer> {
    const joined = new Map<Layer, JoinedLayer>();
    const taken = new Set<JoinedLayer>();
    let last = -1;
    for (const layer of piece.layers) {
      const { chunks, objects, group: ownGroup, properties, ...looks } = layer;
      const likeness = JSON.stringify([looks, Object.entries(properties).sort(([a], [b]) => (a < b ? -1 : 1))]);
      const group = ownGroup && joined.get(ownGroup);
      // A group may be a level, which must be one whatever its place in the order.
      const index = this.layers.findIndex(
        (other, at) =>
          (at > last || layer.type === "group") &&
          other.group === group &&
          other.likeness === likeness &&
          !taken.has(other),
      );
      if (index < 0) this.layers.splice(++last, 0, { ...layer, likeness, group, chunks: [], objects: [] });
      const match = this.layers[index < 0 ? last : index];
      last = Math.max(last, index);
      joined.set(layer, match);
      taken.add(match);
    }
    return joined;
  }

  private refuse(piece: TiledMap, fault: string): never {
    throw new MapError({ file: this.file }, `its map ${quote(basename(piece.file))} ${fault}.`);
  }
}
