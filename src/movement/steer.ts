import { Cell, cellAt, isFree, MEDIA, type Medium } from "../world/cells.ts";
import { type Contact, fits, nudgeClear, sweep, WALL_MARGIN } from "../world/collision.ts";
import {
  ahead,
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
import { roundAngle, roundPointToward, roundSpeed } from "./precision.ts";

/** How far ahead a direction is approved. */
export const STRETCH_MS = 1500;
/** A direction that is not repeated for this long is dropped. */
export const DIRECTION_LIFE_MS = 3000;
const TURN_STEP_MS = 100;
/** Round a corner, and by stairs: short enough not to slide past the way in. */
const SLIDE_STEP_MS = 50;
const WALL_LOOKAHEAD_CELLS = 8;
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
  // A stretch whose end has been walled in will be blocked before it gets there.
  if (!fits(terrain.surfaces[builder.end.surface], helm.medium, builder.end, SWEEP_RADIUS)) return plan;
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
  else advance(helm, surface, stride, contact?.fraction);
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
  const isPivot = forward === 0 && startSpeed === 0;
  if (turnLeft !== 0) limitTo(isPivot ? Math.abs(turnLeft) / gait.turnRate : TURN_STEP_MS / 1000);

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

/** Takes the stride, or ends just short of a fraction of it. */
function advance({ builder, medium }: Helm, surface: Surface, stride: Stride, fraction = 1): void {
  const from = builder.end;
  const covered = fraction < 1 ? fraction - WALL_MARGIN / stride.length : 1;
  const elapsed = fraction < 1 ? elapsedShareAt(stride.startSpeed, stride.endSpeed, covered) : 1;
  const to = roundPointToward(ahead(from, stride.course, stride.length * covered), from);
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
    const wallM = plainWallAhead(helm, surface, contact.cell, course);
    const isPlain = wallM > 2 * TOUCH_M;
    const stride = { ...nextStride(helm, from, isPlain ? maxMs : Math.min(maxMs, SLIDE_STEP_MS), share), course };
    const next = bestSurface(helm, from, stride);
    if (!next.contact || next.contact.fraction * stride.length >= TOUCH_M) {
      advance(helm, next.surface, stride, Math.min(next.contact?.fraction ?? 1, isPlain ? wallM / stride.length : 1));
      return;
    }
  }
  const standing = nextStride(helm, { ...from, speed: 0 }, maxMs, 0);
  // A body that was only coasting into the wall may yet be wanted the other way.
  const pushesOn = (blocked.startSpeed + blocked.endSpeed) * helm.steering.forward > 0;
  const durationMs = pushesOn || standing.turn !== 0 ? standing.durationMs : Math.min(maxMs, SLIDE_STEP_MS);
  advance(helm, surface, { ...standing, durationMs });
}

/** Metres for which the face being slid along goes on with no opening and no landing, and so needs no short steps. */
function plainWallAhead({ builder, medium }: Helm, surface: Surface, touched: Point, course: number): number {
  const from = builder.end;
  const [dx, dz] = [Math.round(Math.cos(course)), Math.round(Math.sin(course))];
  const pastMiddle = (from.x - touched.x - 0.5) * dx + (from.z - touched.z - 0.5) * dz;
  const isOnFace = Math.abs(Math.sin(2 * course)) < 1e-6;
  const isPlain = (cells: number): boolean => {
    const [x, z] = [touched.x + dx * cells, touched.z + dz * cells];
    if (surface.stairs) return contains(surface.stairs.run, { x: from.x + dx * cells, z: from.z + dz * cells });
    return !isFree(surface, medium, x, z) && (cellAt(surface, x, z) & Cell.Stairs) === 0;
  };
  let cells = 0;
  while (isOnFace && cells < WALL_LOOKAHEAD_CELLS && isPlain(cells)) cells++;
  return cells === 0 ? 0 : cells - 0.5 - pastMiddle;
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
