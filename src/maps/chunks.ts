import { hash } from "node:crypto";
import zlib, { constants } from "node:zlib";
import { indexOf } from "../world/cells.ts";
import { forEachCell, overlap, type Rect } from "../world/geometry.ts";

/** A rectangle of tiles: global ids with Tiled's flip bits, row by row. 0 is no tile. */
export interface Chunk extends Rect {
  readonly gids: Uint32Array;
}

/** A chunk that stays compressed between uses, so that a large world's layers are never all in memory. */
export interface PackedChunk extends Rect {
  /** Each id in it, once, apart from 0. Often this is enough to know that it need not be unpacked. */
  readonly used: readonly number[];
  /** Differs between chunks whose ids do. */
  readonly digest: string;
  /** The extent of the finite map that it is from. Tiles outside it are drawn, but are no ground. */
  readonly frame?: Rect;
  /** Gives a new array each time. */
  unpackGids(): Uint32Array;
}

/** The longest side of a packed chunk: unpacking one to serve a region must be quick. */
export const PACKED_SIDE = 256;
export const GID_BYTES = Uint32Array.BYTES_PER_ELEMENT;

export const unpack = ({ x, z, width, depth, unpackGids }: PackedChunk): Chunk => ({
  x,
  z,
  width,
  depth,
  gids: unpackGids(),
});

/** Tiled's ids are little-endian, as is every machine that a browser runs on. */
export const gidsIn = (bytes: Buffer): Uint32Array =>
  new Uint32Array(bytes.buffer, bytes.byteOffset, bytes.length / GID_BYTES);

/** Frees an unpacked array at once. Left to the collector, a large world's would pile up by tens of megabytes. */
export function discard({ buffer, length }: Uint32Array): void {
  // Smaller ones may be part of Node's pool of buffers.
  if (length * GID_BYTES > Buffer.poolSize) (buffer as ArrayBuffer).transfer(0);
}

/** Tells zlib how much to expect, so that it unpacks into one buffer, and no more than that. */
export const unpackingTo = (cells: number): { chunkSize: number; maxOutputLength: number } => ({
  chunkSize: cells * GID_BYTES + constants.Z_MIN_CHUNK,
  maxOutputLength: Math.max(1, cells * GID_BYTES),
});

/** Cuts a chunk to size and compresses the parts that have tiles. */
export function pack(chunk: Chunk): PackedChunk[] {
  return squaresOver(chunk, PACKED_SIDE).flatMap((square) => {
    const area = overlap(chunk, square);
    const { gids } = compose(area, [chunk]);
    const used = idsIn(gids);
    if (used.length === 0) return [];
    return { ...area, used, digest: hash("sha256", gids), unpackGids: compress(gids) };
  });
}

function compress(gids: Uint32Array): PackedChunk["unpackGids"] {
  // A copy, because the result is a view of a larger buffer.
  const bytes = new Uint8Array(zlib.zstdCompressSync(gids, { params: { [constants.ZSTD_c_compressionLevel]: 1 } }));
  const options = unpackingTo(gids.length);
  return () => gidsIn(zlib.zstdDecompressSync(bytes, options));
}

/** The squares of a grid through the origin that an area touches. */
export function squaresOver({ x, z, width, depth }: Rect, side: number): Rect[] {
  const [west, north] = [Math.floor(x / side), Math.floor(z / side)];
  const [east, south] = [Math.ceil((x + width) / side), Math.ceil((z + depth) / side)];
  const squares: Rect[] = [];
  forEachCell({ x: west, z: north, width: east - west, depth: south - north }, (column, row) =>
    squares.push({ x: column * side, z: row * side, width: side, depth: side }),
  );
  return squares;
}

/** Copies what the chunks have in `area`. */
export function compose(area: Rect, chunks: readonly Chunk[]): Chunk {
  const gids = new Uint32Array(area.width * area.depth);
  for (const chunk of chunks) {
    const part = overlap(area, chunk);
    for (let z = part.z; z < part.z + part.depth; z++) {
      const [from, to] = [indexOf(chunk, part.x, z), indexOf(area, part.x, z)];
      // The blank part of a chunk may lie over a neighbouring map of the same world.
      for (let column = 0; column < part.width; column++) gids[to + column] ||= chunk.gids[from + column];
    }
  }
  return { ...area, gids };
}

/** Spares {@link idsIn} nearly all of its look-ups in a set. */
const RECENT_IDS = 4096;
const recent = new Int32Array(RECENT_IDS);

export function idsIn(gids: Uint32Array): number[] {
  const used = new Set<number>();
  recent.fill(0);
  for (let index = 0, count = gids.length | 0; index < count; index++) {
    const gid = gids[index] | 0;
    if (gid === 0 || recent[gid & (RECENT_IDS - 1)] === gid) continue;
    recent[gid & (RECENT_IDS - 1)] = gid;
    used.add(gid >>> 0);
  }
  return [...used];
}

/** The same chunk with each id replaced. */
export function renumber(chunk: PackedChunk, translate: (gid: number) => number): PackedChunk {
  const changes = new Map(chunk.used.map((gid) => [gid, translate(gid)] as const).filter(([from, to]) => from !== to));
  if (changes.size === 0) return chunk;
  return {
    ...chunk,
    used: [...new Set(chunk.used.map(translate))].filter(Boolean),
    digest: hash("sha256", JSON.stringify([chunk.digest, ...changes])),
    unpackGids: () => {
      const gids = chunk.unpackGids();
      for (let index = 0, from = 0, to = 0; index < gids.length; index++) {
        if (gids[index] !== from) {
          from = gids[index];
          to = changes.get(from) ?? from;
        }
        gids[index] = to;
      }
      return gids;
    },
  };
}

/** Visits the tiles that lie `within` an area. */
export function forEachTile(
  chunks: readonly PackedChunk[],
  within: Rect,
  visit: (x: number, z: number, gid: number) => void,
): void {
  for (const chunk of chunks) {
    const gids = chunk.unpackGids();
    const { x: west, z: north, width, depth } = overlap(overlap(chunk, chunk.frame ?? chunk), within);
    for (let z = north; z < north + depth; z++) {
      for (let x = west, index = indexOf(chunk, x, z); x < west + width; x++, index++) {
        if (gids[index] !== 0) visit(x, z, gids[index]);
      }
    }
    discard(gids);
  }
}

/** The smallest rectangle around the chunk's tiles in an area, if it has any there. */
export function boundsOfTiles(chunk: Chunk, within: Rect = chunk): Rect | undefined {
  const area = overlap(chunk, within);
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
