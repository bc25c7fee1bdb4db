import { copyFile, mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { overlap } from "../../world/geometry.ts";
import { seededRandom } from "../../world/random.ts";
import { PACKED_SIDE, squaresOver } from "../chunks.ts";
import { LIMITS } from "../limits.ts";
import { KIT_FOLDER, readKit } from "./kit.ts";
import { mapJson, TILE } from "./layers.ts";
import { natureOf } from "./nature.ts";
import { drawPiece } from "./piece.ts";
import { planRoads } from "./roads.ts";
import { planSettlements } from "./settlements.ts";

/** Room for one hamlet. */
const MIN_SIDE = 64;

export interface GenerateOptions {
  /** In cells. */
  readonly width: number;
  readonly depth: number;
  readonly seed: number;
  readonly onProgress?: (piecesDone: number, pieces: number) => void;
}

/** Writes a Tiled world, its maps and their tilesets into a folder, over any files of the same names. Gives its path. */
export async function generateWorld(
  folder: string,
  { width, depth, seed, onProgress }: GenerateOptions,
): Promise<string> {
  checkSize(width, depth);
  const bounds = { x: 0, z: 0, width, depth };
  const [kit, nature, random] = [await readKit(), natureOf(seed), seededRandom(~seed)];
  const network = planRoads(bounds, nature, random);
  const plan = { seed, nature, roads: network.roads, settlements: planSettlements(bounds, network, kit, random) };

  for (const inner of ["pieces", "tilesets"]) await mkdir(join(folder, inner), { recursive: true });
  for (const name of kit.tilesets.flatMap((tileset) => [`${tileset.name}.tsj`, `${tileset.name}.png`])) {
    await copyFile(new URL(name, KIT_FOLDER), join(folder, "tilesets", name));
  }
  const pieces = squaresOver(bounds, PACKED_SIDE).map((square) => overlap(square, bounds));
  const maps = [];
  for (const piece of pieces) {
    const fileName = `pieces/${piece.x / PACKED_SIDE}-${piece.z / PACKED_SIDE}.tmj`;
    await writeFile(join(folder, fileName), mapJson(piece, drawPiece(piece, plan, kit), kit.tilesets, "../tilesets/"));
    maps.push({
      fileName,
      x: piece.x * TILE,
      y: piece.z * TILE,
      width: piece.width * TILE,
      height: piece.depth * TILE,
    });
    onProgress?.(maps.length, pieces.length);
  }
  // Last, so that a run that is cut short leaves no new world with pieces missing.
  const file = join(folder, "world.world");
  await writeFile(file, `${JSON.stringify({ type: "world", onlyShowAdjacentMaps: true, maps }, null, 2)}\n`);
  return file;
}

function checkSize(width: number, depth: number): void {
  const isSide = (side: number): boolean => Number.isInteger(side) && side >= MIN_SIDE && side <= LIMITS.coordinate;
  if (isSide(width) && isSide(depth) && width * depth <= LIMITS.cells) return;
  throw new RangeError(
    `A world's sides are ${MIN_SIDE} to ${LIMITS.coordinate} cells, and its area at most that of 4096 × 4096; got ${width} × ${depth}.`,
  );
}
