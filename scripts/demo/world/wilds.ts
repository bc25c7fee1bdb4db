import { distanceToRect, forEachCell } from "../../../src/world/geometry.ts";
import { butterfly, ducks } from "../art/animals.ts";
import * as nature from "../art/nature.ts";
import { hash, noise, pick, smoothstep } from "../art/noise.ts";
import { BLUE, BROWN, CREAM, GOLD, PINK, PURPLE, RED } from "../art/palette.ts";
import { type Art, type Picture, times } from "../art/picture.ts";
import { stump } from "../art/props.ts";
import { BOUNDS, ellipse, type Field, roadGap, shoreGap } from "./geography.ts";
import { rect, type Site } from "./site.ts";

const { LEAVES, oak, birch, pine, bush, boulder } = nature;
export const TREES = {
  broadleaf: [oak(LEAVES.summer, 1), oak(LEAVES.summer, 2), oak(LEAVES.spring, 3), birch(LEAVES.spring, 4)],
  autumn: [oak(LEAVES.autumn, 1), oak(LEAVES.golden, 2), birch(LEAVES.golden, 4)],
  conifer: [pine(5), pine(4)],
  apple: nature.fruitTree(LEAVES.spring, RED[2]),
  cherry: nature.fruitTree(LEAVES.blossom, CREAM),
};
export const BUSHES = [bush(LEAVES.summer, 1), bush(LEAVES.spring, 2), bush(LEAVES.summer, 3)];
export const FLOWERS = [CREAM, GOLD[3], PINK[2], BLUE[4], RED[2], PURPLE[3]].map((petal) =>
  times(6, (seed) => nature.flowers(petal, seed)),
);
export const SCREE = [boulder(7, 3), boulder(9, 1), boulder(12, 2), BUSHES[0]];
export const CLUTTER = [...BUSHES, ...BUSHES, ...SCREE, stump];
const TUSSOCKS = times(4, (seed) => nature.tussock(6 + (seed % 2) * 2, seed));
const BUTTERFLIES = [CREAM, GOLD[3]].map(butterfly);
export const UNDERGROWTH = [...times(4, nature.ferns), nature.mushrooms(1), nature.pebbles(2)];
export const [REEDS, LILIES] = [times(3, (seed) => nature.tussock(12, seed, BROWN[2])), times(3, nature.lilies)];

const WOODS = [
  ellipse(14, 90, 30, 60),
  ellipse(92, 62, 22, 12),
  ellipse(180, 62, 26, 13),
  ellipse(86, 16, 30, 18),
  ellipse(240, 24, 50, 22),
  ellipse(20, 226, 26, 26),
  ellipse(104, 234, 28, 14),
  ellipse(286, 234, 46, 16),
  ellipse(306, 166, 16, 20),
  ellipse(366, 40, 22, 44),
];
export const MEADOW = rect(150, 146, 92, 56);

/** How thickly trees grow, from 0 to 1. */
export const woodland: Field = (x, z) => {
  const toBorder = Math.min(x, z, BOUNDS.width - x, BOUNDS.depth - z);
  const gap = Math.min(toBorder - 5, ...WOODS.map((wood) => wood(x, z)));
  return smoothstep(4, -4, gap + noise(x, z, 12, 8) * 4);
};

function speciesAt(x: number, z: number): readonly Picture[] {
  const drift = noise(x, z, 14, 9) * 14 + (hash(x, z, 9) - 0.5) * 24;
  if (z + drift < 52) return TREES.conifer;
  return x + drift > 270 && z + drift > 140 ? TREES.autumn : TREES.broadleaf;
}

function groundCoverAt(x: number, z: number): readonly Art[] | undefined {
  const [chance, shore] = [hash(x, z, 10), shoreGap(x, z)];
  const patch = noise(x, z, 5, 11);
  if (shore < -1.5) {
    if (shore > -6 && chance > 0.99) return ducks;
    return patch > 0.45 && chance < 0.45 && shore > -3.5 ? LILIES : undefined;
  }
  if (shore < 1) return patch > 0.3 && chance < 0.6 ? REEDS : undefined;
  if (chance < woodland(x, z) * 0.1 + 0.005) return UNDERGROWTH;
  const isMeadow = distanceToRect({ x, z }, MEADOW) < 4;
  if (patch < -0.5) return chance > 0.78 ? TUSSOCKS : undefined;
  const hue = hash(Math.round(x / 5), Math.round(z / 5), 12);
  const isFlowering = 1 - chance < Math.max(0.008, (patch - (isMeadow ? 0.15 : 0.5)) * 0.9);
  return isFlowering ? pick(FLOWERS, hue) : undefined;
}

/** Grows trees, bushes and flowers wherever nothing was built. */
export function growWilds(site: Site): void {
  const { ground, reserved } = site;
  forEachCell(BOUNDS, (x, z) => {
    const isBare = [ground.roads, ground.rock, ground.details, ground.collision, ground.boardwalks].some((layer) =>
      layer.has(x, z),
    );
    const isSown = ground.soil.has(x, z) && !ground.water.has(x, z);
    const plants = isBare || isSown ? undefined : groundCoverAt(x, z);
    if (!plants) return;
    site.stamp(ground.details, pick(plants, hash(x, z, 13)), x, z);
    if (hash(x, z, 24) < 0.03 && FLOWERS.some((kind) => kind === plants))
      site.stamp(site.sky.above, pick(BUTTERFLIES, hash(x, z)), x, z);
  });
  // One chance in each 3 m square spaces the trees evenly without rows.
  forEachCell(rect(0, 0, BOUNDS.width / 3, Math.floor(BOUNDS.depth / 3)), (column, row) => {
    const x = column * 3 + Math.floor(hash(column, row, 14) * 3);
    const z = row * 3 + Math.floor(hash(column, row, 15) * 3);
    if (reserved.has(x, z) || ground.soil.has(x, z) || roadGap(x, z) < 2.5 || roadGap(x, z - 2) < 1.5) return;
    const chance = hash(x, z, 16);
    const copse = Math.max(0, noise(x, z, 13, 17) - 0.35) * 1.1;
    const verge = roadGap(x, z) < 6 ? 0.12 : 0;
    if (chance < woodland(x, z) * 0.8 + copse + verge + 0.015) site.put(pick(speciesAt(x, z), hash(x, z, 18)), x, z);
    else if (chance > 0.95 - copse / 2 - verge) site.put(pick(CLUTTER, hash(x, z, 18)), x, z);
  });
}
