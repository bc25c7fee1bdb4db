import { type Point, wrapAngle } from "../world/geometry.ts";
import { FLOOR_HYSTERESIS_M, pastMiddle } from "../world/stairs.ts";
import type { Stairs } from "../world/surface.ts";
import type { Terrain } from "../world/terrain.ts";
import { type Plan, type Segment, type Stance, stanceOn, timeAtShare } from "./plan.ts";
import { roundAngle, roundPoint, roundSpeed, travelMs } from "./precision.ts";

export interface Move {
  readonly to: Point;
  readonly surface: number;
  readonly startSpeed: number;
  readonly endSpeed: number;
  /** By default, the time that the distance takes at these speeds. */
  readonly durationMs?: number;
  /** The least that the default may be: rounding can shorten a move, but not the turn made on it. */
  readonly leastMs?: number;
  readonly heading: number;
  readonly turn?: number;
}

/** Strings moves into a plan: rounds each to wire precision, and splits it where the floor changes. */
export class PlanBuilder {
  /** Where the plan so far leaves the body, still at its last speed. */
  end: Stance;
  private readonly terrain: Terrain;
  private readonly start: Stance;
  private readonly segments: Segment[];
  /** How many of them were given. Others may be following those already, so they are never merged with more. */
  private readonly given: number;

  constructor(terrain: Terrain, { start, segments }: Plan) {
    this.terrain = terrain;
    this.start = start;
    this.segments = [...segments];
    this.given = segments.length;
    const last = segments.at(-1);
    this.end = last ? stanceAfter(last) : start;
  }

  /** A move that takes no time is dropped. */
  add(move: Move): void {
    const { end } = this;
    const from = this.segments.at(-1)?.to ?? { x: end.x, z: end.z };
    const to = roundPoint(move.to);
    const startSpeed = roundSpeed(move.startSpeed);
    const endSpeed = roundSpeed(move.endSpeed);
    const durationMs = move.durationMs ?? Math.max(travelMs(from, to, startSpeed, endSpeed), move.leastMs ?? 0);
    if (durationMs <= 0) return;
    const surface = this.terrain.surfaces[move.surface];
    const segment: Segment = {
      startTime: end.time,
      endTime: end.time + durationMs,
      from,
      to,
      surface: surface.id,
      floor: surface.stairs ? end.floor : surface.floor,
      heading: roundAngle(wrapAngle(move.heading)),
      turn: roundAngle(move.turn ?? 0),
      startSpeed,
      endSpeed,
    };
    if (surface.stairs) this.climb(segment, surface.stairs);
    else this.push(segment);
  }

  build(): Plan {
    return { start: this.start, segments: this.segments };
  }

  private climb(segment: Segment, stairs: Stairs): void {
    const before = pastMiddle(stairs, segment.from);
    const after = pastMiddle(stairs, segment.to);
    const { floor } = stairs.landings[after > 0 ? 1 : 0].level;
    if (floor === segment.floor || Math.abs(after) <= FLOOR_HYSTERESIS_M) {
      this.push(segment);
      return;
    }
    const covered = (Math.sign(after) * FLOOR_HYSTERESIS_M - before) / (after - before);
    const time = covered > 0 && covered <= 1 ? Math.floor(timeAtShare(segment, covered)) : segment.startTime;
    if (time > segment.startTime) this.push(segmentUntil(segment, time));
    if (time < segment.endTime) this.push({ ...segmentFrom(segment, time), floor });
  }

  private push(segment: Segment): void {
    const last = this.segments.at(-1);
    if (last && this.segments.length > this.given && continues(last, segment)) {
      this.segments[this.segments.length - 1] = { ...last, to: segment.to, endTime: segment.endTime };
    } else {
      this.segments.push(segment);
    }
    this.end = stanceAfter(segment);
  }
}

/** Whether two segments are one steady move along an axis, as the steps of a slide along a wall are. */
function continues(a: Segment, b: Segment): boolean {
  const steady = a.startSpeed === a.endSpeed && a.endSpeed === b.startSpeed && b.startSpeed === b.endSpeed;
  const sameFacing = a.heading === b.heading && a.turn === 0 && b.turn === 0;
  const inLine = (axis: keyof Point, other: keyof Point): boolean =>
    a.from[other] === a.to[other] &&
    a.to[other] === b.to[other] &&
    Math.sign(a.to[axis] - a.from[axis]) === Math.sign(b.to[axis] - b.from[axis]);
  return (
    steady && sameFacing && a.surface === b.surface && a.floor === b.floor && (inLine("x", "z") || inLine("z", "x"))
  );
}

/** Where a segment leaves the body, at wire precision and still at its last speed. */
export function stanceAfter({ endTime, to, surface, floor, heading, turn, endSpeed }: Segment): Stance {
  const facing = roundAngle(wrapAngle(heading + turn));
  return { time: endTime, x: to.x, z: to.z, surface, floor, heading: facing, speed: endSpeed };
}

/** The part of a segment before a whole millisecond within it. */
export function segmentUntil(segment: Segment, time: number): Segment {
  const stance = stanceOn(segment, time);
  const turn = roundAngle((segment.turn * (time - segment.startTime)) / (segment.endTime - segment.startTime));
  return { ...segment, endTime: time, to: roundPoint(stance), turn, endSpeed: roundSpeed(stance.speed) };
}

/** The part of a segment after a whole millisecond within it. */
export function segmentFrom(segment: Segment, time: number): Segment {
  const before = segmentUntil(segment, time);
  return {
    ...segment,
    startTime: time,
    from: before.to,
    heading: roundAngle(wrapAngle(segment.heading + before.turn)),
    turn: roundAngle(segment.turn - before.turn),
    startSpeed: before.endSpeed,
  };
}
