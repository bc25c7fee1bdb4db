import { between, distance, headingTo } from "../world/geometry.ts";
import type { Spot } from "../world/surface.ts";
import type { Terrain } from "../world/terrain.ts";
import { type Gait, topSpeed, turnsAtOnce } from "./gait.ts";
import type { Plan, Stance } from "./plan.ts";
import { PlanBuilder } from "./plan-builder.ts";
import { type Leg, turningLegs } from "./turns.ts";

/** Times a path from `start` through the waypoints, keeping the speed that the body already has. */
export function planWalk(
  terrain: Terrain,
  gait: Gait,
  start: Stance,
  waypoints: readonly Spot[],
  sprint: boolean,
): Plan {
  const top = topSpeed(gait, sprint);
  const nimble = turnsAtOnce(gait);
  const legs = nimble ? straightLegs(start, waypoints) : turningLegs(terrain, gait, start, waypoints, top);
  const entryLimits = brakingLimits(legs, gait.acceleration, nimble ? Infinity : 0);
  const builder = new PlanBuilder(terrain, { start, segments: [] });
  let speed = nimble ? Math.abs(start.speed) : Math.max(start.speed, 0);
  for (const [index, leg] of legs.entries()) {
    const entry = Math.min(speed, entryLimits[index]);
    const cruise = Math.min(top, leg.speedLimit);
    speed = addLeg(builder, leg, gait, { entry, cruise, exitLimit: entryLimits[index + 1] });
  }
  return builder.build();
}

const straightLegs = (start: Stance, waypoints: readonly Spot[]): Leg[] =>
  waypoints.map((to, index) => ({
    to,
    surface: to.surface,
    length: distance(waypoints[index - 1] ?? start, to),
    speedLimit: Infinity,
    heading: headingTo(waypoints[index - 1] ?? start, to),
    turn: 0,
  }));

/** For each leg, and for the end, the highest speed at its start from which every later limit can be met. */
function brakingLimits(legs: readonly Leg[], braking: number, arrivalSpeed: number): number[] {
  const limits = new Array<number>(legs.length + 1).fill(arrivalSpeed);
  for (let index = legs.length - 1; index >= 0; index--) {
    const { speedLimit, length } = legs[index];
    limits[index] = Math.min(speedLimit, Math.sqrt(limits[index + 1] ** 2 + 2 * braking * length));
  }
  return limits;
}

interface Speeds {
  readonly entry: number;
  readonly cruise: number;
  readonly exitLimit: number;
}

/** Adds up to three phases: reaching the cruising speed, holding it, and braking. Gives the speed at the end. */
function addLeg(builder: PlanBuilder, leg: Leg, gait: Gait, { entry, cruise, exitLimit }: Speeds): number {
  const { length, surface } = leg;
  const from = builder.end;
  const turningMs = (turn: number): number => Math.ceil((Math.abs(turn) / gait.turnRate) * 1000);
  if (leg.speedLimit === 0) {
    builder.add({ ...leg, to: from, startSpeed: 0, endSpeed: 0, durationMs: turningMs(leg.turn) });
    return 0;
  }
  if (length === 0) return entry;

  const gain = 2 * gait.acceleration;
  const speedAt = (metres: number): number =>
    Math.min(
      entry <= cruise
        ? Math.min(cruise, Math.sqrt(entry ** 2 + gain * metres))
        : Math.sqrt(Math.max(cruise ** 2, entry ** 2 - gain * metres)),
      Math.sqrt(exitLimit ** 2 + gain * (length - metres)),
    );
  const cruiseFrom = Math.abs(cruise ** 2 - entry ** 2) / gain;
  const brakeFrom = length - (cruise ** 2 - exitLimit ** 2) / gain;
  const peak = (gain * length + exitLimit ** 2 - entry ** 2) / (2 * gain);
  const changes = (cruiseFrom < brakeFrom ? [cruiseFrom, brakeFrom] : [peak]).filter(
    (metres) => metres > 0 && metres < length,
  );

  let covered = 0;
  let speed = entry;
  for (const metres of [...changes, length]) {
    const endSpeed = speedAt(metres);
    const turn = (leg.turn * (metres - covered)) / length;
    builder.add({
      to: between(from, leg.to, metres / length),
      surface,
      startSpeed: speed,
      endSpeed,
      heading: leg.heading + (leg.turn * covered) / length,
      turn,
      leastMs: turningMs(turn),
    });
    [covered, speed] = [metres, endSpeed];
  }
  return speed;
}
