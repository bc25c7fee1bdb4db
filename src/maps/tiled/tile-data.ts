import { gunzipSync, inflateSync, zstdDecompressSync } from "node:zlib";
import type { Rect } from "../../world/geometry.ts";
import type { Chunk } from "../artwork.ts";
import { MapError, messageOf, quote, type Source } from "../map-error.ts";
import type { LayerDocument } from "./documents.ts";
import { GID_MASK } from "./tilesets.ts";

const DECOMPRESS = { zlib: inflateSync, gzip: gunzipSync, zstd: zstdDecompressSync };
const GID_BYTES = Uint32Array.BYTES_PER_ELEMENT;

/** Decodes the tiles of `area` from any of the forms that Tiled saves them in. */
export function decodeChunk(source: Source, layer: LayerDocument, area: Rect, data: string | unknown[]): Chunk {
  const expected = area.width * area.depth;
  const gids =
    typeof data === "string" && layer.encoding === "base64"
      ? fromBase64(source, layer, data, expected)
      : fromNumbers(source, typeof data === "string" ? fieldsOf(data) : data, expected);
  // Flip bits without an id are no tile; some exporters leave them behind.
  for (let index = 0; index < expected; index++) if ((gids[index] & GID_MASK) === 0) gids[index] = 0;
  return { ...area, gids };
}

function* fieldsOf(csv: string): Iterable<unknown> {
  for (const [field] of csv.matchAll(/[^,\s]+/g)) yield Number.isNaN(Number(field)) ? field : Number(field);
}

function fromNumbers(source: Source, values: Iterable<unknown>, expected: number): Uint32Array {
  const gids = new Uint32Array(expected);
  let length = 0;
  for (const value of values) {
    if (typeof value !== "number" || value !== value >>> 0)
      throw new MapError(source, `${quote(value)} is not a tile id.`);
    gids[length++] = value;
  }
  checkLength(source, length, expected);
  return gids;
}

function fromBase64(source: Source, { compression }: LayerDocument, text: string, expected: number): Uint32Array {
  let bytes: Buffer = Buffer.from(text, "base64");
  try {
    if (compression) bytes = DECOMPRESS[compression](bytes, { maxOutputLength: Math.max(1, expected * GID_BYTES) });
  } catch (error) {
    const cause = error instanceof RangeError ? `it holds more than the ${expected} tiles it should` : messageOf(error);
    throw new MapError(source, `its ${compression} data cannot be unpacked: ${cause}.`);
  }
  checkLength(source, bytes.length / GID_BYTES, expected);
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const gids = new Uint32Array(expected);
  for (let index = 0; index < expected; index++) gids[index] = view.getUint32(index * GID_BYTES, true);
  return gids;
}

function checkLength(source: Source, length: number, expected: number): void {
  if (length !== expected)
    throw new MapError(source, `its data holds ${length} tiles; its size calls for ${expected}.`);
}

export function forEachTile(chunks: readonly Chunk[], visit: (x: number, z: number, gid: number) => void): void {
  for (const { x, z, width, depth, gids } of chunks) {
    for (let row = 0, index = 0; row < depth; row++) {
      for (let column = 0; column < width; column++, index++) {
        if (gids[index] !== 0) visit(x + column, z + row, gids[index]);
      }
    }
  }
}
