import { hash } from "node:crypto";
import zlib from "node:zlib";
import type { Rect } from "../../world/geometry.ts";
import { messageOf } from "../../world/message-of.ts";
import {
  discard,
  GID_BYTES,
  gidsIn,
  idsIn,
  PACKED_SIDE,
  type PackedChunk,
  pack,
  renumber,
  unpackingTo,
} from "../chunks.ts";
import { MapError, quote, type Source } from "../map-error.ts";
import type { LayerDocument } from "./documents.ts";
import { GID_MASK } from "./tilesets.ts";

const DECOMPRESS = { zlib: zlib.inflateSync, gzip: zlib.gunzipSync, zstd: zlib.zstdDecompressSync };

/** Reads the tiles of `area` from any of the forms that Tiled saves them in, and leaves out what is empty. */
export function readChunks(source: Source, layer: LayerDocument, area: Rect, data: string | unknown[]): PackedChunk[] {
  const chunks =
    typeof data === "string" && layer.encoding === "base64"
      ? fromBase64(source, layer.compression, area, Buffer.from(data, "base64"))
      : pack({
          ...area,
          gids: fromNumbers(source, typeof data === "string" ? fieldsOf(data) : data, area.width * area.depth),
        });
  // Flip bits without an id are no tile; some exporters leave them behind.
  return chunks
    .map((chunk) => renumber(chunk, (gid) => (gid & GID_MASK ? gid : 0)))
    .filter(({ used }) => used.length > 0);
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

function fromBase64(
  source: Source,
  compression: LayerDocument["compression"],
  area: Rect,
  saved: Buffer,
): PackedChunk[] {
  const expected = area.width * area.depth;
  const unpackGids = (): Uint32Array => {
    let bytes = saved;
    try {
      if (compression) bytes = DECOMPRESS[compression](saved, unpackingTo(expected));
    } catch (error) {
      const cause =
        error instanceof RangeError ? `it holds more than the ${expected} tiles it should` : messageOf(error);
      throw new MapError(source, `its ${compression} data cannot be unpacked: ${cause}.`);
    }
    checkLength(source, bytes.length / GID_BYTES, expected);
    return gidsIn(bytes);
  };
  const canStayAsSaved = compression !== "" && Math.max(area.width, area.depth) <= PACKED_SIDE;
  if (!canStayAsSaved) return pack({ ...area, gids: unpackGids() });
  const gids = unpackGids();
  const used = idsIn(gids);
  discard(gids);
  return [{ ...area, used, digest: hash("sha256", saved), unpackGids }];
}

function checkLength(source: Source, length: number, expected: number): void {
  if (length !== expected)
    throw new MapError(source, `its data holds ${length} tiles; its size calls for ${expected}.`);
}
