import { finishBlueprint } from "../../src/world/blueprint.ts";
import { Cell } from "../../src/world/cells.ts";
import { Terrain } from "../../src/world/terrain.ts";

const CELLS = { "#": Cell.Solid, "~": Cell.Water, ",": Cell.Indoor, " ": Cell.Void };

/** A level from rows of text: `#` wall, `~` water, `,` indoors, space void, and anything else open ground. */
export function level(rows, { floor = 0, x = 0, z = 0, baseHeight = floor * 0.5 } = {}) {
  const cells = Uint8Array.from(rows.join(""), (mark) => CELLS[mark] ?? 0);
  return { name: `floor ${floor}`, floor, baseHeight, x, z, width: rows[0].length, depth: rows.length, cells };
}

export const rect = (x, z, width = 1, depth = 1) => ({ x, z, width, depth });

export const flight = (run, up, lower, upper) => ({ name: "stairs", run, up, lower, upper });

export function door(id, area, { surface = 0, open = false, locked = false } = {}) {
  return { kind: "door", id, area, surface, open, locked, x: area.x + area.width / 2, z: area.z + area.depth / 2 };
}

export const terrainOf = (levels, flights = [], things = []) =>
  new Terrain(finishBlueprint({ levels, flights, things }));

/** The centre of a cell. */
export const at = (x, z, surface = 0) => ({ x: x + 0.5, z: z + 0.5, surface });

export const openRows = (width, depth) => Array(depth).fill(".".repeat(width));

export const below = (random, count) => Math.floor(random() * count);

/** Scattered blocks and long walls. */
export function randomRows(random, width, depth, density = random() * 0.35) {
  const rows = openRows(width, depth).map((row) => [...row].map(() => (random() < density ? "#" : ".")));
  for (let walls = below(random, (width + depth) / 8); walls > 0; walls--) {
    const [dx, dz] = random() < 0.5 ? [1, 0] : [0, 1];
    let [x, z] = [below(random, width), below(random, depth)];
    for (let left = below(random, width); left > 0 && x < width && z < depth; left--, x += dx, z += dz)
      rows[z][x] = "#";
  }
  return rows.map((row) => row.join(""));
}

/** One corridor that winds from the north-west corner through every second row. */
export function windingRows(width, depth) {
  const wall = "#".repeat(width - 1);
  return openRows(width, depth).map((row, z) => (z % 2 === 0 ? row : z % 4 === 1 ? `${wall}.` : `.${wall}`));
}
