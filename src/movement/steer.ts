import { MEDIA, type Medium } from "../world/cells.ts";
import { type Contact, fits, nudgeClear, sweep, WALL_MARGIN } from "../world/collision.ts";
import {
  ahead,
  between,
  cellOf,
  clamp,
  contains,
  distance,
  headingTo,
  lerp,
  nearestIn,
  type Point,
  wrapAngle,
} from "../world/geometry.ts";
import type { Surface } from "../world/surface.ts";
import type { Terrain } from "../world/terrain.ts";
import { type Gait, topSpeed, turnsAtOnce } from "./gait.ts";
import { elapsedShareAt, type Plan, type Stance } from "./plan.ts";
import { PlanBuilder } from "./plan-builder.ts";
import { SWEEP_RADIUS } from "./plan-edits.ts";
import { roundAngle, roundSpeed } from "./precision.ts";

/** How far ahead a direction is approved. */
export const STRETCH_MS = 1500;
/** A direction that is not repeated for this long is dropped. */
export const DIRECTION_LIFE_MS = 3000;
const TURN_STEP_MS = 100;
/** Short enough not to slide past a doorway. */
const SLIDE_STEP_MS = 50;
/** A wall nearer than this counts as touched. */
const TOUCH_M = 0.01;
/** Below this share of the push running along a wall, the body stands instead of creeping. */
const LEAST_SLIDE = 0.15;

export type Sign = -1 | 0 | 1;

/** What the keys say. */
export interface Steering {
  /** Where to face. Without it, or while `turn` is held, the body goes on from the way it faces. */
  readonly heading?: number;
  readonly forward: Sign;
  /** 1 turns toward growing headings, which is to the right. */
  readonly turn: Sign;
  readonly sprint: boolean;
}

/** Continues a plan under held keys until a whole millisecond. Steps depend only on the stance they start from. */
export function planSteering(terrain: Terrain, gait: Gait, plan: Plan, steering: Steering, until: number): Plan {
  const builder = new PlanBuilder(terrain, plan);
  const helm: Helm = { terrain, gait, medium: MEDIA[gait.medium], steering, builder };
  while (builder.end.time < until) step(helm, until - builder.end.time);
  return builder.build();
}

interface Helm {
  readonly terrain: Terrain;
  readonly gait: Gait;
  readonly medium: Medium;
  readonly steering: Steering;
  readonly builder: PlanBuilder;
}

/** A step as it would be with nothing in the way. */
interface Stride {
  readonly durationMs: number;
  readonly heading: number;
  readonly turn: number;
  readonly startSpeed: number;
  readonly endSpeed: number;
  /** The heading of travel, which in reverse or along a wall is not the way the body faces. */
  readonly course: number;
  readonly length: number;
}

function step(helm: Helm, maxMs: number): void {
  const from = helm.builder.end;
  const stride = nextStride(helm, from, maxMs, 1);
  const { surface, contact } = bestSurface(helm, from, stride);
  if (contact && contact.fraction * stride.length < TOUCH_M) slide(helm, surface, contact, stride, maxMs);
  else advance(helm, surface, stride, contact);
}

/** Lasts until the turn or the change of speed is complete. `share` of the wanted speed can be had. */
function nextStride({ gait, steering }: Helm, from: Stance, maxMs: number, share: number): Stride {
  const { forward } = steering;
  const aim = steering.turn === 0 && steering.heading !== undefined ? roundAngle(steering.heading) : from.heading;
  const heading = turnsAtOnce(gait) ? aim : from.heading;
  const turnLeft = steering.turn === 0 ? roundAngle(wrapAngle(aim - heading)) : steering.turn * Math.PI;

  const wanted = roundSpeed(forward * share * (forward > 0 ? topSpeed(gait, steering.sprint) : gait.reverseSpeed));
  const startSpeed = share < 1 && from.speed * forward > Math.abs(wanted) ? wanted : from.speed;
  // Going from forward to reverse passes through a standstill.
  const speedLeft = (wanted * startSpeed < 0 ? 0 : wanted) - startSpeed;

  let durationMs = maxMs;
  const limitTo = (seconds: number): void => {
    durationMs = Math.min(durationMs, Math.ceil(seconds * 1000));
  };
  if (speedLeft !== 0) limitTo(Math.abs(speedLeft) / gait.acceleration);
  if (turnLeft !== 0) limitTo(Math.min(TURN_STEP_MS / 1000, Math.abs(turnLeft) / gait.turnRate));

  const seconds = durationMs / 1000;
  const endSpeed = startSpeed + clamp(speedLeft, -gait.acceleration * seconds, gait.acceleration * seconds);
  const length = (Math.abs(startSpeed + endSpeed) / 2) * seconds;
  const mostTurn = Math.min(gait.turnRate * seconds, length > 0 ? length / gait.turnRadius : Infinity);
  const turn = clamp(turnLeft, -mostTurn, mostTurn);
  const course = heading + turn / 2 + (startSpeed + endSpeed < 0 ? Math.PI : 0);
  return { durationMs, heading, turn, startSpeed, endSpeed, course, length };
}

