import { DARK_STONE, masonry, PALE_STONE, planks, TIMBER, upright } from "./materials.ts";
import { hash } from "./noise.ts";
import { BLUE, BROWN, CREAM, GOLD, GREEN, INK, PINK, type Ramp, RED, SHADOW, STONE, translucent } from "./palette.ts";
import { Picture, type Shader, TILE, times } from "./picture.ts";

/** Cells of wall to a storey, as seen from the south. */
export const FACADE_ROWS = 2;

export const ROOFING = {
  tile: RED,
  slate: [STONE[0], ...BLUE.slice(0, 3)],
  thatch: GOLD,
  shingle: TIMBER,
} satisfies Record<string, Ramp>;

export const WALLING = {
  plaster: (x, y) => {
    const brace = Math.abs((x % TILE) - 8) + 18;
    if (x % TILE === 0 || y === 18 || (y > 18 && y - brace >= 0 && y - brace < 2)) return BROWN[2];
    return y < 6 || hash(x % TILE, y) < 0.06 ? BROWN[6] : CREAM;
  },
  stone: masonry(PALE_STONE),
  boards: upright(planks(TIMBER)),
} satisfies Record<string, Shader>;

const pane = (): Picture =>
  new Picture(TILE, 32)
    .box(3, 8, 11, 12, BROWN[1])
    .box(4, 9, 9, 10, (x, y) => (x === 8 || y === 13 ? BROWN[2] : y < 12 ? GOLD[2] : GOLD[3]));

/** What a cell of a facade can hold, by its letter. */
const FEATURES: Record<string, Picture> = {
  w: pane().box(2, 20, 13, 1, BROWN[3]),
  f: pane()
    .box(2, 21, 13, 3, BROWN[2])
    .box(2, 18, 13, 3, (x, y) => (hash(x, y, 1) < 0.4 ? PINK[1 + (x % 2)] : GREEN[2 + (y % 2)])),
  d: new Picture(TILE, 32)
    .box(1, 8, 15, 24, BROWN[0])
    .box(2, 9, 13, 21, upright(planks(BROWN)))
    .box(11, 20, 2, 2, GOLD[3])
    .box(1, 30, 15, 2, STONE[4]),
  s: new Picture(TILE, 32)
    .box(1, 7, 14, 25, INK)
    .box(2, 17, 12, 3, (x, y) => (hash(x, y) < 0.6 ? GOLD[1 + (x % 2)] : 0))
    .box(1, 20, 14, 12, BROWN[5])
    .box(2, 21, 12, 10, RED[1])
    .line(2, 21, 13, 30, BROWN[5])
    .line(2, 30, 13, 21, BROWN[5]),
  m: new Picture(TILE, 32)
    .box(1, 7, 14, 14, GOLD[1])
    .box(2, 8, 12, 12, GREEN[0])
    .box(4, 12, 6, 6, GOLD[2])
    .box(4, 10, 6, 2, CREAM)
    .box(10, 13, 2, 1, GOLD[3])
    .box(11, 14, 1, 3, GOLD[3]),
};

/** One storey of a south wall. In `bays`, w is a window, f one with flowers, d a door, s a stall, m an inn's sign. */
export function facade(bays: string, walling: Shader, footing = masonry(STONE.slice(1))): Picture {
  const width = bays.length * TILE;
  const wall = new Picture(width, FACADE_ROWS * TILE)
    .fill(walling)
    .box(0, 27, width, 5, footing)
    .box(0, 0, width, 2, BROWN[0])
    .box(0, 2, width, 2, BROWN[2]);
  for (const left of [0, width - 3]) wall.box(left, 2, 3, 30, BROWN[1]);
  for (const [index, bay] of [...bays].entries()) if (bay in FEATURES) wall.draw(FEATURES[bay], index * TILE, 0);
  return wall;
}

/** A hipped roof that fills its cells. */
export function roof(columns: number, rows: number, ramp: Ramp): Picture {
  const [width, height] = [columns * TILE, rows * TILE];
  const ridge = Math.floor(rows * 0.7) * 8;
  const hip = Math.min(ridge + 8, width / 4);
  const shades = [BROWN[0], ...ramp, ramp[3]];
  const slopes = new Picture(width, height).box(1, 1, width - 2, height - 2, (x, y) => {
    const fromEnd = Math.min(x, width - 1 - x);
    const hipAt = hip * (y < ridge ? y / ridge : (height - y) / (height - ridge));
    if (Math.abs(fromEnd - hipAt) < 1 || (fromEnd > hipAt && Math.abs(y - ridge) < 2)) return ramp[y > ridge ? 3 : 2];
    const isEnd = fromEnd < hipAt;
    const [along, down] = isEnd ? [y % TILE, fromEnd % TILE] : [x % TILE, y % TILE];
    const light = isEnd ? (x < width / 2 ? 3 : 2) : y < ridge ? 2 : 3;
    const offset = along + (down >> 2) * 2;
    if (ramp === ROOFING.thatch) {
      const straw = hash(along, down >> 2, 2);
      return shades[light + ((down + (along % 2)) % 8 === 7 || straw < 0.12 ? -1 : straw > 0.85 ? 1 : 0)];
    }
    if (down % 4 === 3 ? offset % 4 !== 0 : down % 4 === 2 && offset % 4 === 0) return shades[light - 1];
    return shades[light + (down % 4 < 2 && hash((offset % TILE) >> 2, down >> 2, 6) < 0.14 ? 1 : 0)];
  });
  return slopes.outline(BROWN[0]);
}

