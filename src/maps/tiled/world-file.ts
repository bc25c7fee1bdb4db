import { readdir } from "node:fs/promises";
import { dirname, extname, resolve } from "node:path";
import { runInNewContext } from "node:vm";
import { z } from "zod";
import { messageOf } from "../../world/message-of.ts";
import { Budget, checkCount, LIMITS } from "../limits.ts";
import { briefly, MapError, quote } from "../map-error.ts";
import { listOf, pixels, readDocument, resolveFrom } from "./documents.ts";

/** A pattern can be written to backtrack for years. */
const MATCH_MS = 1000;
const MAX_PATTERNS = 64;

const offset = pixels.default(0);
const multiplier = pixels.default(1);

const Pattern = z.object({
  regexp: z.string(),
  multiplierX: multiplier,
  multiplierY: multiplier,
  offsetX: offset,
  offsetY: offset,
});

const WorldDocument = z.object({
  maps: listOf(z.object({ fileName: z.string(), x: offset, y: offset })).default([]),
  patterns: listOf(Pattern)
    .refine(({ length }) => length <= MAX_PATTERNS, `the limit is ${MAX_PATTERNS}`)
    .default([]),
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
  const { maps, patterns } = await readDocument(WorldDocument, "world", file, new Budget());
  const siblings = patterns.length === 0 ? [] : (await readdir(dirname(file))).sort();
  const listed = maps.map(({ fileName, x, y }) => ({ file: resolveFrom(file, fileName), x, y }));
  const matched = patterns.flatMap((pattern) => match(file, pattern, siblings));
  // A map that is both listed and matched counts once.
  const placements = new Map([...listed, ...matched].map((placement) => [JSON.stringify(placement), placement]));
  if (placements.size === 0) throw new MapError({ file }, "it lists no maps, and no file beside it matches a pattern.");
  checkCount({ file }, placements.size, LIMITS.pieces, "pieces");
  return [...placements.values()];
}

function match(file: string, pattern: z.infer<typeof Pattern>, names: readonly string[]): Placement[] {
  const refuse = (fault: string): never => {
    throw new MapError({ file }, `its pattern ${quote(pattern.regexp)} ${fault}.`);
  };
  let matches: (RegExpExecArray | null)[];
  try {
    const regexp = new RegExp(pattern.regexp);
    matches = runInNewContext("run()", { run: () => names.map((name) => regexp.exec(name)) }, { timeout: MATCH_MS });
  } catch (error) {
    return refuse(`cannot be used (${briefly(messageOf(error))})`);
  }
  return names.flatMap((name, index) => {
    const found = matches[index];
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
