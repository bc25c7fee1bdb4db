import { isFree, type Medium } from "../world/cells.ts";
import { BODY_RADIUS, fits, nudgeClear, sweep } from "../world/collision.ts";
import { between, distance, lerp, type Rect, wrapAngle } from "../world/geometry.ts";
import type { Spot } from "../world/surface.ts";
import type { Terrain } from "../world/terrain.ts";
import {
  coveredShare,
  endTimeOf,
  type Plan,
  type Stance,
  segmentIndexAt,
  stanceAt,
  stanceOn,
  timeAtShare,
} from "./plan.ts";
import { PlanBuilder, segmentFrom, segmentUntil, stanceAfter } from "./plan-builder.ts";
import { roundAngle, roundPoint, roundPointToward, roundSpeedDown } from "./precision.ts";

/** What an approved plan is held to: a little less than the body, since plans are rounded after they are checked. */
export const SWEEP_RADIUS = BODY_RADIUS - 0.005;
/** A start nearer to a wall than this is moved off it, so that rounding cannot add up. */
const START_RADIUS = BODY_RADIUS - 0.003;
const SAME_M = 0.004;
const SAME_RADIANS = 0.005;

export const standingPlan = (stance: Stance): Plan => ({ start: { ...stance, speed: 0 }, segments: [] });

/** A plan that has a body stand at a spot, whatever went before. */
export function placedPlan(terrain: Terrain, spot: Spot, heading: number, time: number): Plan {
  const { surface, floor } = terrain.locate(spot);
  return standingPlan({ time, ...roundPoint(spot), surface, floor, heading: roundAngle(heading), speed: 0 });
}

/** The stance from which a new plan takes over at a whole millisecond, with its speed kept. */
export function takeOver(terrain: Terrain, medium: Medium, plan: Plan, time: number): Stance {
  const stance = stanceAt(plan, time);
  const { surface, floor } = stance;
  const grid = terrain.surfaces[surface];
  let point = roundPointToward(stance, plan.segments[segmentIndexAt(plan, time)]?.from ?? stance);
  if (!fits(grid, medium, point, START_RADIUS) && isFree(grid, medium, Math.floor(point.x), Math.floor(point.z))) {
    point = roundPoint(nudgeClear(grid, medium, point));
  }
  const { x, z } = point;
  return { time, x, z, surface, floor, heading: roundAngle(stance.heading), speed: roundSpeedDown(stance.speed) };
}

/** The plan without what lies beyond `time`. */
export function planUntil(plan: Plan, time: number): Plan {
  const endTime = Math.floor(time);
  if (endTime >= endTimeOf(plan) || plan.segments.length === 0) return plan;
  const index = segmentIndexAt(plan, endTime);
  const segments = plan.segments.slice(0, index);
  if (endTime > plan.segments[index].startTime) segments.push(segmentUntil(plan.segments[index], endTime));
  return { start: plan.start, segments };
}

/** The plan without the segments that are over by `time`. Every later pose is exactly the same. */
export function planSince(plan: Plan, time: number): Plan {
  const index = segmentIndexAt(plan, time);
  if (index === 0) return plan;
  return { start: stanceAfter(plan.segments[index - 1]), segments: plan.segments.slice(index) };
}

/** One plan until the next starts, then that; or the next alone, if it stands where the first has not led. */
export function splice(plan: Plan, next: Plan): Plan {
  const before = planUntil(plan, next.start.time);
  const idleFrom = endTimeOf(before);
  if (before.segments.length === 0 || idleFrom < next.start.time || !leadsInto(before, next)) return next;
  return { start: before.start, segments: [...before.segments, ...next.segments] };
}

/** A plan that stands has nothing but its start to say where the body is and how it faces. */
function leadsInto(before: Plan, { start, segments }: Plan): boolean {
  const end = stanceAt(before, start.time);
  return segments.length > 0 || (end.floor === start.floor && agree(end, start));
}

/** Whether two stances are one, rounded twice. */
export const agree = (a: Stance, b: Stance): boolean =>
  a.surface === b.surface && distance(a, b) < SAME_M && Math.abs(wrapAngle(a.heading - b.heading)) < SAME_RADIANS;

/** The same path from `time` on, `factor` times as fast. */
export function retimed(terrain: Terrain, plan: Plan, time: number, factor: number): Plan {
  const [current, ...later] = plan.segments.slice(segmentIndexAt(plan, time));
  if (!current) return standingPlan(planSince(plan, time).start);
  const first = segmentFrom(current, time);
  const start = { ...stanceOn(first, time), heading: first.heading, speed: roundSpeedDown(first.startSpeed * factor) };
  const builder = new PlanBuilder(terrain, { start, segments: [] });
  for (const segment of [first, ...later]) {
    builder.add({
      ...segment,
      startSpeed: segment.startSpeed * factor,
      endSpeed: segment.endSpeed * factor,
      durationMs: Math.ceil((segment.endTime - segment.startTime) / factor),
    });
  }
  return builder.build();
}

/** False only if the body keeps well away from these cells, on whichever surface, all through the plan. */
export function mayTouch({ segments }: Plan, { x, z, width, depth }: Rect): boolean {
  const meets = (a: number, b: number, first: number, cells: number): boolean =>
    Math.max(a, b) >= first - BODY_RADIUS && Math.min(a, b) <= first + cells + BODY_RADIUS;
  return segments.some(({ from, to }) => meets(from.x, to.x, x, width) && meets(from.z, to.z, z, depth));
}

/** Sweeps the ground covered between two times. Gives the last whole millisecond before the body touches anything. */
export function contactTime(
  terrain: Terrain,
  medium: Medium,
  plan: Plan,
  since: number,
  until: number,
): number | undefined {
  const { segments } = plan;
  for (let index = segmentIndexAt(plan, since); index < segments.length; index++) {
    const segment = segments[index];
    if (segment.startTime >= until) break;
    const [first, last] = [coveredShare(segment, since), coveredShare(segment, until)];
    const from = between(segment.from, segment.to, first);
    const to = between(segment.from, segment.to, last);
    const contact = sweep(terrain.surfaces[segment.surface], medium, from, to, SWEEP_RADIUS);
    if (contact) return Math.max(since, Math.floor(timeAtShare(segment, lerp(first, last, contact.fraction))));
  }
  return undefined;
}
