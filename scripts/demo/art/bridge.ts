import { masonry, PALE_STONE, planks, TIMBER } from "./materials.ts";
import { BROWN, SHADOW, STONE } from "./palette.ts";
import { Picture, TILE } from "./picture.ts";

export const paving = new Picture().fill(masonry([STONE[3], STONE[4], STONE[4], STONE[5]], 8));

/** A timber rail on a stone kerb. */
export const rail = new Picture()
  .box(0, 9, TILE, 7, masonry(PALE_STONE))
  .box(0, 7, TILE, 3, STONE[5])
  .box(0, 0, TILE, 7, STONE[3])
  .box(0, 1, TILE, 2, BROWN[4])
  .box(0, 3, TILE, 1, BROWN[1])
  .box(6, 0, 4, 9, BROWN[1])
  .box(6, 0, 3, 8, BROWN[3])
  .box(6, 0, 3, 2, BROWN[5]);

/** An opening, in cells from the bridge's west end. */
export interface Arch {
  readonly from: number;
  readonly to: number;
}

/** The bridge's south side, two cells tall, which tapers away along the ramp at each end. */
export function bridgeSide(columns: number, rampColumns: number, arches: readonly Arch[]): Picture {
  const width = columns * TILE;
  const blocks = masonry(STONE.slice(1));
  return new Picture(width, 2 * TILE).fill((x, y) => {
    const foot = 32 * Math.min(1, Math.min(x + 1, width - x) / (rampColumns * TILE));
    if (y > foot) return y < foot + 4 ? SHADOW : undefined;
    for (const { from, to } of arches) {
      const [across, radius] = [x + 0.5 - ((from + to) * TILE) / 2, ((to - from) * TILE) / 2];
      const within = (margin: number): boolean =>
        (across / (radius + margin)) ** 2 + ((32 - y) / (25 + margin)) ** 2 < 1;
      if (within(0)) return undefined;
      if (within(1)) return STONE[0];
      if (within(5)) return Math.floor(Math.atan2(32 - y, across * (25 / radius)) * 7) % 2 ? STONE[5] : STONE[4];
    }
    return y < 1 || y > foot - 2 ? STONE[0] : blocks(x, y);
  });
}

/** Planks on piles, two cells wide, running north to south. */
export function boardwalk(rows: number): Picture {
  const boards = new Picture(2 * TILE, rows * TILE).fill(planks(TIMBER));
  for (const x of [0, boards.width - 1]) boards.box(x, 0, 1, boards.height, BROWN[1]);
  for (const x of [0, boards.width - 4]) {
    for (let y = 24; y < boards.height; y += 2 * TILE) boards.box(x, y, 4, 8, BROWN[1]).box(x, y, 4, 3, BROWN[5]);
  }
  return boards;
}
