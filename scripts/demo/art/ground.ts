import { lerp } from "../../../src/world/geometry.ts";
import { hash, pick } from "./noise.ts";
import { BLUE, BROWN, type Colour, CREAM, GOLD, GREEN, PINK, PURPLE, SHADOW, STONE } from "./palette.ts";
import { Picture, TILE, times } from "./picture.ts";

export interface GroundPixel {
  readonly x: number;
  readonly y: number;
  /** About how many pixels inside the cover's edge this is; negative outside. */
  readonly inside: number;
  /** Positive along the cover's northern edge, negative along its southern. */
  readonly northness: number;
  readonly variant: number;
  readonly frame: number;
}

/** Something that lies on the grass, with soft edges. */
export type Cover = (pixel: GroundPixel) => Colour | undefined;

export const LOOP_FRAMES = 4;
/** A tile's covered corners are bits: 1 north-west, 2 north-east, 4 south-west, 8 south-east. */
export const ALL_CORNERS = 15;

export function coverTile(cover: Cover, corners: number, variant = 0, frame = 0): Picture {
  const [northWest, northEast, southWest, southEast] = times(4, (bit) => (corners >> bit) & 1);
  return new Picture().fill((x, y) => {
    const [u, v] = [(x + 0.5) / TILE, (y + 0.5) / TILE];
    const [north, south] = [lerp(northWest, northEast, u), lerp(southWest, southEast, u)];
    // Whole waves to a tile, so that edges meet their neighbours'.
    const wobble = 0.6 * Math.sin(2 * Math.PI * (u + v)) + 0.5 * Math.sin(2 * Math.PI * (2 * u - 2 * v) + 1);
    const inside = (lerp(north, south, v) - 0.5) * TILE + wobble;
    return cover({ x, y, inside, northness: south - north, variant, frame });
  });
}

/** Whether a pixel is part of one of a few scattered blades of grass, each shaped like a small v. */
function isTuft({ x, y, variant }: GroundPixel, density: number): boolean {
  const root = (atX: number, atY: number): boolean =>
    atX > 0 && atX < TILE - 1 && atY > 1 && atY < TILE && hash(atX, atY, variant) < density;
  return root(x, y) || root(x - 1, y + 1) || root(x + 1, y + 1) || root(x + 1, y + 2);
}

const fleck = ({ x, y, variant }: GroundPixel): number => hash(x >> 1, y, variant + 40);
const frayed = ({ x, y, inside }: GroundPixel, pixels: number): number => inside + (hash(x, y >> 1, 7) - 0.5) * pixels;

export const grass: Cover = (pixel) => {
  if (isTuft(pixel, 0.008)) return pixel.variant % 3 ? GREEN[3] : GREEN[5];
  return fleck(pixel) < 0.012 ? GREEN[5] : GREEN[4];
};

export const longGrass: Cover = (pixel) => {
  if (frayed(pixel, 9) < 0) return undefined;
  if (isTuft(pixel, 0.012)) return pixel.variant % 3 ? GREEN[2] : GREEN[4];
  return GREEN[3];
};

export const dirt: Cover = (pixel) => {
  const inside = frayed(pixel, 3);
  if (inside < 0) return inside > -1.5 ? GREEN[3] : undefined;
  if (inside < 1.5 && pixel.northness > 0) return BROWN[3];
  return fleck(pixel) < (pixel.variant > 5 ? 0.04 : 0.008) ? BROWN[3] : fleck(pixel) > 0.965 ? BROWN[5] : BROWN[4];
};

export const sand: Cover = (pixel) => {
  const inside = frayed(pixel, 4);
  if (inside < 0) return inside > -2 ? GREEN[5] : undefined;
  return inside < 1.5 || fleck(pixel) < 0.05 ? BROWN[5] : BROWN[6];
};

