import type { Route } from "../navigation/route.ts";
import { MEDIA } from "../world/cells.ts";
import { readClick } from "../world/click.ts";
import type { Point } from "../world/geometry.ts";
import type { Spot } from "../world/surface.ts";
import type { Terrain } from "../world/terrain.ts";
import type { Thing } from "../world/things.ts";
import type { Gait } from "./gait.ts";
import type { Ending } from "./outcome.ts";
import { endTimeOf, type Plan, type Stance, stanceAt } from "./plan.ts";
import { planUntil } from "./plan-edits.ts";
import { canUse } from "./reach.ts";
import { planWalk } from "./walk.ts";

/** A character's searches start at least this far apart. */
export const SEARCH_INTERVAL_MS = 100;
/** How near one walks to a thing: well within reach, and clear of a door that is about to close. */
const APPROACH_RANGE = 1.2;
const APPROACH_STEP_MS = 40;

export type Target =
  | { readonly kind: "click"; readonly point: Point }
  /** `isOnTheWay` says that the spot is only a portal toward the place. */
  | { readonly kind: "place"; readonly name: string; readonly spot: Spot; readonly isOnTheWay?: boolean }
  | { readonly kind: "thing"; readonly thing: Thing };

export interface Goal {
  readonly target: Target;
  readonly sprint: boolean;
}

/** A plan, and how its request ends if nothing interferes. */
export interface Journey {
  readonly plan: Plan;
  readonly ending: Ending;
}

export function destinationOf(terrain: Terrain, gait: Gait, from: Spot, target: Target): Spot {
  if (target.kind === "click") return readClick(terrain, MEDIA[gait.medium], from, target.point);
  const { x, z, surface } = target.kind === "place" ? target.spot : target.thing;
  return { x, z, surface };
}

export const isAtHand = (terrain: Terrain, from: Stance, { target }: Goal): boolean =>
  target.kind === "thing" && canUse(terrain, from, target.thing);

/** Times a route that starts at `start`. The way to a thing ends as soon as it is within easy reach. */
export function planJourney(terrain: Terrain, gait: Gait, start: Stance, goal: Goal, route: Route): Journey {
  const plan = planWalk(terrain, gait, start, route.points.slice(1), goal.sprint);
  const { points: _, ...ending } = route;
  if (goal.target.kind !== "thing") return { plan, ending };

  const { thing } = goal.target;
  let time = endTimeOf(plan);
  if (!canUse(terrain, stanceAt(plan, time), thing)) {
    return { plan, ending: route.outcome === "arrived" ? { outcome: "partial", reason: "no-route" } : ending };
  }
  while (time > start.time && canUse(terrain, stanceAt(plan, time - APPROACH_STEP_MS), thing, APPROACH_RANGE)) {
    time -= APPROACH_STEP_MS;
  }
  return { plan: planUntil(plan, time), ending: { outcome: "arrived" } };
}
