import { distanceToRect, forEachCell } from "../../../src/world/geometry.ts";
import * as nature from "../art/nature.ts";
import { hash, noise, pick, smoothstep } from "../art/noise.ts";
import { BLUE, CREAM, GOLD, PINK, PURPLE, RED } from "../art/palette.ts";
import { type Picture, times } from "../art/picture.ts";
import { stump } from "../art/props.ts";
import { BOUNDS } from "../tiled/layers.ts";
import { ellipse, type Field, roadGap, shoreGap } from "./geography.ts";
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
  times(3, (seed) => nature.flowers(petal, seed)),
);
const CLUTTER = [...BUSHES, ...BUSHES, boulder(9, 1), boulder(12, 2), stump];
const UNDERGROWTH = [...times(4, nature.ferns), nature.mushrooms(1), nature.pebbles(2)];
const [REEDS, LILIES] = [times(3, nature.reeds), times(3, nature.lilies)];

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

function groundCoverAt(x: number, z: number): readonly Picture[] | undefined {
  const [chance, shore] = [hash(x, z, 10), shoreGap(x, z)];
  const patch = noise(x, z, 7, 11);
  if (shore < 0.5) {
    if (patch < 0.25 || chance > 0.4 || shore < -4) return undefined;
    return shore < -1.5 ? LILIES : REEDS;
  }
  if (shore < 4.5) return undefined;
  if (chance < woodland(x, z) * 0.1 + 0.006) return UNDERGROWTH;
  const lushness = distanceToRect({ x, z }, MEADOW) < 4 ? 0.1 : 0.55;
  const hue = hash(Math.round(x / 7), Math.round(z / 7), 12);
  return 1 - chance < Math.max(0.006, (patch - lushness) * 0.8) ? pick(FLOWERS, hue) : undefined;
}

/** Grows trees, bushes and flowers wherever nothing was built. */
export function growWilds(site: Site): void {
  const { ground, reserved } = site;
  forEachCell(BOUNDS, (x, z) => {
    const isBare = [ground.roads, ground.rock, ground.details, ground.collision, ground.jetty].some((layer) =>
      layer.has(x, z),
    );
    const isSown = ground.soil.has(x, z) && !ground.water.has(x, z);
    const plants = isBare || isSown ? undefined : groundCoverAt(x, z);
    if (plants) site.stamp(ground.details, pick(plants, hash(x, z, 13)), x, z);
  });
  // One chance in each 3 m square spaces the trees evenly without rows.
  forEachCell(rect(0, 0, BOUNDS.width / 3, Math.floor(BOUNDS.depth / 3)), (column, row) => {
    const x = column * 3 + Math.floor(hash(column, row, 14) * 3);
    const z = row * 3 + Math.floor(hash(column, row, 15) * 3);
    if (reserved.has(x, z) || ground.soil.has(x, z) || roadGap(x, z) < 2.5 || roadGap(x, z - 2) < 1.5) return;
    const chance = hash(x, z, 16);
    const copse = Math.max(0, noise(x, z, 16, 17) - 0.5) * 0.7;
    if (chance < woodland(x, z) * 0.8 + copse + 0.015) site.put(pick(speciesAt(x, z), hash(x, z, 18)), x, z);
    else if (chance > 0.96 - copse) site.put(pick(CLUTTER, hash(x, z, 18)), x, z);
  });
}
