import { readdir, stat } from "node:fs/promises";
import { basename, extname, join, resolve } from "node:path";
import { MapError, quote } from "./map-error.ts";
import { mapNameOf } from "./map-name.ts";
import { readBytes } from "./read-text.ts";
import { isWorldFile, readPlacements } from "./tiled/world-file.ts";

/** What a file has in it if it is a map, where its extension does not settle that. A damaged map still shows it. */
const SIGNS_BY_EXTENSION = new Map<string, RegExp[]>([
  [".tmx", []],
  [".tmj", []],
  [".world", []],
  [".json", [/"layers"\s*:/, /"tilewidth"\s*:/]],
  [".map", [/^height\s+\d/im]],
]);

export const isFolder = async (path: string): Promise<boolean> =>
  (await stat(path).catch(() => undefined))?.isDirectory() ?? false;

/** The maps and Tiled worlds directly in a folder, by name, apart from the maps that those worlds are made of. */
export async function findMaps(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true });
  const files = entries
    .filter((entry) => !entry.isDirectory() && !entry.name.startsWith("."))
    .map((entry) => join(folder, entry.name))
    .sort();
  const placements = await Promise.all(files.filter(isWorldFile).map(readPlacements));
  const pieces = new Set(placements.flat().map((placement) => placement.file));

  const byName = new Map<string, string>();
  for (const file of files) {
    if (pieces.has(resolve(file)) || !(await isMap(file))) continue;
    const name = mapNameOf(file);
    const twin = byName.get(name);
    if (twin) {
      const both = `${quote(basename(twin))} and ${quote(basename(file))}`;
      throw new MapError({ file: folder }, `${both} are both the map ${quote(name)}; rename or move one.`);
    }
    byName.set(name, file);
  }
  if (byName.size === 0) throw new MapError({ file: folder }, "it holds no map (.tmx, .tmj, .json, .world or .map).");
  return [...byName.keys()].sort().map((name) => byName.get(name) as string);
}

async function isMap(file: string): Promise<boolean> {
  const signs = SIGNS_BY_EXTENSION.get(extname(file).toLowerCase());
  if (!signs) return false;
  const text = signs.length > 0 ? (await readBytes(file)).toString() : "";
  return signs.every((sign) => sign.test(text));
}
