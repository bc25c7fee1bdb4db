import { between, distance, grow, lerp, nearestIn, type Point, type Rect } from "../../world/geometry.ts";
import type { Random } from "../../world/random.ts";
import { shapeOf } from "../shapes.ts";
import { smoothstep } from "./chance.ts";
import type { Nature } from "./nature.ts";
import { findStrandedLand } from "./stranded.ts";

export interface Road {
  /** About a metre apart. */
  readonly points: readonly Point[];
  readonly bounds: Rect;
  /** The crossroads that it ends at. A track that only bridges the way to stranded land has one. */
  readonly ends: readonly Point[];
}

export interface RoadNetwork {
  readonly crossroads: readonly Point[];
  readonly roads: readonly Road[];
}

const CROSSROADS_SPACING_M = 170;
/** Leaves room for a hamlet. */
const CROSSROADS_MARGIN_M = 32;
const TRIES_FOR_DRY_LAND = 4;
const MAX_BEND_M = 14;
/** Of the roads that are not needed to join everything up, those with short bridges are built this often. */
const LOOP_CHANCE = 0.55;
const SHORT_BRIDGE_M = 24;

/** Puts a crossroads in each square of a coarse grid, and joins them all by the driest roads and some more. */
export function planRoads(bounds: Rect, nature: Nature, random: Random): RoadNetwork {
  const [columns, rows] = [bounds.width, bounds.depth].map((side) =>
    Math.max(1, Math.round(side / CROSSROADS_SPACING_M)),
  );
  const within = (square: number, side: number): number =>
    Math.round(square * side + lerp(CROSSROADS_MARGIN_M, side - CROSSROADS_MARGIN_M, random()));
  const crossroads = Array.from({ length: columns * rows }, (_, index) =>
    Array.from({ length: TRIES_FOR_DRY_LAND }, () => ({
      x: within(index % columns, bounds.width / columns),
      z: within(Math.floor(index / columns), bounds.depth / rows),
    })).reduce((best, point) =>
      nature.shore(best.x, best.z) < 40 && nature.shore(point.x, point.z) > nature.shore(best.x, best.z) ? point : best,
    ),
  );

  const candidates = crossroads.flatMap((start, from) =>
    [...((from + 1) % columns ? [from + 1] : []), ...(from + columns < crossroads.length ? [from + columns] : [])].map(
      (to) => {
        const points = wind(start, crossroads[to], nature);
        const wetM = points.filter(({ x, z }) => nature.shore(x, z) < 0).length;
        return { from, to, points, wetM, cost: wetM + random() };
      },
    ),
  );
  const parents = crossroads.map((_, index) => index);
  const rootOf = (node: number): number => {
    while (parents[node] !== node) node = parents[node] = parents[parents[node]];
    return node;
  };
  const roads: Road[] = [];
  for (const { from, to, points, wetM } of candidates.sort((a, b) => a.cost - b.cost)) {
    const isNeeded = rootOf(from) !== rootOf(to);
    if (!isNeeded && (wetM > SHORT_BRIDGE_M || random() > LOOP_CHANCE)) continue;
    parents[rootOf(from)] = rootOf(to);
    roads.push({ points, bounds: shapeOf("polyline", points), ends: [crossroads[from], crossroads[to]] });
  }
  const reached = [...crossroads, ...roads.flatMap((road) => road.points)];
  for (const heart of findStrandedLand(bounds, nature.shore, reached)) {
    const nearest = crossroads.reduce((a, b) => (distance(b, heart) < distance(a, heart) ? b : a));
    const points = wind(nearest, heart, nature).map((point) => nearestIn(grow(bounds, -2), point));
    roads.push({ points, bounds: shapeOf("polyline", points), ends: [nearest] });
  }
  return { crossroads, roads };
}

function wind(from: Point, to: Point, { bends: [eastward, southward] }: Nature): Point[] {
  const steps = Math.ceil(distance(from, to)) || 1;
  return Array.from({ length: steps + 1 }, (_, step) => {
    const { x, z } = between(from, to, step / steps);
    const reach = MAX_BEND_M * smoothstep(0, 40, Math.min(step, steps - step));
    return { x: x + reach * eastward(x, z), z: z + reach * southward(x, z) };
  });
}
