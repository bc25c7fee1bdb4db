import { decode, encode } from "vlq";
import type { Plan, Segment, Stance } from "../movement/plan.ts";
import { STEPS_PER_METRE, STEPS_PER_RADIAN, STEPS_PER_SPEED, travelMs } from "../movement/precision.ts";
import { headingTo, type Point } from "../world/geometry.ts";

/** What travels beside a plan anyway. The plan is written as differences from it. */
export interface Anchor extends Point {
  readonly time: number;
}

/**
 * Which of a segment's values differ from what its ends and the segment before would suggest. Only those are
 * written, as differences. The commonest come first, since flags below 16 take one character.
 */
const Has = { endSpeed: 1, turn: 2, heading: 4, duration: 8, startSpeed: 16, surface: 32, floor: 64 } as const;

const millimetres = (metres: number): number => Math.round(metres * STEPS_PER_METRE);
/** Adding 0 turns -0 into 0. */
const angleSteps = (radians: number): number => Math.round(radians * STEPS_PER_RADIAN) + 0;
const speedSteps = (speed: number): number => Math.round(speed * STEPS_PER_SPEED);
const shifted = (from: Point, dx: number, dz: number): Point => ({
  x: (millimetres(from.x) + dx) / STEPS_PER_METRE,
  z: (millimetres(from.z) + dz) / STEPS_PER_METRE,
});

/** Whole numbers as base64 VLQ text, since a schema has no type for bytes. docs/protocol.md has the layout. */
export function encodePlan({ start, segments }: Plan, anchor: Anchor): string {
  const values = [
    // A body that stands may have stood for longer than 32 bits of milliseconds.
    segments.length === 0 ? 0 : anchor.time - start.time,
    millimetres(start.x) - millimetres(anchor.x),
    millimetres(start.z) - millimetres(anchor.z),
    start.surface,
    start.floor,
    angleSteps(start.heading),
    speedSteps(start.speed),
  ];
  let before = asBefore(start);
  for (const segment of segments) {
    const { from, to, startSpeed, endSpeed, turn } = segment;
    const flagsIndex =
      values.push(0, millimetres(to.x) - millimetres(from.x), millimetres(to.z) - millimetres(from.z)) - 3;
    const write = (flag: number, value: number, expected: number): void => {
      if (value === expected) return;
      values[flagsIndex] |= flag;
      values.push(value - expected);
    };
    write(Has.startSpeed, speedSteps(startSpeed), speedSteps(before.endSpeed));
    write(Has.endSpeed, speedSteps(endSpeed), speedSteps(startSpeed));
    write(Has.turn, angleSteps(turn), angleSteps(before.turn));
    write(Has.heading, angleSteps(segment.heading), expectedHeading(before, to, turn));
    write(Has.duration, segment.endTime - segment.startTime, expectedMs(before, to, turn, startSpeed, endSpeed));
    write(Has.surface, segment.surface, before.surface);
    write(Has.floor, segment.floor, before.floor);
    before = segment;
  }
  return encode(values);
}

export function decodePlan(text: string, anchor: Anchor): Plan {
  const values = decode(text);
  let index = 0;
  const next = (): number => {
    if (index === values.length) throw new RangeError("The plan is cut short.");
    return values[index++];
  };
  const start: Stance = {
    time: anchor.time - next(),
    ...shifted(anchor, next(), next()),
    surface: next(),
    floor: next(),
    heading: next() / STEPS_PER_RADIAN,
    speed: next() / STEPS_PER_SPEED,
  };
  const segments: Segment[] = [];
  let before = asBefore(start);
  while (index < values.length) {
    const flags = next();
    const read = (flag: number, expected: number): number => (flags & flag ? expected + next() : expected);
    const { to: from, endTime: startTime } = before;
    const to = shifted(from, next(), next());
    const startSpeed = read(Has.startSpeed, speedSteps(before.endSpeed)) / STEPS_PER_SPEED;
    const endSpeed = read(Has.endSpeed, speedSteps(startSpeed)) / STEPS_PER_SPEED;
    const turn = read(Has.turn, angleSteps(before.turn)) / STEPS_PER_RADIAN;
    const heading = read(Has.heading, expectedHeading(before, to, turn)) / STEPS_PER_RADIAN;
    const endTime = startTime + read(Has.duration, expectedMs(before, to, turn, startSpeed, endSpeed));
    if (endTime < startTime) throw new RangeError("The plan runs back in time.");
    const surface = read(Has.surface, before.surface);
    const floor = read(Has.floor, before.floor);
    before = { startTime, endTime, from, to, surface, floor, heading, turn, startSpeed, endSpeed };
    segments.push(before);
  }
  return { start, segments };
}

/** A body faces where it goes; but in a curve, it goes on from the way it faced. */
const expectedHeading = (before: Segment, to: Point, turn: number): number =>
  angleSteps(turn === 0 ? headingTo(before.to, to) : before.heading + before.turn);

/** The pieces of a curve tend to last equally long. */
const expectedMs = (before: Segment, to: Point, turn: number, startSpeed: number, endSpeed: number): number =>
  turn !== 0 && before.turn !== 0 ? before.endTime - before.startTime : travelMs(before.to, to, startSpeed, endSpeed);

/** The start as a segment that takes no time. */
function asBefore({ x, z, time, speed, surface, floor, heading }: Stance): Segment {
  const at = { x, z };
  return {
    startTime: time,
    endTime: time,
    from: at,
    to: at,
    surface,
    floor,
    heading,
    turn: 0,
    startSpeed: speed,
    endSpeed: speed,
  };
}
