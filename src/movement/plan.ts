import { between, lerp, type Point, wrapAngle } from "../world/geometry.ts";
import { heightAt } from "../world/heights.ts";
import type { Position, Spot } from "../world/surface.ts";
import type { Terrain } from "../world/terrain.ts";

/** A body at one instant, without the height, which follows from the spot. */
export interface Stance extends Spot {
  readonly time: number;
  readonly floor: number;
  readonly heading: number;
  /** Metres a second over the ground; negative in reverse. */
  readonly speed: number;
}

export interface Pose extends Position {
  readonly heading: number;
  readonly speed: number;
}

/** A straight move at constant acceleration, on one surface and one floor. A curve is a few of these. */
export interface Segment {
  readonly startTime: number;
  readonly endTime: number;
  readonly from: Point;
  readonly to: Point;
  readonly surface: number;
  readonly floor: number;
  /** Where the body faces at the start, which need not be where it goes. */
  readonly heading: number;
  /** Radians by which the heading changes, evenly in time. */
  readonly turn: number;
  /** Both have the same sign. */
  readonly startSpeed: number;
  readonly endSpeed: number;
}

/** What the server approves and every side plays back. Each segment starts when and where the last ended. */
export interface Plan {
  readonly start: Stance;
  readonly segments: readonly Segment[];
}

export const endTimeOf = ({ start, segments }: Plan): number =>
  segments.length === 0 ? start.time : segments[segments.length - 1].endTime;

/** The index of the segment under way at `time`; the number of segments once the plan is over. */
export function segmentIndexAt({ segments }: Plan, time: number): number {
  let low = 0;
  let high = segments.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (segments[middle].endTime <= time) low = middle + 1;
    else high = middle;
  }
  return low;
}

const elapsedShare = ({ startTime, endTime }: Segment, time: number): number =>
  Math.min(Math.max((time - startTime) / (endTime - startTime), 0), 1);

/** v·t + ½·a·t² as a share of the whole segment, so that rounding cannot miss its end. */
export function coveredShare(segment: Segment, time: number): number {
  const { startSpeed, endSpeed } = segment;
  const elapsed = elapsedShare(segment, time);
  if (startSpeed === endSpeed) return elapsed;
  return (elapsed * (2 * startSpeed + (endSpeed - startSpeed) * elapsed)) / (startSpeed + endSpeed);
}

/** The inverse of {@link coveredShare}, for any move between two speeds. */
export function elapsedShareAt(startSpeed: number, endSpeed: number, covered: number): number {
  if (startSpeed === endSpeed || covered === 0) return covered;
  const speed = Math.sqrt(lerp(startSpeed ** 2, endSpeed ** 2, covered));
  return (covered * Math.abs(startSpeed + endSpeed)) / (Math.abs(startSpeed) + speed);
}

export const timeAtShare = ({ startTime, endTime, startSpeed, endSpeed }: Segment, covered: number): number =>
  startTime + (endTime - startTime) * elapsedShareAt(startSpeed, endSpeed, covered);

export function stanceOn(segment: Segment, time: number): Stance {
  const elapsed = elapsedShare(segment, time);
  const { x, z } = elapsed === 1 ? segment.to : between(segment.from, segment.to, coveredShare(segment, time));
  return {
    time,
    x,
    z,
    surface: segment.surface,
    floor: segment.floor,
    heading: wrapAngle(segment.heading + segment.turn * elapsed),
    speed: lerp(segment.startSpeed, segment.endSpeed, elapsed),
  };
}

/** Before a plan's start and after its end, the body is at that end; after it, at rest. */
export function stanceAt(plan: Plan, time: number): Stance {
  const { segments } = plan;
  const index = segmentIndexAt(plan, time);
  if (index < segments.length) return stanceOn(segments[index], time);
  const { x, z, surface, floor, heading } = index === 0 ? plan.start : stanceOn(segments[index - 1], time);
  return { time, x, z, surface, floor, heading, speed: 0 };
}

/** The one motion function: the server, the browser and headless agents all call it. */
export function poseAt(terrain: Terrain, plan: Plan, time: number): Pose {
  const stance = stanceAt(plan, time);
  const { x, z, floor, heading, surface, speed } = stance;
  return { x, y: heightAt(terrain.surfaces[surface], stance), z, floor, heading, surface, speed };
}
