import { lerp } from "../../../src/world/geometry.ts";
import { hash } from "./noise.ts";
import { BLUE, BROWN, type Colour, CREAM, GOLD, GREEN, PURPLE, SHADOW, STONE } from "./palette.ts";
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
  return fleck(pixel) < 0.025 ? BROWN[3] : fleck(pixel) > 0.94 ? BROWN[5] : BROWN[4];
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
  if (inside + (hash(stone, course, 2) - 0.5) * 6 < 0) return undefined;
  if (y % 4 === 3 || across === 0) return inside < 3 ? BROWN[3] : STONE[3];
  const tone = hash(stone, course, variant);
  if (y % 4 === 2 && across === 1) return STONE[3];
  return tone > 0.93 || (tone > 0.4 && y % 4 === 0 && across < 4) ? STONE[5] : STONE[4];
};

export const cliff: Cover = (pixel) => {
  const { x, y, northness, variant } = pixel;
  const inside = frayed(pixel, 2) + 3;
  const isFoot = northness < -0.1;
  if (inside < 0) return inside < -3 ? undefined : isFoot ? SHADOW : inside > -1.5 ? GREEN[5] : undefined;
  if (inside < 1.3) return isFoot ? STONE[0] : GREEN[1];
  // Tall slabs, each with a lit ledge and a dark crack beside it.
  const along = (x + (y > 3 && y < 11 ? 1 : 0)) % TILE;
  const slab = along < 6 ? 0 : along < 11 ? 1 : 2;
  const across = along - [0, 6, 11][slab];
  const down = (y + slab * 6 + variant * 3 + (across >> 1)) % TILE;
  if (across === 0 || down === 0) return STONE[0];
  const light = (down < 3 ? 2 : across < 3 && down < 11 ? 1 : 0) - (across > 3 && down > 5 ? 1 : 0);
  if (down === 1 && hash(slab, variant, 5) < 0.3) return GREEN[3];
  return STONE[Math.max(1, 2 + light - (isFoot && inside < 7 ? 1 : 0))];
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
export const FIRST_GLINTING_VARIANT = 4;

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
  const down = (y + TILE - frame * 4 + Math.floor(hash(x, 0, 8) * TILE)) % TILE;
  return down > 13 ? CREAM : down > 9 ? BLUE[4] : down > 2 ? BLUE[3] : BLUE[2];
};
