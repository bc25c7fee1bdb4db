// Judges plans and poses by the rules of motion, from the cells alone.
import assert from "node:assert/strict";
import type { Gait } from "../../src/movement/gait.ts";
import type { Plan, Pose } from "../../src/movement/plan.ts";
import { decodePlan, encodePlan } from "../../src/protocol/plan-codec.ts";
import { type Grid, isFree, MEDIA, type MediumName } from "../../src/world/cells.ts";
import { distance, norm, type Point, wrapAngle } from "../../src/world/geometry.ts";
import type { Spot } from "../../src/world/surface.ts";
import type { Terrain } from "../../src/world/terrain.ts";
import { Violation } from "./violation.ts";

/** The body's radius, less what rounding to the millimetre may take. */
export const RADIUS = 0.304;
const ROUNDING_M = 0.003;
/** A body that starts a plan against a wall is moved off it by up to this. */
const NUDGE_M = 0.012;
const ROUNDING_RADIANS = 0.004;
/** What rounding a segment's speeds and duration may add. */
export const ROUNDING_FACTOR = 1.005;
const STEEPEST = Math.tan((50 * Math.PI) / 180);

export const angleBetween = (a: number, b: number): number => Math.abs(wrapAngle(a - b));

/** From a point to the nearest blocked cell of those around it. */
export function clearance(surface: Grid, medium: MediumName, { x, z }: Point): number {
  let least = Infinity;
  for (let row = Math.floor(z) - 1; row <= z + 1; row++) {
    for (let column = Math.floor(x) - 1; column <= x + 1; column++) {
      if (isFree(surface, MEDIA[medium], column, row)) continue;
      least = Math.min(least, norm(Math.max(column - x, 0, x - column - 1), Math.max(row - z, 0, z - row - 1)));
    }
  }
  return least;
}

export function assertClear(terrain: Terrain, gait: Gait, spot: Spot): void {
  const room = clearance(terrain.surfaces[spot.surface], gait.medium, spot);
  if (!(room >= RADIUS)) throw new Violation("walls", `${room} m from a wall`, spot);
}

/** Two poses a moment apart could be those of one walk. */
export function assertStep(terrain: Terrain, gait: Gait, before: Pose, after: Pose, ms: number): void {
  const reach = (gait.sprintSpeed * ms) / 1000 + NUDGE_M;
  const mostTurn = (gait.turnRate * ms) / 1000 + 3 * ROUNDING_RADIANS;
  const isOnStairs = terrain.surfaces[before.surface].stairs ?? terrain.surfaces[after.surface].stairs;
  if (!(distance(before, after) <= reach)) throw new Violation("speed", `too far for ${ms} ms`, [before, after]);
  if (gait.turnRadius > 0 && angleBetween(before.heading, after.heading) > mostTurn)
    throw new Violation("speed", `too sharp a turn for ${ms} ms`, [before, after]);
  if (gait.medium !== "water" && Math.abs(after.y - before.y) > reach * STEEPEST)
    throw new Violation("floors", "a jump in height", [before, after]);
  if (!isOnStairs && before.floor !== after.floor)
    throw new Violation("floors", "a change of floor off the stairs", [before, after]);
}

export function assertPlan(gait: Gait, plan: Plan): void {
  const anchor = { x: plan.start.x + 1.25, z: plan.start.z - 3, time: plan.start.time };
  assert.deepEqual(decodePlan(encodePlan(plan, anchor), anchor), plan);
  let end: { to: Point; endTime: number } = { to: plan.start, endTime: plan.start.time };
  for (const segment of plan.segments) {
    const check = (holds: boolean, fault: string): unknown =>
      holds || assert.fail(`${fault}: ${JSON.stringify(segment)}`);
    const seconds = (segment.endTime - segment.startTime) / 1000;
    check(segment.startTime === end.endTime && distance(segment.from, end.to) === 0, "does not join");
    check(seconds > 0 && Number.isInteger(segment.endTime), "not whole milliseconds");
    check(segment.startSpeed * segment.endSpeed >= 0, "reverses within a segment");
    check(distance(segment.from, segment.to) <= gait.sprintSpeed * seconds * ROUNDING_FACTOR + ROUNDING_M, "too fast");
    check(Math.abs(segment.turn) <= gait.turnRate * seconds * ROUNDING_FACTOR + ROUNDING_RADIANS, "turns too fast");
    end = segment;
  }
}