export const chimney = new Picture(TILE, 2 * TILE)
  .box(3, 9, 10, 12, masonry(STONE.slice(1)))
  .box(3, 5, 10, 5, STONE[5])
  .box(5, 6, 6, 2, INK)
  .outline(BROWN[0]);

export const dormer = new Picture(32)
  .box(6, 12, 20, 17, CREAM)
  .draw(pane(), 8, 7)
  .box(2, 2, 28, 18, (x, y) => {
    const down = y - 2 - Math.abs(x - 15.5) * 0.7;
    return down < 0 || down > 9 ? 0 : down > 7.5 ? BROWN[1] : RED[x < 16 ? 3 : 1];
  })
  .outline(BROWN[0]);

const SMOKE = translucent(CREAM, 0.55);
export const smoke = times(4, (frame) => {
  const puffs = new Picture(TILE, 32);
  for (let rise = frame * 2.5; rise < 28; rise += 10) {
    const radius = 1.5 + Math.sin((rise / 28) * Math.PI) * 2;
    puffs.oval(8 + Math.sin(rise / 5) * 2, 30 - rise, radius, radius, SMOKE);
  }
  return puffs;
});

export const shade = (columns: number, rows: number): Picture => new Picture(columns * TILE, rows * TILE).fill(SHADOW);

/** A round stone tower, four cells by seven, under a pointed cap. */
export function tower(cap: Ramp): Picture {
  const [lit, dim] = [masonry(PALE_STONE), masonry(STONE.slice(1))];
  const stones: Shader = (x, y) => (x > 40 ? dim : lit)(x, y);
  const shingles: Shader = (x, y) => cap[(x > 38 ? 1 : x < 24 ? 3 : 2) - (y % 4 === 3 ? 1 : 0)];
  return new Picture(64, 112)
    .oval(32, 102, 27, 9, stones)
    .box(0, 36, 64, 66, (x, y) => (Math.abs(x - 31.5) < 21 + (y - 36) / 11 ? stones(x, y) : 0))
    .oval(32, 38, 22, 9, STONE[1])
    .oval(32, 34, 27, 9, shingles)
    .box(0, 2, 64, 32, (x, y) => (Math.abs(x - 31.5) < (y - 1) * 0.84 ? shingles(x, y) : 0))
    .draw(FEATURES.w, 24, 48)
    .draw(FEATURES.d, 24, 79)
    .outline(BROWN[0]);
}

/** Four sails, so a quarter turn closes the loop. */
export const sails = times(6, (frame) => {
  const angle = (frame / 6) * (Math.PI / 2);
  return new Picture(96)
    .fill((x, y) => {
      for (let arm = 0; arm < 4; arm++) {
        const [cos, sin] = [Math.cos(angle + (arm * Math.PI) / 2), Math.sin(angle + (arm * Math.PI) / 2)];
        const [along, across] = [(x - 47.5) * cos + (y - 47.5) * sin, (y - 47.5) * cos - (x - 47.5) * sin];
        if (along < 0 || along > 44) continue;
        if (Math.abs(across) < 1.2) return BROWN[2];
        if (along > 12 && across > 0 && across < 11) return along % 8 < 1 ? BROWN[4] : CREAM;
      }
      return undefined;
    })
    .oval(48, 48, 4, 4, BROWN[1])
    .outline(BROWN[0]);
});

/** Six cells by eight: a tomb's front, and low walls round the two by four cells of its stairs. */
export function mausoleum(): Picture {
  const tomb = new Picture(96, 128)
    .box(4, 30, 88, 34, masonry(DARK_STONE))
    .box(1, 1, 94, 33, (x, y) => {
      const down = y - Math.abs(x - 47.5) * 0.3;
      if (down < 1) return undefined;
      if (down < 15) return STONE[(x < 48 ? 2 : 1) + (Math.floor(down) % 4 === 0 ? -1 : 0)];
      return down < 18 || y > 30 ? STONE[4] : STONE[3];
    })
    .oval(48, 24, 4, 3.5, CREAM)
    .box(46, 27, 4, 2, CREAM)
    .box(45, 23, 2, 2, INK)
    .box(49, 23, 2, 2, INK)
    .oval(48, 50, 19, 15, STONE[4])
    .box(29, 50, 38, 14, STONE[4])
    .oval(48, 51, 16, 13, INK)
    .box(32, 51, 32, 77, (_, y) => (y % 8 > 5 ? INK : ([INK, ...STONE][(y - 56) >> 4] ?? INK)));
  for (const left of [7, 19, 70, 82]) tomb.box(left, 34, 7, 30, (x) => STONE[[5, 4, 5, 4, 3, 3, 2][x - left]]);
  for (const left of [21, 64]) {
    tomb.box(left, 62, 11, 56, masonry(PALE_STONE, 8)).box(left, 118, 11, 9, masonry(DARK_STONE));
  }
  return tomb.outline();
}
