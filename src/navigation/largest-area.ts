import { forEachCell } from "../world/geometry.ts";
import type { Random } from "../world/random.ts";
import type { Spot } from "../world/surface.ts";
import { Doors, type Reach } from "./reach.ts";
import { middleOf, type Site } from "./steps.ts";

/** Cells of the ground that can all be reached from one another. Doorways are left out. */
export interface GroundArea {
  /** In cells. */
  readonly size: number;
  /** The centre of one of the cells, each as likely as any other. */
  randomSpot(random: Random): Spot;
}

/** The result is good until the terrain changes. */
export function findLargestArea(reach: Reach): GroundArea | undefined {
  const zones = reach.zonesOf(0);
  const { areas } = zones;
  // An area with no zone has no exits, so it is a component by itself.
  const componentOf = (area: number): number => {
    const zone = zones.ofArea(area);
    return zone ? reach.componentOf(zone, Doors.AsTheyStand) : -1 - area;
  };
  const sizes = new Map<number, number>();
  const pieces: { sector: number; area: number; component: number; cells: number }[] = [];
  areas.census((sector, area, cells) => {
    const component = componentOf(area);
    sizes.set(component, (sizes.get(component) ?? 0) + cells);
    pieces.push({ sector, area, component, cells });
  });
  if (sizes.size === 0) return undefined;
  const [largest, size] = [...sizes].reduce((best, entry) => (entry[1] > best[1] ? entry : best));

  const members = new Set<number>();
  /** For each sector, how many of the cells lie in it and in those before it. */
  const totals = new Int32Array(areas.columns * areas.rows);
  for (const { sector, area, component, cells } of pieces) {
    if (component !== largest) continue;
    members.add(area);
    totals[sector] += cells;
  }
  for (let sector = 1; sector < totals.length; sector++) totals[sector] += totals[sector - 1];
  pieces.length = 0;

  const randomSpot = (random: Random): Spot => {
    const rank = Math.floor(random() * size);
    const sector = totals.findIndex((total) => total > rank);
    const sites: Site[] = [];
    forEachCell(areas.cellsOf(sector), (x, z) => {
      if (members.has(areas.at(x, z))) sites.push({ x, z, surface: 0 });
    });
    return middleOf(sites[totals[sector] - 1 - rank]);
  };
  return { size, randomSpot };
}