export const cobbles: Cover = ({ x, y, inside, variant }) => {
  const course = y >> 2;
  const along = (x + course * 3 + (course >> 1)) % TILE;
  const stone = along < 5 ? 0 : along < 11 ? 1 : 2;
  const across = along - [0, 5, 11][stone];
  const isCorner = across === 1 && y % 2 === 0;
  const isJoint = y % 4 === 3 || across === 0 || isCorner;
  const margin = inside + (hash(stone, course, 2) - 0.5) * 5;
  if (margin < 0) return undefined;
  // Moss fills the joints at the verge.
  if (isJoint) return margin < 3.5 ? GREEN[3] : STONE[3];
  const tone = hash(stone, course, variant);
  return tone > 0.97 || (tone > 0.6 && y % 4 === 0 && across < 4) ? STONE[5] : STONE[4];
};

/** The cliff's variants are the tiles of one seamless picture, this many cells across and down. */
export const CLIFF_PATTERN = { columns: 4, rows: 2 };

/** Tall, crooked blocks that each catch the light at the top left: a shade from 0 in the cracks up to 4. */
function rockShade(x: number, y: number): number {
  const [blockWidth, blockHeight] = [TILE * 0.8, TILE * 2];
  const columns = (CLIFF_PATTERN.columns * TILE) / blockWidth;
  const [nearest, second] = times(9, (index) => {
    const [column, row] = [Math.floor(x / blockWidth) + (index % 3) - 1, Math.floor(index / 3) - 1];
    const block = (column + columns) % columns;
    const u = x / blockWidth - column - 0.3 - hash(block, 0, 1) * 0.4;
    const v = y / blockHeight - row - ((block * 0.42) % 1);
    return { u, v, reach: Math.hypot(u, v * 1.3) };
  }).sort((a, b) => a.reach - b.reach);
  const fromCrack = second.reach - nearest.reach;
  if (fromCrack < 0.07) return 0;
  if (fromCrack < 0.3) return nearest.u + nearest.v * 2 < 0 ? 4 : 1;
  return nearest.u + nearest.v * 1.5 + hash(x >> 2, y >> 1, 3) * 0.3 < 0.2 ? 3 : 2;
}

export const cliff: Cover = (pixel) => {
  const { northness, variant } = pixel;
  const x = pixel.x + (variant % CLIFF_PATTERN.columns) * TILE;
  const shade = rockShade(x, pixel.y + Math.floor(variant / CLIFF_PATTERN.columns) * TILE);
  const inside = pixel.inside + 1.5 + hash(x >> 2, 0, 6) * 2.5;
  if (northness < -0.1) {
    if (inside < 0) return pixel.inside > -7 ? SHADOW : undefined;
    return STONE[inside < 1 ? 0 : Math.max(0, shade - (inside < 6 + (x % 2) * 2 ? 1 : 0))];
  }
  // Turf hangs over the top.
  if (inside < 2) return inside > -1 ? GREEN[inside > 1 ? 3 : 5] : undefined;
  return inside < 3.2 ? GREEN[1] : inside < 5 ? BROWN[1] : STONE[shade];
};

/** A carpet of flowers, kept flat and pale so that it does not look like a hedge. */
export const blooms: Cover = (pixel) => {
  const { x, y, variant } = pixel;
  if (frayed(pixel, 5) < -2) return undefined;
  const row = Math.floor((y * 3) / TILE);
  const column = Math.floor((x * 3) / TILE);
  const u = x - Math.ceil((column * TILE) / 3) - 1 - Math.floor(hash(column, row, variant + 1) * 3);
  const v = y - Math.ceil((row * TILE) / 3) - 1 - Math.floor(hash(column, row, variant + 2) * 2);
  const petal = pick([PINK[2], PINK[3], CREAM, PINK[2], GOLD[3], PINK[1]], hash(column, row, variant));
  if (pixel.inside < 0) return GREEN[3];
  if (Math.abs(u) + Math.abs(v) < 2) return u || v ? petal : GOLD[2];
  return GREEN[v === 2 && Math.abs(u) < 2 ? 2 : 3];
};

