import { clamp } from "../../world/geometry.ts";
import { seededRandom } from "../../world/random.ts";

/** From 0 up to 1, and always the same for one cell or pixel. */
export const hash = (x: number, y: number, seed = 0): number =>
  seededRandom(Math.imul(x, 374761393) + Math.imul(y, 668265263) + Math.imul(seed, 1442695041))();

export const pick = <T>(choices: readonly T[], chance: number): T => choices[Math.floor(chance * choices.length)];

/** Eases from 0 at `from` to 1 at `to`. */
export function smoothstep(from: number, to: number, value: number): number {
  const t = clamp((value - from) / (to - from), 0, 1);
  return t * t * (3 - 2 * t);
}
