import { hash } from "./noise.ts";
import { BROWN, GOLD, type Ramp, RED, STONE } from "./palette.ts";
import { Picture, type Shader, TILE } from "./picture.ts";

// Every material repeats each tile, so a large picture cuts into few distinct tiles. Ramps have four shades.

export const TIMBER = BROWN.slice(1, 5);
export const PALE_STONE = STONE.slice(2);
export const DARK_STONE = STONE.slice(0, 4);

/** Staggered blocks, lit from above. */
export function masonry([joint, dark, plain, light]: Ramp, blockHeight = 4, seed = 0): Shader {
  return (x, y) => {
    const course = Math.floor((y % TILE) / blockHeight);
    const along = (x + course * 4) % TILE;
    if (y % blockHeight === blockHeight - 1 || along % 8 === 7) return joint;
    const isDark = hash(along >> 3, course, seed) < 0.35;
    if (y % blockHeight === 0 && along % 8 < 5) return isDark ? plain : light;
    return isDark ? dark : plain;
  };
}

/** Boards that run east to west. */
export function planks([, gap, plain, light]: Ramp): Shader {
  return (x, y) => {
    const board = (y % TILE) >> 2;
    if (y % 4 === 3 || (board % 2 === 0 && x % TILE === 3 + board * 4)) return gap;
    return y % 4 === 0 && hash((x % TILE) >> 2, board, 3) < 0.45 ? light : plain;
  };
}

export const upright =
  (shader: Shader): Shader =>
  (x, y) =>
    shader(y, x);

/** One of four frames of a fire, with its base at the bottom centre. */
export function flame(width: number, height: number, frame: number): Picture {
  return new Picture(width, height).fill((x, y) => {
    const offCentre = Math.abs(x + 0.5 - width / 2) / (width / 2);
    const heat = (y + 1) / height - offCentre ** 2 * 0.8 - hash(x, frame, 9) * 0.35;
    if (heat < 0) return undefined;
    return heat > 0.5 ? GOLD[3] : heat > 0.25 ? GOLD[2] : RED[3];
  });
}
