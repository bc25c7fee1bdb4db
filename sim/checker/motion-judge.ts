// Judges plans and poses by the rules of motion, from the cells alone.
import assert from "node:assert/strict";
import { decodePlan, encodePlan } from "../../src/protocol/plan-codec.ts";
import { isFree, MEDIA } from "../../src/world/cells.ts";
import { distance } from "../../src/world/geometry.ts";

/** The body's radius, less what rounding to the millimetre may take. */
const RADIUS = 0.304;
const ROUNDING_M = 0.003;
/** A body that starts a plan against a wall is moved off it by up to this. */
const NUDGE_M = 0.012;
const ROUNDING_RADIANS = 0.004;
const STEEPEST = Math.tan((50 * Math.PI) / 180);

export const angleBetween = (a, b) => Math.abs(Math.atan2(Math.sin(a - b), Math.cos(a - b)));

/** From a point to the nearest blocked cell of those around it. */
export function clearance(surface, medium, { x, z }) {
  let least = Infinity;
  for (let row = Math.floor(z) - 1; row <= z + 1; row++) {
    for (let column = Math.floor(x) - 1; column <= x + 1; column++) {
      if (isFree(surface, MEDIA[medium], column, row)) continue;
      least = Math.min(least, Math.hypot(Math.max(column - x, 0, x - column - 1), Math.max(row - z, 0, z - row - 1)));
    }
  }
  return least;
}

export function assertClear(terrain, gait, pose) {
  const room = clearance(terrain.surfaces[pose.surface], gait.medium, pose);
  if (!(room >= RADIUS)) assert.fail(`${room} m from a wall at ${JSON.stringify(pose)}`);
}

/** Two poses a moment apart could be those of one walk. */
export function assertStep(terrain, gait, before, after, ms) {
  const check = (holds, fault) => holds || assert.fail(`${fault}: ${JSON.stringify([before, after])}`);
  const reach = (gait.sprintSpeed * ms) / 1000 + NUDGE_M;
  const onStairs = [before, after].some(({ surface }) => terrain.surfaces[surface].stairs);
  check(distance(before, after) <= reach, "too fast");
  check(gait.medium === "water" || Math.abs(after.y - before.y) <= reach * STEEPEST, "a jump in height");
  check(before.floor === after.floor || onStairs, "a change of floor off the stairs");
  const mostTurn = (gait.turnRate * ms) / 1000 + 3 * ROUNDING_RADIANS;
  check(gait.turnRadius === 0 || angleBetween(before.heading, after.heading) <= mostTurn, "turns too fast");
}

export function assertPlan(gait, plan) {
  const anchor = { x: plan.start.x + 1.25, z: plan.start.z - 3, time: plan.start.time };
  assert.deepEqual(decodePlan(encodePlan(plan, anchor), anchor), plan);
  let end = { to: plan.start, endTime: plan.start.time };
  for (const segment of plan.segments) {
    const check = (holds, fault) => holds || assert.fail(`${fault}: ${JSON.stringify(segment)}`);
    const seconds = (segment.endTime - segment.startTime) / 1000;
    check(segment.startTime === end.endTime && distance(segment.from, end.to) === 0, "does not join");
    check(seconds > 0 && Number.isInteger(segment.endTime), "not whole milliseconds");
    check(segment.startSpeed * segment.endSpeed >= 0, "reverses within a segment");
    check(distance(segment.from, segment.to) <= gait.sprintSpeed * seconds * 1.005 + ROUNDING_M, "too fast");
    check(Math.abs(segment.turn) <= gait.turnRate * seconds * 1.005 + ROUNDING_RADIANS, "turns too fast");
    end = segment;
  }
}
