import { BLUE, BROWN, type Colour, CREAM, GOLD, GREEN, INK, RED, STONE } from "./palette.ts";
import { Picture, times } from "./picture.ts";
import { grounded, small } from "./props.ts";

/** A loop that shows each pose for a few frames, facing east and facing west, out of step with each other. */
function bothWays(rhythm: string, pose: (isActive: boolean) => Picture): Picture[][] {
  const east = [...rhythm].map((beat) => pose(beat === "x"));
  return [east, east.map((frame) => frame.mirrored()).reverse()];
}

export const sheep = bothWays("....x.xxxxxx", (isGrazing) => {
  const headY = isGrazing ? 26 : 21;
  const body = small()
    .box(3, 26, 2, 4, STONE[1])
    .box(8, 26, 2, 4, STONE[1])
    .oval(7, 23, 6, 4.8, (x, y) => (y > 25 || (x + y * 2) % 7 === 0 ? STONE[5] : CREAM))
    .box(11, headY - 1, 4, 4, STONE[1])
    .box(11, headY - 2, 3, 2, CREAM)
    .dot(13, headY, INK);
  return grounded(body);
});

export const hens = bothWays(".....x.x", (isPecking) => {
  const [headX, headY] = isPecking ? [10, 26] : [9, 21];
  const body = small()
    .box(7, 28, 1, 2, GOLD[2])
    .oval(7.5, 25.5, 3.6, 2.8, CREAM)
    .box(3, 22, 2, 3, CREAM)
    .box(6, 25, 3, 2, BROWN[5])
    .box(headX, headY, 3, 3, CREAM)
    .box(headX, headY - 1, 2, 1, RED[2])
    .dot(headX + 1, headY + 1, INK)
    .dot(headX + 3, headY + 1, GOLD[2]);
  return grounded(body, 5);
});

export const doves = bothWays("..x.x......", (isPecking) => {
  const [headX, headY] = isPecking ? [9, 27] : [9, 24];
  const body = small()
    .oval(7.5, 27.5, 3, 1.9, STONE[5])
    .box(3, 26, 4, 2, BLUE[3])
    .box(headX, headY, 2, 3, CREAM)
    .dot(headX + 2, headY + 1, GOLD[2]);
  return grounded(body, 4);
});

export const ducks = bothWays("....xxxx", (isLow) => {
  const bird = new Picture()
    .oval(7, 9, 4.5, 2.5, (_, y) => (y < 9 ? STONE[5] : BROWN[3]))
    .dot(2, 7, STONE[5])
    .box(9, 4, 3, 3, GREEN[2])
    .box(12, 5, 2, 1, GOLD[2])
    .outline(BLUE[0]);
  return new Picture().oval(7.5, 12, isLow ? 7.5 : 6.5, 2.6, BLUE[3]).draw(bird, 0, isLow ? 1 : 0);
});

export const butterfly = (wing: Colour): Picture[] =>
  times(8, (frame) => {
    const angle = (frame * Math.PI) / 4;
    const [x, y] = [Math.round(8 + Math.cos(angle) * 4), Math.round(6 + Math.sin(angle * 2) * 2)];
    const span = 1 + (frame % 2);
    return new Picture().box(x - span, y - 1, 2 * span + 1, 1 + span, wing).box(x, y - 1, 1, 3, BROWN[1]);
  });
