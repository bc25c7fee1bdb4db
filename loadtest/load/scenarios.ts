import type { ServerOptions } from "footfall";
import { ahead, type Point } from "../../src/world/geometry.ts";
import type { Random } from "../../src/world/random.ts";

export const GOAL_INTERVAL_MS = 3000;
export const TURN_INTERVAL_MS = 1000;
const GOAL_RANGE_M = 30;

export interface Scenario {
  readonly description: string;
  /** The side of the map in metres. */
  readonly sideM: number;
  /** Those who are in before the measuring starts. */
  readonly players: number;
  /** The share of them that steers by keys, with a change every second. The rest click. All run. */
  readonly keyShare?: number;
  /** Everyone starts in the middle of the map, and keeps within this many metres of it. */
  readonly withinM?: number;
  /** Those who join all at once when the measuring starts. */
  readonly newcomers?: number;
  /** Whether the limits on addresses, players and crowds are on. */
  readonly limits?: boolean;
  readonly seconds: number;
}

export const SCENARIOS = {
  town: { description: "80 players a region, beside stock Colyseus", sideM: 512, players: 1280, seconds: 30 },
  capacity: {
    description: "5,000 players on 1 km², a fifth on keys",
    sideM: 1000,
    players: 5000,
    keyShare: 0.2,
    seconds: 600,
  },
  square: { description: "1,000 players in one square", sideM: 384, players: 1000, withinM: 30, seconds: 20 },
  restart: {
    description: "5,000 joins at once, with 500 playing",
    sideM: 1000,
    players: 500,
    newcomers: 5000,
    seconds: 20,
  },
  launch: {
    description: "3,000 newcomers at one spawn with the limits on, and 100 playing across its borders",
    // The spawn is then 32 m from two borders, which is near enough to reach within the run.
    sideM: 320,
    players: 100,
    withinM: 110,
    newcomers: 3000,
    limits: true,
    seconds: 25,
  },
  cluster: {
    description: "the town on 1, 2 and 4 processes, with a Redis and a PostgreSQL of its own",
    sideM: 512,
    players: 1280,
    seconds: 20,
  },
} as const satisfies Record<string, Scenario>;

export type ScenarioName = keyof typeof SCENARIOS;

export const middleOf = ({ sideM }: Scenario): Point => ({ x: sideM / 2 + 0.5, z: sideM / 2 + 0.5 });

/** All else is at its default. */
export const settingsOf = (scenario: Scenario): Omit<ServerOptions, "world"> => ({
  port: 0,
  log: "error",
  loadTest: !scenario.limits,
  spawn: scenario.withinM === undefined ? undefined : middleOf(scenario),
});

export const isOnKeys = ({ keyShare = 0 }: Scenario, index: number): boolean =>
  Math.floor((index + 1) * keyShare) > Math.floor(index * keyShare);

/** One of the eight ways that keys can give. */
export const nextHeading = (random: Random): number => (Math.floor(random() * 8) - 3) * (Math.PI / 4);

/** Evenly over the ground within 30 m that `isOpen` takes. */
export function nextGoal(scenario: Scenario, from: Point, isOpen: (point: Point) => boolean, random: Random): Point {
  const middle = middleOf(scenario);
  for (let attempt = 0; attempt < 50; attempt++) {
    const goal = ahead(from, 2 * Math.PI * random(), GOAL_RANGE_M * Math.sqrt(random()));
    const isInBounds = Math.hypot(goal.x - middle.x, goal.z - middle.z) <= (scenario.withinM ?? Infinity);
    if (isInBounds && isOpen(goal)) return goal;
  }
  return from;
}
