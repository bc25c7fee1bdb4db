import { realpath } from "node:fs/promises";
import { dirname, isAbsolute, relative, sep } from "node:path";
import type { MapImage } from "../artwork.ts";
import { Allowance, LIMITS } from "../limits.ts";
import { MapError, quote } from "../map-error.ts";
import { readBytes } from "../read-text.ts";
import { resolveFrom } from "../tiled/documents.ts";
import type { TiledMap } from "../tiled/tiled-map.ts";

// Images are served to anyone, and a map may come from anyone. So it can name no other kind of file, no SVG with its
// scripts, and no picture from elsewhere on the machine.

/** How each kind of file begins. */
const SIGNATURES = Object.entries({
  "image/png": /^\x89PNG\r\n/,
  "image/jpeg": /^\xff\xd8\xff/,
  "image/gif": /^GIF8[79]a/,
  "image/webp": /^RIFF.{4}WEBP/s,
  "image/bmp": /^BM.{4}\0{4}/s,
});
const SIGNATURE_BYTES = 12;

const NOT_AN_IMAGE = "is not a PNG, JPEG, GIF, WebP or BMP file";
const OUTSIDE = "is too far from the map to be published; move it, or name its folder with --image-root";

/** The images that the map may publish, by absolute path. The rest get warnings. */
export async function readImages(
  map: TiledMap,
  imageRoot: string | undefined,
  warnings: string[],
): Promise<Map<string, MapImage>> {
  const mapsRoots = [await rootOf(map.file), ...(imageRoot === undefined ? [] : [await realRoot(imageRoot)])];
  const allowance = new Allowance(LIMITS.imageBytes, "bytes in its images");
  const images = new Map<string, MapImage>();

  const faultOf = async (path: string, roots: readonly string[]): Promise<string | undefined> => {
    const real = await realpath(path).catch(() => undefined);
    if (real === undefined) return "is missing";
    if (!roots.some((root) => isInside(root, real))) return OUTSIDE;
    const bytes = await readBytes(real).catch(() => undefined);
    if (!bytes) return "cannot be read";
    allowance.spend(map, bytes.length);
    const start = bytes.toString("latin1", 0, SIGNATURE_BYTES);
    const [mediaType] = SIGNATURES.find(([, signature]) => signature.test(start)) ?? [];
    if (mediaType === undefined) return NOT_AN_IMAGE;
    images.set(path, { mediaType, bytes });
    return undefined;
  };

  for (const tileset of map.tilesets.all) {
    const roots = [...mapsRoots, await rootOf(tileset.file)];
    const faults: string[] = [];
    for (const image of new Set([tileset, ...tileset.tiles].flatMap((owner) => owner.image ?? []))) {
      const path = resolveFrom(tileset.file, image);
      const fault = images.has(path) ? undefined : await faultOf(path, roots);
      if (fault) faults.push(`${quote(image)} ${fault}`);
    }
    const others = faults.length > 1 ? `, and ${faults.length - 1} more cannot be used` : "";
    if (faults.length > 0) warnings.push(`Tileset ${quote(tileset.name)}: the image ${faults[0]}${others}.`);
  }
  return images;
}

/** Projects keep their art beside the folder of maps or of tilesets, so a file's images may be anywhere one level up. */
const rootOf = async (file: string): Promise<string> => dirname(await realpath(dirname(file)));

const realRoot = (folder: string): Promise<string> =>
  realpath(folder).catch(() => Promise.reject(new MapError({ file: folder }, "there is no such folder of images.")));

function isInside(folder: string, file: string): boolean {
  const way = relative(folder, file);
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}
