import { clamp } from "../../../src/world/geometry.ts";
import { seededRandom } from "../../../src/world/random.ts";
import { hash } from "./noise.ts";
import { BLUE, BROWN, type Colour, CREAM, GOLD, GREEN, PINK, type Ramp, RED, SHADOW, STONE } from "./palette.ts";
import { Picture, times } from "./picture.ts";

export const LEAVES = {
  summer: [GREEN[0], GREEN[1], GREEN[2], GREEN[3], GREEN[5]],
  spring: [GREEN[1], GREEN[2], GREEN[3], GREEN[5], GREEN[6]],
  autumn: [RED[0], RED[1], RED[2], RED[3], GOLD[2]],
  golden: [BROWN[1], ...GOLD],
  blossom: [RED[0], ...PINK],
} satisfies Record<string, Ramp>;

/** A round mass of leaf clumps, lit from the upper left. The ramp's darkest shade is its outline. */
function foliage(width: number, height: number, leaves: Ramp, seed: number): Picture {
  const random = seededRandom(seed);
  const radius = clamp(width / 7, 3, 6);
  const count = Math.ceil((width * height) / radius ** 2 / 1.7);
  const clumps = times(count, (index) => {
    // A sunflower spiral fills the disc evenly.
    const [reach, angle] = [Math.sqrt((index + 0.5) / count), index * 2.4 + seed + random() * 0.4];
    return { u: reach * Math.cos(angle), v: reach * Math.sin(angle) };
  }).sort((a, b) => b.v - a.v);
  const crown = new Picture(width, height);
  for (const { u, v } of clumps) {
    const centreX = width / 2 + u * (width / 2 - radius - 1);
    const centreY = height / 2 + v * (height / 2 - radius - 1);
    crown.oval(centreX, centreY, radius, radius, (x, y) => {
      const onClump = ((centreX - x) * 0.4 + (centreY - y)) / radius;
      const light = 2.6 - u * 0.5 - v * 0.95 + onClump * 0.85 + (hash(x >> 1, y, seed) - 0.5) * 0.8;
      return leaves[clamp(Math.round(light), 1, 4)];
    });
  }
  return crown.outline(leaves[0]);
}

function trunk(bark: Ramp, shadowRadius: number): Picture {
  const wood = new Picture(48, 64)
    .box(21, 36, 6, 24, (x, y) => (x > 24 || y < 50 || hash(x, y >> 1) < 0.15 ? bark[0] : bark[1]))
    .box(19, 58, 2, 2, bark[1])
    .box(27, 58, 2, 2, bark[0])
    .outline(BROWN[0]);
  return new Picture(48, 64).oval(25, 58, shadowRadius, 6, SHADOW).draw(wood);
}

export const oak = (leaves: Ramp, seed: number): Picture =>
  trunk(BROWN.slice(1), 18).draw(foliage(48, 44, leaves, seed), 0, 6);

export const birch = (leaves: Ramp, seed: number): Picture =>
  trunk(STONE.slice(4), 12).draw(foliage(32, 42, leaves, seed), 8, 7);

export function fruitTree(leaves: Ramp, fruit: Colour): Picture {
  const tree = trunk(BROWN.slice(1), 14).draw(foliage(38, 32, leaves, 5), 5, 20);
  for (let index = 1; index < 11; index++) {
    const reach = Math.sqrt(index) * 4;
    tree.box(
      Math.round(23 + reach * Math.cos(index * 2.4)),
      Math.round(35 + reach * 0.8 * Math.sin(index * 2.4)),
      2,
      2,
      fruit,
    );
  }
  return tree;
}

export function pine(tiers: number): Picture {
  const needles = new Picture(48, 64);
  for (let tier = 0; tier < tiers; tier++) {
    const [top, reach] = [36 - tier * 8, 4 + ((tiers - tier) * 13) / 5 + 1];
    needles.box(0, top, 48, 19, (x, y) => {
      const [across, down] = [(x - 23.5) / reach, (y - top) / 16];
      const hem = 1.05 - across ** 2 * 0.2 - (x % 4 < 2 ? 0.07 : 0);
      if (Math.abs(across) > down + 0.05 || down > hem + 0.12) return undefined;
      if (down > hem) return GREEN[0];
      return GREEN[clamp(Math.round(0.7 + down - across * 1.1 + hash(x, y >> 1, tier) * 0.6), 1, 3)];
    });
  }
  return trunk(BROWN.slice(1), 14).draw(needles.outline(GREEN[0]));
}

