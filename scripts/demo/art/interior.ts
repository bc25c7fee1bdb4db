import { DARK_STONE, flame, masonry, planks } from "./materials.ts";
import { hash } from "./noise.ts";
import { BLUE, BROWN, CREAM, GOLD, GREEN, INK, PURPLE, type Ramp, RED, SHADOW, STONE } from "./palette.ts";
import { Picture, TILE, times } from "./picture.ts";

/** The sides on which a cell's neighbour is of another kind. */
export interface Edges {
  readonly north: boolean;
  readonly east: boolean;
  readonly south: boolean;
  readonly west: boolean;
}

/** Pixels from the nearest of those sides. */
const inset = ({ north, east, south, west }: Edges, x: number, y: number): number =>
  Math.min(north ? y : TILE, east ? 15 - x : TILE, south ? 15 - y : TILE, west ? x : TILE);

export const floorboards = new Picture().fill(planks([0, BROWN[3], BROWN[4], BROWN[5]]));
export const flagstones = new Picture().fill(masonry([STONE[2], STONE[3], STONE[3], STONE[4]], 8));
export const wallShadow = new Picture().box(0, 0, TILE, 3, SHADOW);

export const wallTop = (edges: Edges): Picture =>
  new Picture().fill((x, y) => [INK, BROWN[2]][inset(edges, x, y)] ?? BROWN[1]);

const wallFace = (): Picture =>
  new Picture()
    .fill(BROWN[6])
    .box(0, 0, TILE, 2, BROWN[1])
    .box(0, 2, TILE, 1, BROWN[4])
    .box(0, 11, TILE, 5, (x, y) => (y === 11 ? BROWN[3] : y === 15 || x % 4 === 0 ? BROWN[1] : BROWN[2]));

/** Walls with floor south of them, by their letter in a plan: plain, a window, a shelf, a painting. */
export const WALL_FACES: Record<string, Picture> = {
  "#": wallFace(),
  W: wallFace()
    .box(3, 2, 10, 9, BROWN[1])
    .box(4, 3, 8, 7, (x, y) => (x === 8 || y === 6 ? BROWN[3] : BLUE[x + y < 13 ? 4 : 3]))
    .box(1, 2, 2, 10, RED[2])
    .box(13, 2, 2, 10, RED[2]),
  S: wallFace().box(0, 2, TILE, 13, (x, y) => {
    if (y % 6 === 2) return BROWN[3];
    const isBottle = x % 3 !== 0 && (y - 2) % 6 > (x % 3 === 1 ? 1 : 2);
    return isBottle ? [GREEN[3], RED[2], GOLD[2], BLUE[3]][(Math.floor(x / 3) + (y > 8 ? 2 : 0)) % 4] : BROWN[0];
  }),
  P: wallFace().box(3, 3, 10, 7, GOLD[1]).box(4, 4, 8, 5, BLUE[3]).box(4, 7, 8, 2, GREEN[3]).dot(10, 5, GOLD[3]),
};

export const rug = (edges: Edges, dye: Ramp): Picture =>
  new Picture().fill((x, y) => {
    const diamond = Math.abs(x - 7.5) + Math.abs(y - 7.5);
    return [0, dye[0], GOLD[2], dye[0]][inset(edges, x, y)] ?? (diamond === 5 || diamond < 2 ? dye[2] : dye[1]);
  });

const TABLEWARE = [
  times(4, (frame) =>
    new Picture()
      .box(7, 4, 2, 3, CREAM)
      .box(7, 2, 2, 2, GOLD[3])
      .dot(7 + (frame >> 1), 1, GOLD[2])
      .box(6, 7, 4, 1, STONE[1]),
  ),
  [new Picture().oval(8, 5.5, 4.5, 3, CREAM).oval(8, 5, 2.5, 1.5, RED[3])],
  [new Picture().box(4, 4, 3, 4, GOLD[2]).box(4, 3, 3, 1, CREAM).dot(7, 5, CREAM).oval(11, 6, 2.5, 1.6, GOLD[1])],
];

