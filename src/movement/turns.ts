import { MEDIA } from "../world/cells.ts";
import { isClear } from "../world/collision.ts";
import { ahead, distance, headingTo, type Point, wrapAngle } from "../world/geometry.ts";
import type { Spot, Surface } from "../world/surface.ts";
import type { Terrain } from "../world/terrain.ts";
import type { Gait } from "./gait.ts";
import type { Stance } from "./plan.ts";

/** An arc is drawn as chords of at most this angle. */
const CHORD_ANGLE = Math.PI / 12;
/** With no room for an arc, a bend up to this is taken on the straight line, facing round on the way, not by halting. */
const SIDESTEP_ANGLE = Math.PI / 4;
/** A change of heading that is too small to take any time. */
const NO_TURN = 0.002;
/** A leg this short is not worth turning for. It is still taken, since the next is only known to be clear from its end. */
const SHUFFLE_M = 0.05;

/** A piece of a path before it is timed. */
export interface Leg {
  readonly to: Point;
  readonly surface: number;
  readonly length: number;
  /** The speed above which it would turn faster than the gait can. 0 makes it a turn on the spot. */
  readonly speedLimit: number;
  readonly heading: number;
  readonly turn: number;
}

/**
 * Rounds a route's corners with arcs that the gait can take and that clear the walls. Routes hug the inside
 * of a corner, so each arc starts at the corner and swings wide.
 */
export function turningLegs(
  terrain: Terrain,
  gait: Gait,
  start: Stance,
  waypoints: readonly Spot[],
  top: number,
): Leg[] {
  const legs: Leg[] = [];
  let at: Point = start;
  let heading = start.heading;
  let speed = Math.max(start.speed, 0);
  for (const target of waypoints) {
    const isShuffle = distance(at, target) < SHUFFLE_M;
    const turn = isShuffle ? [] : turnToward({ at, heading, speed }, target, terrain.surfaces[target.surface], gait);
    const turned = turn.at(-1);
    const from = turned?.to ?? at;
    const length = distance(from, target);
    if (!isShuffle) heading = headingTo(from, target);
    legs.push(...turn, { to: target, surface: target.surface, length, speedLimit: Infinity, heading, turn: 0 });
    speed = Math.min(
      top,
      Math.sqrt(Math.min(speed, turned?.speedLimit ?? speed) ** 2 + 2 * gait.acceleration * length),
    );
    at = target;
  }
  return legs;
}

interface Approach {
  readonly at: Point;
  readonly heading: number;
  readonly speed: number;
}

/** The widest arc that the speed calls for and the walls allow; else a sidestep, or a turn on the spot. */
function turnToward(approach: Approach, target: Point, surface: Surface, gait: Gait): Leg[] {
  const { at, heading } = approach;
  const turn = wrapAngle(headingTo(at, target) - heading);
  if (Math.abs(turn) < NO_TURN) return [];
  const legOf = (chord: Chord): Leg => ({
    ...chord,
    surface: surface.id,
    speedLimit: (gait.turnRate * chord.length) / Math.abs(chord.turn),
  });
  const widest = Math.max(approach.speed / gait.turnRate, gait.turnRadius);
  for (let radius = widest; ; radius = Math.max(0.7 * radius, gait.turnRadius)) {
    const path = arc(approach, target, radius, Math.sign(turn));
    const corners = [at, ...path.map((chord) => chord.to), target];
    const clear = (to: Point, index: number): boolean => isClear(surface, MEDIA[gait.medium], corners[index], to);
    if (path.length > 0 && corners.slice(1).every(clear)) return path.map(legOf);
    if (radius === gait.turnRadius) break;
  }
  if (Math.abs(turn) > SIDESTEP_ANGLE)
    return [{ to: at, surface: surface.id, length: 0, speedLimit: 0, heading, turn }];
  const length = Math.min(widest * Math.abs(turn), distance(at, target) / 2);
  return [legOf({ to: ahead(at, heading + turn, length), length, heading, turn })];
}

type Chord = Pick<Leg, "to" | "length" | "heading" | "turn">;

/** The chords of the arc that ends facing the target; none if the target lies inside the turning circle. */
function arc({ at, heading }: Approach, target: Point, radius: number, side: number): Chord[] {
  const quarter = (side * Math.PI) / 2;
  const centre = ahead(at, heading + quarter, radius);
  const reach = distance(centre, target);
  if (reach <= radius) return [];
  const exitHeading = headingTo(centre, target) + side * Math.asin(radius / reach);
  const angle = Math.PI + wrapAngle(side * (exitHeading - heading) - Math.PI);
  const count = Math.ceil(angle / CHORD_ANGLE);
  const turn = (side * angle) / count;
  return Array.from({ length: count }, (_, index) => ({
    to: ahead(centre, heading + turn * (index + 1) - quarter, radius),
    length: 2 * radius * Math.sin(Math.abs(turn) / 2),
    heading: heading + turn * index,
    turn,
  }));
}
