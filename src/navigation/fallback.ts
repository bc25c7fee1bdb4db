import { nudgeClear } from "../world/collision.ts";
import { clamp } from "../world/geometry.ts";
import type { Spot } from "../world/surface.ts";
import type { Budget } from "./budget.ts";
import { firstDoor } from "./first-door.ts";
import { type Nearest, nearestSite } from "./nearest.ts";
import { Doors, type Reach } from "./reach.ts";
import { linksOf, middleOf, type Site, siteOf } from "./steps.ts";
import type { Zone } from "./zones.ts";

/** A blocked goal counts as behind a door only if it is this much nearer to the far side than to the near, in metres. */
const NEAR_SIDE_BIAS = 0.5;

/** Where to go instead, and the closed door that is the cause, if one is. */
export interface Fallback {
  readonly end: Spot;
  readonly door?: string;
}

/** Chooses a reachable end for an unreachable goal. If the budget runs out, it is the best so far. */
export function fallbackFor(reach: Reach, from: Spot, goal: Spot, budget: Budget): Fallback {
  const start = siteOf(from);
  const home = reach.zoneAt(start);
  if (!home) return { end: from };
  const reachedWith = (doors: Doors): ((zone: Zone) => boolean) => {
    const component = reach.componentOf(home, doors);
    return (zone) => zone.components[doors] === component;
  };
  const nearest = (surface: number, doors: Doors, within = Infinity): Nearest | undefined =>
    nearestSite(reach.zonesOf(surface), { goal, walker: from, accept: reachedWith(doors), within }, budget);
  const behindDoor = (site: Site): Fallback | undefined => {
    const found = firstDoor(reach, start, reach.componentOf(home, Doors.AsTheyStand), site, budget);
    return found && { end: middleOf(found.front), door: found.door };
  };

  const goalZone = reach.zoneAt(siteOf(goal));
  const direct = goalZone && reachedWith(Doors.AllOpen)(goalZone) && behindDoor(siteOf(goal));
  if (direct) return direct;

  for (const surface of surfacesAround(reach, goal.surface, from.surface)) {
    const best = nearest(surface, Doors.AllOpen);
    if (best) {
      const near = reach.connected(start, best.site)
        ? best
        : nearest(surface, Doors.AsTheyStand, best.gap + NEAR_SIDE_BIAS);
      return near ? { end: closestIn(reach, near.site, goal) } : (behindDoor(best.site) ?? { end: from });
    }
    if (budget.exhausted) break;
  }
  return { end: from };
}

/** The goal's surface, then the others by how many landings away they are, and at last the walker's own. */
function* surfacesAround({ terrain }: Reach, first: number, last: number): Generator<number> {
  const surfaces = new Set([first]);
  for (const surface of surfaces) {
    yield surface;
    for (const { onto } of linksOf(terrain.surfaces[surface])) surfaces.add(onto.id);
  }
  yield last;
}

function closestIn({ terrain, medium }: Reach, site: Site, goal: Spot): Spot {
  const inCell = { x: clamp(goal.x, site.x, site.x + 0.999), z: clamp(goal.z, site.z, site.z + 0.999) };
  const { x, z } = nudgeClear(terrain.surfaces[site.surface], medium, inCell);
  return { x, z, surface: site.surface };
}
