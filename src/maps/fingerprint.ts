import { createHash } from "node:crypto";
import type { Blueprint } from "../world/blueprint.ts";
import type { Artwork } from "./artwork.ts";

/** Hashes what was understood rather than the files, which say nothing of the options or of the reader's version. */
export function fingerprintOf({ levels, flights, things }: Blueprint, artwork: Artwork): string {
  const hash = createHash("sha256").update(JSON.stringify([flights, things, artwork.digest()]));
  for (const { cells, heights, ...level } of levels) {
    hash.update(JSON.stringify([level, heights?.length])).update(cells);
    if (heights) hash.update(heights);
  }
  return hash.digest("hex").slice(0, 16);
}
