import { Cell } from "../world/cells.ts";
import type { Level } from "../world/surface.ts";
import { checkExtent } from "./limits.ts";
import { MapError } from "./map-error.ts";
import { readText } from "./read-text.ts";
import { sharedCells } from "./shared-memory.ts";

const FREE = ".GS";

/** Reads a grid in the format of the Moving AI pathfinding benchmarks, as flat ground. */
export async function readMovingAi(file: string): Promise<Level> {
  const lines = (await readText(file))
    .split(/[\r\n]+/)
    .map((line) => line.trim())
    .filter(Boolean);
  const start = lines.findIndex((line) => line.toLowerCase() === "map");
  const header = lines.slice(0, Math.max(start, 0)).join("\n");
  const [width, depth] = [/^width\s+(\d+)$/im, /^height\s+(\d+)$/im].map((field) => Number(field.exec(header)?.[1]));
  if (!width || !depth) {
    throw new MapError({ file }, 'a Moving AI map starts with the lines "height N", "width N" and "map".');
  }
  checkExtent({ file }, { x: 0, z: 0, width, depth });

  const rows = lines.slice(start + 1);
  if (rows.length !== depth) throw new MapError({ file }, `it has ${rows.length} rows; its header says ${depth}.`);
  const cells = sharedCells(width * depth);
  for (const [z, row] of rows.entries()) {
    if (row.length !== width) {
      throw new MapError({ file }, `row ${z} has ${row.length} cells; its header says ${width}.`);
    }
    for (let x = 0; x < width; x++) if (!FREE.includes(row[x])) cells[z * width + x] = Cell.Solid;
  }
  return { name: "ground", floor: 0, x: 0, z: 0, width, depth, cells, baseHeight: 0 };
}
