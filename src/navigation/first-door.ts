import { distance } from "../world/geometry.ts";
import type { Budget } from "./budget.ts";
import { Heap } from "./heap.ts";
import { Doors, type Reach } from "./reach.ts";
import { type Site, STRAIGHT } from "./steps.ts";
import type { Zone } from "./zones.ts";

/** What passing a door is worth in walking: a few metres, and for a locked one more than any detour. */
const CLOSED_COST = 4 * STRAIGHT;
const LOCKED_COST = 20_000 * STRAIGHT;
const STEPS_PER_EXIT = 4;

export interface FirstDoor {
  readonly door: string;
  /** The reachable cell just before it. */
  readonly front: Site;
}

interface Visit {
  readonly zone: Zone;
  readonly site: Site;
  readonly cost: number;
  /** The last closed door passed, coming from the goal. */
  readonly door: string | undefined;
}

/**
 * The first closed door that a walker has to open on the way to `goal`. It works back from the goal, over
 * zones and by straight distances, until it comes out where the walker can be, so a door that can be
 * walked round is never blamed.
 */
export function firstDoor(
  reach: Reach,
  walker: Site,
  component: number,
  goal: Site,
  budget: Budget,
): FirstDoor | undefined {
  const visits: Visit[] = [];
  const frontier = new Heap();
  const passed = new Set<Zone>();
  const isReachable = (zone: Zone): boolean => zone.components[Doors.AsTheyStand] === component;
  const enter = (site: Site, before?: Visit): void => {
    const zone = reach.zoneAt(site);
    budget.spend(STEPS_PER_EXIT);
    if (!zone || passed.has(zone)) return;
    const door = reach.doorOf(zone);
    let cost = before ? before.cost + Math.round(STRAIGHT * distance(before.site, site)) : 0;
    if (door && door.id !== before?.door) cost += door.locked ? LOCKED_COST : CLOSED_COST;
    const remaining = Math.round(STRAIGHT * distance(site, walker));
    frontier.push(cost + remaining, visits.push({ zone, site, cost, door: door?.id ?? before?.door }) - 1);
  };

  enter(goal);
  while (frontier.size > 0 && !budget.exhausted) {
    const visit = visits[frontier.pop()];
    if (isReachable(visit.zone)) return visit.door === undefined ? undefined : { door: visit.door, front: visit.site };
    if (passed.has(visit.zone)) continue;
    passed.add(visit.zone);
    for (const exit of visit.zone.exits) enter(exit, visit);
  }
  return undefined;
}
