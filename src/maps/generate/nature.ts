import { createNoise2D } from "simplex-noise";
import { seededRandom } from "../../world/random.ts";
import type { Field } from "./brush.ts";
import { smoothstep } from "./chance.ts";

/** The land before anyone settled it. Every field is smooth, and the same for one seed whatever the world's size. */
export interface Nature {
  /** Roughly the metres to the nearest water; negative in it. */
  readonly shore: Field;
  /** Metres. */
  readonly height: Field;
  /** How thickly trees grow, from 0 to 1. */
  readonly woodland: Field;
  /** From -1 for conifers to 1 for autumn leaves. */
  readonly climate: Field;
  /** From -1 to 1, in patches a few metres across. */
  readonly patches: Field;
  /** From -1 to 1, for the bends in roads. */
  readonly bends: readonly [Field, Field];
}

const MAX_HEIGHT_M = 17;
const RIVER_HALF_WIDTH_M = 4;
/** The land is at its full height this far from water. */
const VALLEY_SIDE_M = 70;

export function natureOf(seed: number): Nature {
  const random = seededRandom(seed);
  /** From -1 to 1, with bumps about `sizeM` across. */
  const noise = (sizeM: number): Field => {
    const sample = createNoise2D(random);
    // Noise is always 0 at its own origin.
    const [shiftX, shiftZ] = [random() * 256, random() * 256];
    return (x, z) => sample(x / sizeM + shiftX, z / sizeM + shiftZ);
  };
  const [basins, coves, rivers, meanders, hills, knolls, woods, glades] = [520, 90, 1100, 130, 260, 70, 300, 55].map(
    noise,
  );

  const shore: Field = (x, z) => {
    const lake = (basins(x, z) + 0.1 * coves(x, z) + 0.62) * 130;
    const river = Math.abs(rivers(x, z) + 0.035 * meanders(x, z)) * 330 - RIVER_HALF_WIDTH_M;
    return Math.min(lake, river);
  };
  return {
    shore,
    height: (x, z) =>
      smoothstep(0, VALLEY_SIDE_M, shore(x, z)) * (0.5 + 0.38 * hills(x, z) + 0.12 * knolls(x, z)) * MAX_HEIGHT_M,
    woodland: (x, z) => smoothstep(0.15, 0.5, woods(x, z) + 0.35 * glades(x, z)),
    climate: noise(700),
    patches: noise(22),
    bends: [noise(110), noise(110)],
  };
}
