import { paving } from "./bridge.ts";
import { BLUE, BROWN, CREAM, GOLD, INK, type Ramp, RED, STONE, translucent } from "./palette.ts";
import { Picture, sheetOf, times } from "./picture.ts";

const frame = (): Picture => new Picture(32);

const stool = (): Picture =>
  frame()
    .box(11, 17, 2, 4, BROWN[1])
    .box(19, 17, 2, 4, BROWN[1])
    .box(11, 11, 10, 7, BROWN[2])
    .box(12, 11, 8, 5, RED[2])
    .box(13, 12, 5, 1, RED[3]);

const backrest = new Picture(10, 8).fill((x, y) =>
  y < 2 ? BROWN[3] : x < 2 || x > 7 || x === 4 || x === 5 ? BROWN[2] : 0,
);
const eastChair = stool().box(10, 4, 2, 14, BROWN[2]).box(10, 4, 2, 5, BROWN[3]);
const chairs = [eastChair, stool().draw(backrest, 11, 3), eastChair.mirrored(), stool().draw(backrest, 11, 9)];

const northBed = frame()
  .box(8, 1, 16, 30, BROWN[2])
  .box(8, 1, 16, 2, BROWN[3])
  .box(9, 4, 14, 24, BROWN[6])
  .box(11, 5, 10, 5, CREAM)
  .box(9, 12, 14, 2, CREAM)
  .box(9, 14, 14, 14, (x, y) => BLUE[1 + ((((x - 8) >> 2) + ((y - 14) >> 2)) % 2)])
  .outline(BROWN[0]);

const hitchingPost = frame()
  .box(7, 6, 3, 13, BROWN[2])
  .box(22, 6, 3, 13, BROWN[2])
  .box(5, 8, 22, 3, BROWN[3])
  .box(5, 8, 22, 1, BROWN[5])
  .box(15, 8, 2, 7, BROWN[6]);

const mooringPost = frame()
  .box(13, 7, 6, 11, (x) => BROWN[x > 16 ? 1 : 2])
  .oval(16, 7, 3, 2, BROWN[4])
  .box(12, 11, 8, 3, (x, y) => BROWN[(x + y) % 2 ? 6 : 4]);

const doorLeaf = (): Picture =>
  frame()
    .box(8, 14, 16, 4, BROWN[0])
    .box(9, 15, 14, 2, (x) => BROWN[x % 4 ? 3 : 2]);

const stairTread = (ramp: Ramp): Picture => frame().box(8, 8, 16, 16, (_, y) => ramp[[5, 4, 4, 4, 3, 2, 2, 1][y % 8]]);

const rampTile = frame().draw(paving, 8, 8);

const softShadow = frame().fill((x, y) => {
  const reach = Math.hypot((x - 15.5) / 8, (y - 15.5) / 4);
  return reach > 1 ? 0 : translucent(INK, reach > 0.75 ? 0.16 : 0.32);
});

/**
 * One row of 32 × 32 frames: 0-3 chairs and 4-7 beds toward east, south, west and north; 8 a hitching post; 9 a
 * mooring post; 10 a door leaf, and 11 a locked one; 12 a stair tile and 13 a ramp tile, rising north; 14 a shadow;
 * 15 a wooden stair tile.
 */
export function thingsSheet(): Picture {
  const frames = [
    ...chairs.map((chair) => frame().draw(chair).outline(BROWN[0])),
    ...times(4, (quarters) => northBed.turned(quarters + 1)),
    ...[hitchingPost, mooringPost].map((post) => frame().draw(post).outline(BROWN[0])),
    doorLeaf().box(20, 15, 2, 2, GOLD[3]),
    doorLeaf()
      .box(11, 14, 2, 4, STONE[3])
      .box(19, 14, 2, 4, STONE[3])
      .box(14, 14, 4, 4, GOLD[2])
      .box(15, 15, 2, 2, INK),
    stairTread(STONE),
    rampTile,
    softShadow,
    stairTread(BROWN),
  ];
  return sheetOf(frames, frames.length);
}
