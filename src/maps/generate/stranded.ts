import { contains, type Point, type Rect } from "../../world/geometry.ts";
import { STEP } from "../../world/stairs.ts";
import type { Field } from "./brush.ts";

/** Less than a river's width. */
const SPACING_M = 4;
/** Islands smaller than this many square metres, and than this share of the world, are left alone. */
const ISLET_M2 = 4000;
const ISLET_SHARE = 0.01;

/** A point well inland on each stretch of land that none of the `reached` points is on. */
export function findStrandedLand(bounds: Rect, shore: Field, reached: readonly Point[]): Point[] {
  const grid = { x: 0, z: 0, width: Math.floor(bounds.width / SPACING_M), depth: Math.floor(bounds.depth / SPACING_M) };
  const pointOf = (index: number): Point => ({
    x: ((index % grid.width) + 0.5) * SPACING_M,
    z: (Math.floor(index / grid.width) + 0.5) * SPACING_M,
  });
  /** Metres from water, until visited. */
  const inland = new Float32Array(grid.width * grid.depth).map((_, index) => shore(pointOf(index).x, pointOf(index).z));

  const flood = (first: number): { areaM2: number; heart: number } => {
    const queue: number[] = [];
    let [heart, farthest] = [first, 0];
    const visit = (index: number): void => {
      if (!(inland[index] > 1)) return;
      if (inland[index] > farthest) [heart, farthest] = [index, inland[index]];
      inland[index] = 0;
      queue.push(index);
    };
    visit(first);
    for (const index of queue) {
      for (const step of Object.values(STEP)) {
        const next = { x: (index % grid.width) + step.x, z: Math.floor(index / grid.width) + step.z };
        if (contains(grid, next)) visit(next.z * grid.width + next.x);
      }
    }
    return { areaM2: queue.length * SPACING_M ** 2, heart };
  };

  for (const { x, z } of reached) flood(Math.floor(z / SPACING_M) * grid.width + Math.floor(x / SPACING_M));
  const isletM2 = Math.min(ISLET_M2, ISLET_SHARE * bounds.width * bounds.depth);
  const hearts: Point[] = [];
  for (let index = 0; index < inland.length; index++) {
    const { areaM2, heart } = flood(index);
    if (areaM2 >= isletM2) hearts.push(pointOf(heart));
  }
  return hearts;
}
