import { lerp } from "../../../src/world/geometry.ts";
import { seededRandom } from "../../../src/world/random.ts";

/** From 0 up to 1, and always the same for one cell or pixel. */
export const hash = (x: number, y: number, seed = 0): number =>
  seededRandom(Math.imul(x, 374761393) + Math.imul(y, 668265263) + Math.imul(seed, 1442695041))();

export const pick = <T>(choices: readonly T[], chance: number): T => choices[Math.floor(chance * choices.length)];

/** Eases from 0 at `from` to 1 at `to`. */
export function smoothstep(from: number, to: number, value: number): number {
  const t = Math.min(Math.max((value - from) / (to - from), 0), 1);
  return t * t * (3 - 2 * t);
}

/** Smooth, from -1 to 1, with bumps about `size` across. */
export function noise(x: number, y: number, size: number, seed: number): number {
  const [column, row] = [Math.floor(x / size), Math.floor(y / size)];
  const along = (line: number): number =>
    lerp(hash(column, line, seed), hash(column + 1, line, seed), smoothstep(0, 1, x / size - column));
  return 2 * lerp(along(row), along(row + 1), smoothstep(0, 1, y / size - row)) - 1;
}
