import { flame, masonry, PALE_STONE, planks, TIMBER, upright } from "./materials.ts";
import { hash } from "./noise.ts";
import { BLUE, BROWN, type Colour, CREAM, GOLD, GREEN, INK, PINK, type Ramp, RED, SHADOW, STONE } from "./palette.ts";
import { Picture, times } from "./picture.ts";

// Props stand on the bottom edge of their picture: 16 × 32 for small ones, 48 × 64 for large.
export const small = (): Picture => new Picture(16, 32);
const large = (): Picture => new Picture(48, 64);

/** Outlines a prop and puts a shadow under it. */
export function grounded(prop: Picture, radius = prop.width / 2): Picture {
  const { width, height } = prop;
  const depth = width / 6;
  return new Picture(width, height).oval(width / 2, height - depth, radius, depth, SHADOW).draw(prop.outline(BROWN[0]));
}

export const barrel = grounded(
  small()
    .oval(8, 23.5, 6, 7.5, (x, y) =>
      y > 29 ? 0 : y === 22 || y === 27 ? STONE[1] : BROWN[x > 10 || x % 3 === 0 ? 2 : 3],
    )
    .oval(8, 18.5, 5, 2.6, BROWN[1])
    .oval(8, 18.5, 4, 1.6, BROWN[4]),
);

export const crate = grounded(
  small()
    .box(2, 16, 12, 5, planks(BROWN.slice(2)))
    .box(2, 21, 12, 9, BROWN[3])
    .box(3, 22, 10, 7, BROWN[2])
    .line(3, 28, 12, 22, BROWN[3]),
);

export const sack = grounded(
  small()
    .oval(8, 25, 6, 5, (x, y) => BROWN[x + y > 35 ? 4 : 6])
    .box(6, 17, 4, 3, BROWN[5])
    .box(6, 20, 4, 1, RED[1]),
);

export const hay = grounded(
  small()
    .box(1, 18, 14, 12, (x, y) => GOLD[(y < 23 ? 2 : 1) + (hash(x >> 1, y) < 0.3 ? 1 : 0)])
    .box(4, 18, 1, 12, GOLD[0])
    .box(11, 18, 1, 12, GOLD[0]),
);

export const stump = grounded(
  small().box(3, 24, 10, 6, BROWN[2]).oval(8, 24, 5, 3, BROWN[5]).oval(8, 24, 2, 1.2, BROWN[3]),
);

export const chest = grounded(
  small()
    .box(2, 19, 12, 11, RED[1])
    .box(2, 19, 12, 4, RED[2])
    .box(2, 24, 12, 1, INK)
    .box(3, 19, 1, 11, GOLD[2])
    .box(12, 19, 1, 11, GOLD[2])
    .box(7, 23, 2, 3, GOLD[3]),
);

export const lamp = grounded(
  small()
    .box(7, 9, 2, 20, STONE[1])
    .box(6, 27, 4, 3, STONE[2])
    .box(5, 4, 6, 6, GOLD[2])
    .box(7, 5, 2, 4, CREAM)
    .box(4, 3, 8, 1, STONE[1])
    .box(6, 1, 4, 2, STONE[1]),
  5,
);

export const signpost = grounded(
  small()
    .box(7, 9, 2, 21, BROWN[2])
    .box(3, 11, 11, 4, BROWN[5])
    .box(14, 12, 1, 2, BROWN[5])
    .box(2, 17, 10, 4, BROWN[4])
    .box(1, 18, 1, 2, BROWN[4])
    .box(5, 13, 7, 1, BROWN[2])
    .box(4, 19, 6, 1, BROWN[2]),
  5,
);

export const scarecrow = grounded(
  small()
    .box(7, 20, 2, 10, BROWN[2])
    .box(1, 15, 14, 2, GOLD[3])
    .box(3, 14, 10, 3, BLUE[1])
    .box(5, 17, 6, 6, BLUE[1])
    .box(5, 9, 6, 5, BROWN[6])
    .dot(6, 11, INK)
    .dot(9, 11, INK)
    .box(3, 8, 10, 2, RED[1])
    .box(6, 5, 4, 3, RED[2]),
  5,
);