export const bush = (leaves: Ramp, seed: number): Picture =>
  new Picture(16, 32).oval(8, 29, 8, 3, SHADOW).draw(foliage(16, 15, leaves, seed), 0, 16);

/** A rounded stone that stands on the bottom edge of a 16 × 32 picture. */
export function boulder(height: number, seed: number): Picture {
  const stone = new Picture(16, 32).oval(8, 29 - height * 0.35, 6.5, height * 0.65, (x, y) => {
    if (y > 29) return undefined;
    const light = 3.3 - (x - 6) * 0.16 - ((y - 29 + height) / height) * 1.2 + hash(x >> 1, y >> 2, seed) * 0.7;
    return y > 26 && hash(x, y, seed) < 0.3 ? GREEN[2] : STONE[clamp(Math.round(light), 1, 4)];
  });
  return new Picture(16, 32).oval(8, 29, 8, 3, SHADOW).draw(stone.outline(STONE[0]));
}

/** A few small things at spots that differ with the seed. */
function strewn(count: number, seed: number, drawOne: (tile: Picture, x: number, y: number) => void): Picture {
  const tile = new Picture();
  for (let index = 0; index < count; index++) {
    const slot = (index * 3 + seed) % 4;
    const jitter = (axis: number): number => Math.floor(hash(index, axis, seed) * 4);
    drawOne(tile, 2 + (slot % 2) * 8 + jitter(0), 2 + (slot >> 1) * 6 + jitter(1));
  }
  return tile;
}

export const flowers = (petal: Colour, seed: number): Picture =>
  strewn(1 + (seed % 3), seed, (tile, x, y) => {
    tile
      .box(x, y + 2, 1, 3, GREEN[2])
      .dot(x + 1, y + 3, GREEN[2])
      .dot(x - 1, y + 4, GREEN[2]);
    tile
      .box(x - 1, y - 1, 3, 3, petal)
      .box(x - 2, y, 5, 1, petal)
      .dot(x, y - 2, petal);
    tile.dot(x, y, petal === GOLD[3] ? RED[2] : GOLD[1]);
  });

export const mushrooms = (seed: number): Picture =>
  strewn(2, seed, (tile, x, y) => {
    tile.box(x, y + 2, 2, 2, BROWN[6]).box(x - 1, y + 1, 4, 1, RED[1]);
    tile
      .box(x - 1, y, 4, 1, RED[2])
      .box(x, y - 1, 2, 1, RED[2])
      .dot(x, y, CREAM);
  });

export const pebbles = (seed: number): Picture =>
  strewn(2, seed, (tile, x, y) => tile.box(x, y + 1, 3, 2, STONE[2]).box(x, y, 2, 2, STONE[4]));

export const ferns = (seed: number): Picture =>
  strewn(2, seed, (tile, x, y) => {
    tile.line(x, y + 4, x - 2, y + 1, GREEN[2]).line(x, y + 4, x + 2, y + 1, GREEN[2]);
    tile
      .box(x, y, 1, 4, GREEN[2])
      .dot(x, y - 1, GREEN[5])
      .dot(x - 2, y, GREEN[5]);
  });

/** A fan of blades, with a head on every other one if `head` is given. */
export function tussock(height: number, seed: number, head?: Colour): Picture {
  const tile = new Picture();
  const root = 5 + ((seed * 3) % 6);
  for (const lean of [-2, 2, -1, 1, 0]) {
    const top = 14 - height + Math.abs(lean) * 2 + Math.floor(hash(lean, seed) * 2);
    tile.line(root + lean, 14, root + lean * 2, top, GREEN[lean % 2 ? 1 : 2]);
    if (head && lean % 2 === 0) tile.box(root + lean * 2, top - 1, 2, 3, head);
    else tile.dot(root + lean * 2, top, GREEN[5]);
  }
  return tile;
}

export const lilies = (seed: number): Picture =>
  strewn(2, seed, (tile, x, y) => {
    tile.oval(x, y + 2, 3, 2, GREEN[3]).box(x, y + 2, 3, 1, BLUE[2]);
    if (x % 2) tile.box(x - 1, y, 2, 2, PINK[3]);
  });

export const steppingStones = new Picture()
  .oval(7, 4.5, 5, 3, STONE[2])
  .oval(7, 3.5, 5, 3, STONE[4])
  .oval(9, 12.5, 4.5, 3, STONE[2])
  .oval(9, 11.5, 4.5, 3, STONE[4]);
