import { hash, smoothstep } from "../../../src/maps/generate/chance.ts";
import { lerp } from "../../../src/world/geometry.ts";

export { hash, pick, smoothstep } from "../../../src/maps/generate/chance.ts";

/** Smooth, from -1 to 1, with bumps about `size` across. */
export function noise(x: number, y: number, size: number, seed: number): number {
  const [column, row] = [Math.floor(x / size), Math.floor(y / size)];
  const along = (line: number): number =>
    lerp(hash(column, line, seed), hash(column + 1, line, seed), smoothstep(0, 1, x / size - column));
  return 2 * lerp(along(row), along(row + 1), smoothstep(0, 1, y / size - row)) - 1;
}