export const gravestones = [
  small().oval(8, 21, 5, 5, STONE[4]).box(3, 21, 10, 9, STONE[4]).box(5, 21, 6, 1, STONE[2]).box(5, 24, 5, 1, STONE[2]),
  small().box(6, 14, 4, 16, STONE[3]).box(3, 18, 10, 3, STONE[4]).box(6, 14, 3, 10, STONE[4]),
].map((stone) => grounded(stone.box(3, 28, 10, 2, STONE[2]).box(3, 29, 4, 1, GREEN[2])));

/** Whole, or broken off at a lower height. */
export const column = (height: number): Picture =>
  grounded(
    small()
      .box(4, 29 - height, 8, height, (x) => STONE[[5, 4, 5, 4, 3, 4, 3, 2][x - 4]])
      .box(height > 20 ? 2 : 4, 27 - height, height > 20 ? 12 : 5, 3, STONE[5])
      .box(2, 27, 12, 3, STONE[3])
      .box(2, 27, 5, 1, GREEN[3]),
  );

export const campfire = times(4, (frame) =>
  small()
    .oval(8, 27, 7.5, 4.5, (x, y) => STONE[2 + (((x >> 1) + (y >> 1)) % 2) * 2])
    .oval(8, 27, 5, 2.6, BROWN[0])
    .draw(flame(8, 13, frame), 4, 15),
);

export const brazier = times(4, (frame) =>
  grounded(small().box(7, 20, 2, 9, STONE[1]).box(5, 28, 6, 2, STONE[1]).box(3, 17, 10, 3, STONE[2]), 5).draw(
    flame(8, 11, frame),
    4,
    6,
  ),
);

/** A post, with rails toward the neighbours that it has. */
export function fence(west: boolean, east: boolean, south: boolean): Picture {
  const [left, right] = [west ? 0 : 7, east ? 16 : 9];
  const tile = new Picture().box(left, 13, right - left, 2, SHADOW);
  for (const y of [4, 9]) tile.box(left, y, right - left, 2, BROWN[4]).box(left, y + 2, right - left, 1, BROWN[1]);
  tile.box(6, 1, 4, 13, BROWN[1]).box(6, 1, 3, 12, BROWN[3]).box(6, 0, 3, 2, BROWN[5]);
  return south ? tile.box(7, 5, 2, 11, BROWN[4]).box(9, 5, 1, 11, BROWN[1]) : tile;
}

export const well = grounded(
  large()
    .oval(24, 54, 14, 7, masonry(STONE.slice(1)))
    .box(10, 46, 28, 8, masonry(STONE.slice(1)))
    .oval(24, 46, 14, 7, masonry(PALE_STONE))
    .oval(24, 46, 10, 4, STONE[0])
    .oval(24, 48, 7, 2, BLUE[1])
    .box(11, 28, 2, 19, BROWN[2])
    .box(35, 28, 2, 19, BROWN[2])
    .box(13, 34, 22, 2, BROWN[3])
    .box(24, 36, 1, 4, BROWN[6])
    .box(22, 40, 5, 4, BROWN[3])
    .box(8, 19, 32, 12, masonry(RED)),
  18,
);

export function stall(stripe: Ramp, wares: readonly Colour[]): Picture {
  const booth = large()
    .box(4, 30, 2, 31, BROWN[2])
    .box(42, 30, 2, 31, BROWN[2])
    .box(3, 44, 42, 8, BROWN[4])
    .box(3, 52, 42, 9, upright(planks(BROWN)));
  for (const [index, colour] of wares.entries()) {
    const left = 7 + index * 12;
    booth.box(left, 44, 10, 7, BROWN[1]).box(left + 1, 43, 8, 6, (x, y) => (x % 3 && (y + x) % 3 !== 1 ? colour : 0));
  }
  booth.box(1, 19, 46, 19, (x, y) => {
    if (y === 37 && (x % 6 === 0 || x % 6 === 5)) return undefined;
    const isHem = y > 32;
    return Math.floor(x / 6) % 2 ? (isHem ? BROWN[6] : CREAM) : stripe[isHem ? 1 : 2];
  });
  return grounded(booth);
}

