import { indexOf } from "../../world/cells.ts";
import {
  distance,
  distanceToRect,
  forEachCell,
  grow,
  isEmpty,
  lerp,
  norm,
  overlap,
  type Rect,
} from "../../world/geometry.ts";
import type { Field } from "./brush.ts";
import { smoothstep } from "./chance.ts";
import type { Nature } from "./nature.ts";
import type { Road } from "./roads.ts";
import { SETTLEMENT_RADIUS_M, type Settlement } from "./settlements.ts";

export interface WorldPlan {
  readonly seed: number;
  readonly nature: Nature;
  readonly roads: readonly Road[];
  readonly settlements: readonly Settlement[];
}

/** One piece of the settled land. Its fields take the whole coordinates of a cell's corner in or just around it. */
export interface Land extends Omit<Nature, "bends"> {
  /** Metres to the middle of the nearest road, up to {@link ROAD_REACH_M}. */
  readonly roadGap: Field;
  readonly settlements: readonly Settlement[];
}

const ROAD_REACH_M = 5;
/** Noise is costly, so it is taken this far apart and blended. */
const SAMPLE_SPACING_M = 4;
/** A settlement's level blends into the hills over this distance. */
const SETTLEMENT_SLOPE_M = 36;
/** The most that a bank rises in a metre. */
const BANK_GRADE = 0.4;
const VILLAGE_GREEN_M = 3;

export function landIn(piece: Rect, { nature, roads, ...plan }: WorldPlan): Land {
  const area = grow(piece, SAMPLE_SPACING_M);
  const reach = SETTLEMENT_RADIUS_M + 2 * SETTLEMENT_SLOPE_M;
  const settlements = plan.settlements.filter((settlement) => distanceToRect(settlement, area) < reach);
  const levels = settlements.map(({ x, z }) => Math.min(nature.height(x, z), Math.max(1, nature.shore(x, z) / 8)));
  const outside = (settlement: Settlement, x: number, z: number): number =>
    norm(x - settlement.x, z - settlement.z) - SETTLEMENT_RADIUS_M;

  const shore: Field = (x, z) =>
    settlements.reduce((gap, one) => Math.max(gap, 8 - outside(one, x, z)), nature.shore(x, z));
  const height: Field = (x, z) => {
    const levelled = settlements.reduce(
      (metres, one, index) => lerp(levels[index], metres, smoothstep(0, SETTLEMENT_SLOPE_M, outside(one, x, z))),
      nature.height(x, z),
    );
    return Math.min(levelled, Math.max(0, shore(x, z) - 2) * BANK_GRADE);
  };
  const woodland: Field = (x, z) =>
    settlements.reduce((density, one) => density * smoothstep(-8, 8, outside(one, x, z)), nature.woodland(x, z));
  return {
    shore: sample(area, shore),
    height: sample(area, height),
    woodland: sample(area, woodland),
    patches: sample(area, nature.patches),
    climate: nature.climate,
    roadGap: measureRoads(area, roads, settlements),
    settlements,
  };
}

/** Pieces start on multiples of the spacing, so neighbours agree along their border. */
function sample(area: Rect, field: Field): Field {
  const [columns, rows] = [area.width, area.depth].map((side) => Math.ceil(side / SAMPLE_SPACING_M) + 1);
  const samples = new Float32Array(columns * rows).map((_, index) =>
    field(area.x + (index % columns) * SAMPLE_SPACING_M, area.z + Math.floor(index / columns) * SAMPLE_SPACING_M),
  );
  const values = new Float32Array(area.width * area.depth);
  for (let z = 0, index = 0; z < area.depth; z++) {
    for (let x = 0; x < area.width; x++, index++) {
      const north = Math.floor(z / SAMPLE_SPACING_M) * columns + Math.floor(x / SAMPLE_SPACING_M);
      const across = (x % SAMPLE_SPACING_M) / SAMPLE_SPACING_M;
      const alongNorth = lerp(samples[north], samples[north + 1], across);
      const alongSouth = lerp(samples[north + columns], samples[north + columns + 1], across);
      values[index] = lerp(alongNorth, alongSouth, (z % SAMPLE_SPACING_M) / SAMPLE_SPACING_M);
    }
  }
  return lookUp(area, values);
}

function measureRoads(area: Rect, roads: readonly Road[], settlements: readonly Settlement[]): Field {
  const gaps = new Float32Array(area.width * area.depth).fill(ROAD_REACH_M);
  const near = roads.filter(({ bounds }) => !isEmpty(overlap(grow(bounds, ROAD_REACH_M), area)));
  const discs = [
    ...near.flatMap(({ points }) => points.map((point) => ({ point, radius: 0 }))),
    ...settlements.map((point) => ({ point, radius: VILLAGE_GREEN_M })),
  ];
  for (const { point, radius } of discs) {
    const around = grow({ x: Math.floor(point.x), z: Math.floor(point.z), width: 2, depth: 2 }, ROAD_REACH_M + radius);
    forEachCell(overlap(area, around), (x, z) => {
      gaps[indexOf(area, x, z)] = Math.min(gaps[indexOf(area, x, z)], distance(point, { x, z }) - radius);
    });
  }
  return lookUp(area, gaps);
}

const lookUp =
  (area: Rect, values: Float32Array): Field =>
  (x, z) =>
    values[indexOf(area, x, z)];