/** A bed of soil, with `crop` growing wherever there is room. */
function tilled(crop: Cover): Cover {
  return (pixel) => {
    if (pixel.inside < -4) return undefined;
    if (pixel.inside < -2.5) return BROWN[3];
    return (pixel.inside > -1 ? crop(pixel) : undefined) ?? (pixel.y % 8 === 7 ? BROWN[1] : BROWN[2]);
  };
}

export const wheat = tilled(({ x, y, variant }) => {
  const down = (y + Math.floor(hash(x, 0, variant) * 3)) % 8;
  if (x % 2) return down > 5 ? GOLD[0] : down > 2 ? GOLD[1] : GOLD[2];
  return down < 3 ? GOLD[3] : down < 6 ? GOLD[2] : GOLD[1];
});

export const cabbages = tilled(({ x, y }) => {
  const [u, v] = [(x % 8) - 3.5, (y % 8) - 3];
  if (u * u + v * v > 9) return undefined;
  return (u + 0.5) ** 2 + (v + 0.6) ** 2 < 2.5 ? GREEN[6] : v > 1 ? GREEN[2] : GREEN[4];
});

export const lavender = tilled(({ x, y, variant }) => {
  const down = (y % 8) - Math.floor(hash(x, y >> 3, variant) * 2);
  return [PURPLE[3], PURPLE[3 - (x % 2)], PURPLE[2], PURPLE[2 - (x % 2)], GREEN[2], GREEN[1]][down];
});

/** Variants from this one up glint; the rest are still, and cost a renderer less. */
const FIRST_GLINTING_VARIANT = 4;

function isGlint({ x, y, variant, frame }: GroundPixel): boolean {
  if (variant < FIRST_GLINTING_VARIANT) return false;
  const [left, top] = [2 + Math.floor(hash(variant, 1) * 7), 2 + Math.floor(hash(variant, 2) * 12)];
  const age = (frame + variant) % LOOP_FRAMES;
  const along = x - left - age;
  const length = [2, 5, 4, 0][age];
  return along >= 0 && along < length && y === top - (along > 0 && along < length - 1 ? 1 : 0);
}

export const shallows: Cover = (pixel) => {
  const inside = pixel.inside - 1 + [0, 0.7, 1.4, 0.7][pixel.frame];
  if (inside < 0) return pixel.inside > -2 ? BROWN[5] : undefined;
  if (inside < 1.2) return BLUE[4];
  return inside < 4.5 || isGlint(pixel) ? BLUE[3] : BLUE[2];
};

export const depths: Cover = (pixel) => {
  if (isGlint(pixel)) return BLUE[3];
  return pixel.inside + (hash(pixel.x >> 2, pixel.y, 4) - 0.5) * 10 > 0 ? BLUE[1] : BLUE[2];
};

export const waterfall: Cover = ({ x, y, inside, frame }) => {
  if (inside < 0) return undefined;
  const down = (y + TILE - frame * 4 + Math.floor(hash(x >> 1, 3, 8) * TILE)) % TILE;
  return down > (x % 2 ? 9 : 12) ? BLUE[4] : down > 3 || x % 4 ? BLUE[3] : BLUE[2];
};

/** Churning water, to lie across the foot of a fall. */
export const foam = times(LOOP_FRAMES, (frame) => {
  const spray = new Picture(TILE, 2 * TILE);
  for (const [colour, size] of [
    [BLUE[3], 8],
    [BLUE[4], 6],
    [CREAM, 3],
  ]) {
    for (let puff = -1; puff <= 2; puff++) {
      const swell = Math.sin((frame / 2 + puff) * Math.PI + 0.8);
      spray.oval(puff * 8 + 4, 12 + size / 2 + swell, 5, size + swell * 1.5, colour);
    }
  }
  return spray;
});
