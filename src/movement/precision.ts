import { distance, type Point } from "../world/geometry.ts";

// A plan is rounded to these steps before anyone follows it, so every side computes the same pose.
export const STEPS_PER_METRE = 1000;
export const STEPS_PER_RADIAN = 4096 / (2 * Math.PI);
/** Steps per metre a second. */
export const STEPS_PER_SPEED = 100;

/** Adding 0 turns -0, which the wire cannot carry, into 0. */
const roundTo = (value: number, steps: number): number => Math.round(value * steps) / steps + 0;

export const roundPoint = ({ x, z }: Point): Point => ({
  x: roundTo(x, STEPS_PER_METRE),
  z: roundTo(z, STEPS_PER_METRE),
});

export const roundAngle = (angle: number): number => roundTo(angle, STEPS_PER_RADIAN);

export const roundSpeed = (speed: number): number => roundTo(speed, STEPS_PER_SPEED);

/** Keeps a value that is already on a step from falling to the one below. */
const truncate = (steps: number): number => Math.trunc(steps + Math.sign(steps) * 1e-6);

/** Rounds back toward `origin`, so that planning afresh, however often, gains no ground. */
export const roundPointToward = (point: Point, origin: Point): Point =>
  roundPoint({
    x: origin.x + truncate((point.x - origin.x) * STEPS_PER_METRE) / STEPS_PER_METRE,
    z: origin.z + truncate((point.z - origin.z) * STEPS_PER_METRE) / STEPS_PER_METRE,
  });

export const roundSpeedDown = (speed: number): number => truncate(speed * STEPS_PER_SPEED) / STEPS_PER_SPEED + 0;

/** Whole milliseconds for a move between two speeds, rounded up so that it is never too fast. */
export function travelMs(from: Point, to: Point, startSpeed: number, endSpeed: number): number {
  const meanSpeed = Math.abs(startSpeed + endSpeed) / 2;
  return meanSpeed === 0 ? 0 : Math.ceil((distance(from, to) / meanSpeed) * 1000 - 1e-6);
}
