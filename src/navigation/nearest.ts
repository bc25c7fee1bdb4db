import { clamp, distance, distanceToRect, norm, type Point } from "../world/geometry.ts";
import { NO_AREA, SECTOR_SIZE } from "./areas.ts";
import type { Budget } from "./budget.ts";
import type { Site } from "./steps.ts";
import type { Zone, Zones } from "./zones.ts";

/** Of two cells equally near the goal, the one nearer the walker wins, by this share of that distance. */
const WALKER_WEIGHT = 1e-6;

export interface NearestQuery {
  readonly goal: Point;
  readonly walker: Point;
  readonly accept: (zone: Zone) => boolean;
  /** Metres. */
  readonly within: number;
}

export interface Nearest {
  readonly site: Site;
  /** From the goal to the cell's edge, in metres. */
  readonly gap: number;
}

/** The nearest cell to a goal in an accepted zone; the best so far if the budget runs out. */
export function nearestSite(zones: Zones, query: NearestQuery, budget: Budget): Nearest | undefined {
  const { areas } = zones;
  const { surface } = areas;
  const { goal, walker, accept } = query;
  let nearest: Site | undefined;
  let gap = query.within;

  const gapTo = (x: number, z: number): number =>
    norm(goal.x - clamp(goal.x, x, x + 1), goal.z - clamp(goal.z, z, z + 1));
  const offer = (x: number, z: number): void => {
    const score = gapTo(x, z) + WALKER_WEIGHT * distance(walker, { x: x + 0.5, z: z + 0.5 });
    if (score >= gap) return;
    nearest = { x, z, surface: surface.id };
    gap = score;
  };
  let lastArea = NO_AREA;
  let lastAnswer = false;
  const acceptsArea = (area: number): boolean => {
    if (area === lastArea) return lastAnswer;
    const zone = zones.ofArea(area);
    lastArea = area;
    lastAnswer = zone !== undefined && accept(zone);
    return lastAnswer;
  };
  const scanSector = (sector: number): void => {
    budget.spend(2);
    if (!areas.holds(sector, acceptsArea)) return;
    const cells = areas.cellsOf(sector);
    if (distanceToRect(goal, cells) >= gap) return;
    for (let z = Math.max(cells.z, Math.floor(goal.z - gap)); z < cells.z + cells.depth && z < goal.z + gap; z++) {
      budget.spend(SECTOR_SIZE / 4);
      for (let x = Math.max(cells.x, Math.floor(goal.x - gap)); x < cells.x + cells.width && x < goal.x + gap; x++) {
        const area = areas.at(x, z);
        if (area !== NO_AREA && gapTo(x, z) < gap && acceptsArea(area)) offer(x, z);
      }
    }
  };

  const column = clamp(Math.floor((goal.x - surface.x) / SECTOR_SIZE), 0, areas.columns - 1);
  const row = clamp(Math.floor((goal.z - surface.z) / SECTOR_SIZE), 0, areas.rows - 1);
  const rings = Math.max(column, row, areas.columns - 1 - column, areas.rows - 1 - row);
  for (let ring = 0; ring <= rings && (ring - 1) * SECTOR_SIZE < gap; ring++) {
    for (let z = Math.max(0, row - ring); z <= Math.min(areas.rows - 1, row + ring); z++) {
      const stride = Math.abs(z - row) === ring ? 1 : 2 * ring;
      for (let x = column - ring; x <= column + ring && !budget.exhausted; x += stride) {
        if (x >= 0 && x < areas.columns) scanSector(z * areas.columns + x);
      }
    }
    if (budget.exhausted) break;
  }
  budget.spend(zones.doorways.size >> 2);
  for (const doorway of zones.doorways.values()) {
    const zone = gapTo(doorway.x, doorway.z) < gap ? zones.at(doorway) : undefined;
    if (zone && accept(zone)) offer(doorway.x, doorway.z);
  }
  return nearest && { site: nearest, gap };
}