export function table(edges: Edges, setting: number): Picture[] {
  const top = new Picture().fill((x, y) => {
    if (edges.south && y > 12) return inset({ ...edges, south: false }, x, y) < 3 ? BROWN[0] : SHADOW;
    if (inset(edges, x, y) === 0) return BROWN[0];
    return edges.south && y > 9 ? BROWN[1] : y % 5 === 1 ? BROWN[3] : BROWN[2];
  });
  return TABLEWARE[setting % TABLEWARE.length].map((ware) => new Picture().draw(top).draw(ware));
}

export const pottedPlant = new Picture()
  .box(5, 10, 6, 5, RED[2])
  .box(4, 10, 8, 1, RED[3])
  .oval(8, 5.5, 5, 4.5, (x, y) => GREEN[2 + Math.floor(hash(x >> 1, y) * 3)])
  .outline(BROWN[0]);

/** Two cells by two. */
export const hearth = times(4, (frame) =>
  new Picture(32)
    .box(1, 0, 30, 30, masonry(STONE.slice(1)))
    .box(1, 8, 30, 3, BROWN[2])
    .box(1, 8, 30, 1, BROWN[4])
    .oval(16, 20, 10, 7, INK)
    .box(6, 20, 20, 7, INK)
    .box(6, 27, 20, 3, RED[3])
    .outline()
    .draw(flame(14, 12, frame), 9, 14)
    .box(10, 25, 12, 2, BROWN[1]),
);

const cryptFloor = (seed: number): Picture =>
  new Picture().fill(masonry([STONE[1], STONE[2], STONE[2], STONE[2]], 8)).fill((x, y) => {
    const speck = hash(x >> 1, y, seed);
    return speck < 0.03 ? STONE[1] : speck > 0.96 ? STONE[3] : 0;
  });

const cryptFace = (seed: number): Picture =>
  new Picture()
    .fill(masonry(DARK_STONE, 4, seed))
    .box(0, 0, TILE, 2, STONE[3])
    .box(0, 14, TILE, 2, INK);

/** Variants are picked evenly, so the plain ones are many. */
export const DUNGEON_TILES = {
  "dungeon-floor": [
    ...times(13, cryptFloor),
    cryptFloor(20).line(3, 2, 7, 6, STONE[0]).line(7, 6, 8, 12, STONE[0]),
    cryptFloor(21).oval(6, 9, 4, 3, (x, y) => (hash(x, y) < 0.6 ? GREEN[1] : 0)),
    cryptFloor(22).line(5, 11, 9, 9, STONE[4]).box(4, 11, 1, 2, STONE[4]).box(10, 8, 1, 2, STONE[4]),
  ],
  "dungeon-wall": times(2, (seed) => new Picture().fill((x, y) => (hash(x >> 1, y, seed) < 0.04 ? STONE[0] : INK))),
  "dungeon-wall-face": [
    ...times(4, cryptFace),
    cryptFace(4)
      .box(3, 4, 10, 8, INK)
      .box(6, 7, 5, 4, STONE[5])
      .box(7, 11, 3, 1, STONE[4])
      .dot(7, 9, INK)
      .dot(9, 9, INK),
    cryptFace(5).box(4, 2, 8, 11, (x, y) =>
      y - Math.abs(x - 7.5) > 9 ? 0 : x > 6 && x < 9 && y > 4 && y < 8 ? GOLD[2] : PURPLE[1],
    ),
    times(4, (frame) =>
      cryptFace(6)
        .oval(8, 7, 7, 6 + (frame % 2), masonry(BROWN.slice(1), 4, 6))
        .box(7, 8, 2, 5, INK)
        .box(6, 8, 4, 1, INK)
        .draw(flame(4, 7, frame), 6, 1),
    ),
  ],
};

/** Two cells by two: steps up to a wide front door. */
export const porch = new Picture(32)
  .fill(planks([0, BROWN[3], BROWN[4], BROWN[5]]))
  .box(0, 22, 32, 10, (_, y) => [STONE[5], STONE[4], STONE[4], STONE[3], STONE[2]][(y - 22) % 5])
  .box(6, 0, 20, 20, (x, y) => (x === 7 || x === 24 || y === 18 ? GOLD[2] : RED[1]));
