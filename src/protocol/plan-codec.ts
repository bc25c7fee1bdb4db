import { decode, encode } from "vlq";
import type { Plan, Segment, Stance } from "../movement/plan.ts";
import { roundAngle, STEPS_PER_METRE, STEPS_PER_RADIAN, STEPS_PER_SPEED, travelMs } from "../movement/precision.ts";
import { headingTo, type Point } from "../world/geometry.ts";

/** What travels beside a plan anyway. The plan is written as differences from it. */
export interface Anchor extends Point {
  readonly time: number;
}

/** Which of a segment's values are written. The rest follow from its ends and from the segment before. */
const Has = { endSpeed: 1, startSpeed: 2, heading: 4, duration: 8, turn: 16, surface: 32, floor: 64 } as const;

const millimetres = (metres: number): number => Math.round(metres * STEPS_PER_METRE);
const angleSteps = (radians: number): number => Math.round(radians * STEPS_PER_RADIAN);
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
    const { from, to, startSpeed, endSpeed } = segment;
    const flagsIndex =
      values.push(0, millimetres(to.x) - millimetres(from.x), millimetres(to.z) - millimetres(from.z)) - 3;
    const write = (flag: number, value: number, expected: number): void => {
      if (value === expected) return;
      values[flagsIndex] |= flag;
      values.push(value);
    };
    write(Has.startSpeed, speedSteps(startSpeed), speedSteps(before.endSpeed));
    write(Has.endSpeed, speedSteps(endSpeed), speedSteps(startSpeed));
    write(Has.heading, angleSteps(segment.heading), angleSteps(headingTo(from, to)));
    write(Has.duration, segment.endTime - segment.startTime, travelMs(from, to, startSpeed, endSpeed));
    write(Has.turn, angleSteps(segment.turn), 0);
    write(Has.surface, segment.surface, before.surface);
    write(Has.floor, segment.floor, before.floor);
    before = segment;
  }
  return encode(values);
}

export function decodePlan(text: string, anchor: Anchor): Plan {
  const values = decode(text);
  let index = 0;
  const next = (): number => values[index++];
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
    const read = (flag: number, steps: number, expected: number): number => (flags & flag ? next() / steps : expected);
    const from = before.to;
    const to = shifted(from, next(), next());
    const startSpeed = read(Has.startSpeed, STEPS_PER_SPEED, before.endSpeed);
    const endSpeed = read(Has.endSpeed, STEPS_PER_SPEED, startSpeed);
    const heading = read(Has.heading, STEPS_PER_RADIAN, roundAngle(headingTo(from, to)));
    const endTime = before.endTime + read(Has.duration, 1, travelMs(from, to, startSpeed, endSpeed));
    const turn = read(Has.turn, STEPS_PER_RADIAN, 0);
    const surface = read(Has.surface, 1, before.surface);
    const floor = read(Has.floor, 1, before.floor);
    const segment = {
      startTime: before.endTime,
      endTime,
      from,
      to,
      surface,
      floor,
      heading,
      turn,
      startSpeed,
      endSpeed,
    };
    segments.push(segment);
    before = segment;
  }
  return { start, segments };
}

type Before = Pick<Segment, "to" | "endTime" | "endSpeed" | "surface" | "floor">;

const asBefore = ({ x, z, time, speed, surface, floor }: Stance): Before => ({
  to: { x, z },
  endTime: time,
  endSpeed: speed,
  surface,
  floor,
});
