import { readdir } from "node:fs/promises";
import { dirname, extname, resolve } from "node:path";
import { z } from "zod";
import { messageOf } from "../../world/message-of.ts";
import { MapError, quote } from "../map-error.ts";
import { readDocument, resolveFrom } from "./documents.ts";

const pixels = z.number().default(0);
const multiplier = z.number().default(1);

const Pattern = z.object({
  regexp: z.string(),
  multiplierX: multiplier,
  multiplierY: multiplier,
  offsetX: pixels,
  offsetY: pixels,
});

const WorldDocument = z.object({
  maps: z.array(z.object({ fileName: z.string(), x: pixels, y: pixels })).default([]),
  patterns: z.array(Pattern).default([]),
});

/** One map of a Tiled world: its absolute path, and where its origin lies, in pixels. */
export interface Placement {
  readonly file: string;
  readonly x: number;
  readonly y: number;
}

export const isWorldFile = (file: string): boolean => extname(file).toLowerCase() === ".world";

/** The listed maps in their order, then those that the patterns match, by name. */
export async function readPlacements(file: string): Promise<Placement[]> {
  const { maps, patterns } = await readDocument(WorldDocument, "world", file);
  const siblings = patterns.length === 0 ? [] : (await readdir(dirname(file))).sort();
  const listed = maps.map(({ fileName, x, y }) => ({ file: resolveFrom(file, fileName), x, y }));
  const matched = patterns.flatMap((pattern) => match(file, pattern, siblings));
  // A map that is both listed and matched counts once.
  const placements = new Map([...listed, ...matched].map((placement) => [JSON.stringify(placement), placement]));
  if (placements.size === 0) throw new MapError({ file }, "it lists no maps, and no file beside it matches a pattern.");
  return [...placements.values()];
}

function match(file: string, pattern: z.infer<typeof Pattern>, names: readonly string[]): Placement[] {
  const refuse = (fault: string): never => {
    throw new MapError({ file }, `its pattern ${quote(pattern.regexp)} ${fault}.`);
  };
  let regexp: RegExp;
  try {
    regexp = new RegExp(pattern.regexp);
  } catch (error) {
    return refuse(`cannot be read (${messageOf(error)})`);
  }
  return names.flatMap((name) => {
    const found = regexp.exec(name);
    if (!found) return [];
    const [column, row] = [Number(found[1]), Number(found[2])];
    if (!Number.isInteger(column + row)) refuse(`must capture two whole numbers, and does not in ${quote(name)}`);
    return {
      file: resolve(dirname(file), name),
      x: column * pattern.multiplierX + pattern.offsetX,
      y: row * pattern.multiplierY + pattern.offsetY,
    };
  });
}