export const tent = grounded(
  large().box(1, 26, 46, 35, (x, y) => {
    const across = Math.abs(x - 23.5);
    if (across > (y - 25) * 1.4 || across > 22) return undefined;
    if (across < (y - 44) * 0.45) return INK;
    if (across < (y - 38) * 1.0) return y > 57 ? RED[2] : BROWN[6];
    return x < 24 ? BROWN[5] : BROWN[3];
  }),
);

export const cart = grounded(
  large()
    .box(34, 50, 13, 2, BROWN[3])
    .oval(21, 43, 14, 9, (x, y) => GOLD[(x + y < 64 ? 2 : 1) + (hash(x >> 1, y) < 0.3 ? 1 : 0)])
    .box(5, 45, 32, 9, planks(TIMBER))
    .oval(20, 55, 6.5, 6.5, BROWN[0])
    .oval(20, 55, 5.5, 5.5, BROWN[4])
    .oval(20, 55, 4, 4, (x, y) => (x === 20 || y === 55 ? BROWN[4] : BROWN[1])),
  19,
);

/** A string of flags, two cells tall, that hangs between lamps in its first and last columns. */
export function bunting(columns: number): Picture {
  const width = columns * 16;
  return new Picture(width, 32).box(12, 0, width - 24, 32, (x, y) => {
    const down = y - Math.round(4 + 10 * Math.sin((Math.PI * (x - 12)) / (width - 24)));
    if (down === 0) return BROWN[1];
    if (down < 0 || Math.abs((x % 8) - 3.5) > (7 - down) / 2) return undefined;
    return [RED[2], GOLD[3], BLUE[2], CREAM][(x >> 3) % 4];
  });
}

/** A cell of a fallen wall, with moss along its broken top. */
export const rubble = (height: number): Picture =>
  small()
    .box(0, 31 - height, 16, height, masonry(STONE.slice(1)))
    .box(0, 26 - height, 16, 5, (x, y) => (hash(x >> 2, y >> 1, height) < 0.35 ? GREEN[2 + (y % 2)] : STONE[4]))
    .outline(STONE[0]);

/** Two cells by two, flat on the ground. */
export const picnic = new Picture(32)
  .box(2, 6, 28, 21, (x, y) => [CREAM, PINK[2], RED[2]][(((x + 2) >> 2) % 2) + ((Math.floor(y / 3) + 1) % 2)])
  .draw(
    new Picture().box(2, 7, 9, 6, BROWN[3]).box(2, 7, 9, 2, BROWN[5]).box(6, 4, 1, 5, BROWN[2]).outline(BROWN[0]),
    14,
    3,
  )
  .oval(10, 20, 4, 2.5, CREAM)
  .oval(10, 19.5, 2.5, 1.5, GOLD[1]);

/** A compass rose in paving, six cells across. */
export const mosaic = new Picture(96).fill((x, y) => {
  const [u, v] = [x - 47.5, y - 47.5];
  const [radius, angle] = [Math.hypot(u, v), Math.atan2(v, u)];
  if (radius > 47) return undefined;
  if (radius > 46 || Math.abs(radius - 39.5) < 0.7) return STONE[2];
  if (radius > 40) return Math.floor((angle * 16) / Math.PI + 32) % 2 ? RED[3] : BROWN[6];
  if (radius < 5) return radius < 3 ? GOLD[3] : GOLD[1];
  const isLit = Math.floor((angle * 4) / Math.PI + 8) % 2 === 0;
  const [long, short] = [Math.max(Math.abs(u), Math.abs(v)), Math.min(Math.abs(u), Math.abs(v))];
  if (short < (38 - long) * 0.23) return isLit ? RED[3] : RED[2];
  if (long - short < (40 - long - short) * 0.3) return isLit ? BLUE[2] : BLUE[3];
  return Math.abs(radius - 24) < 0.6 ? STONE[4] : STONE[5];
});