/** On a landing the body is on two surfaces at once, and takes the one on which it gets further. */
function bestSurface({ terrain, medium }: Helm, from: Stance, stride: Stride): { surface: Surface; contact?: Contact } {
  const to = ahead(from, stride.course, stride.length);
  const present = terrain.surfaces[from.surface];
  let best = { surface: present, contact: sweep(present, medium, from, to) };
  if (!best.contact) return best;
  for (const surface of sharingLanding(present, from)) {
    if (!best.contact || !fits(surface, medium, from, SWEEP_RADIUS)) continue;
    const contact = sweep(surface, medium, from, to);
    if (!contact || contact.fraction > best.contact.fraction) best = { surface, contact };
  }
  return best;
}

function sharingLanding(surface: Surface, point: Point): Surface[] {
  if (surface.stairs)
    return surface.stairs.landings.filter(({ area }) => contains(area, point)).map(({ level }) => level);
  return surface.flights.filter(({ stairs }) =>
    stairs?.landings.some(({ level, area }) => level === surface && contains(area, point)),
  );
}

/** Takes the stride, or as much of it as lies before the contact. */
function advance({ builder, medium }: Helm, surface: Surface, stride: Stride, contact: Contact | undefined): void {
  const from = builder.end;
  const covered = contact ? contact.fraction - WALL_MARGIN / stride.length : 1;
  const elapsed = contact ? elapsedShareAt(stride.startSpeed, stride.endSpeed, covered) : 1;
  const to = between(from, ahead(from, stride.course, stride.length), covered);
  builder.add({
    to: stride.length === 0 ? from : nudgeClear(surface, medium, to),
    surface: surface.id,
    durationMs: Math.ceil(stride.durationMs * elapsed),
    heading: stride.heading,
    turn: stride.turn * elapsed,
    startSpeed: stride.startSpeed,
    endSpeed: lerp(stride.startSpeed, stride.endSpeed, elapsed),
  });
}

/** Keeps the part of the push that runs along the wall. With none, the body stands and can still turn. */
function slide(helm: Helm, surface: Surface, contact: Contact, blocked: Stride, maxMs: number): void {
  const from = helm.builder.end;
  const { course, share } = slideCourse(helm, surface, contact, blocked.course);
  if (share >= LEAST_SLIDE) {
    const stride = { ...nextStride(helm, from, Math.min(maxMs, SLIDE_STEP_MS), share), course };
    const next = bestSurface(helm, from, stride);
    if (!next.contact || next.contact.fraction * stride.length >= TOUCH_M) {
      advance(helm, next.surface, stride, next.contact);
      return;
    }
  }
  const standing = nextStride(helm, { ...from, speed: 0 }, maxMs, 0);
  // A body that was only coasting into the wall may yet be wanted the other way.
  const pushesOn = (blocked.startSpeed + blocked.endSpeed) * helm.steering.forward > 0;
  const durationMs = pushesOn || standing.turn !== 0 ? standing.durationMs : Math.min(maxMs, SLIDE_STEP_MS);
  advance(helm, surface, { ...standing, durationMs }, undefined);
}

function slideCourse(
  helm: Helm,
  surface: Surface,
  contact: Contact,
  course: number,
): { course: number; share: number } {
  const from = helm.builder.end;
  // Stairs are square-cornered, so someone a little off their line is eased onto it, as a door frame would do.
  const flight = sharingLanding(surface, from).find(({ stairs }) => stairs && contains(stairs.run, contact.cell));
  const lined = flight && nudgeClear(flight, helm.medium, from);
  if (lined && distance(from, lined) > WALL_MARGIN) return { course: headingTo(from, lined), share: 0.5 };

  const intoWall = headingTo(from, nearestIn(cellOf(contact.cell), from));
  const along = Math.sin(course - intoWall);
  return { course: intoWall + (Math.sign(along) * Math.PI) / 2, share: Math.abs(along) };
}
