import type { Target } from "../verdicts.ts";
import type { Books } from "./books.ts";
import type { Sample } from "./fleet.ts";

/** Players wander between rooms and processes, which moves the sum by a few percent. */
const MOST_LIVE_GROWTH_PERCENT = 10;
/** The system's count also has garbage in it, and what the allocator has not given back. */
const MOST_RESIDENT_GROWTH_PERCENT = 25;
/** Its connections' buffers come and go. */
const MOST_REDIS_GROWTH_MB = 1;

/** A life's samples, taken at even intervals between two rolling restarts. */
type Samples = readonly Sample[];

export function quantile(values: readonly number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.round(share * (values.length - 1))];
}

/** The median over one third of a life. The first, 0, is its warm-up. */
export function level(life: Samples, third: 1 | 2, figure: keyof Sample): number {
  const part = life.slice(Math.floor((third * life.length) / 3), Math.floor(((third + 1) * life.length) / 3));
  return quantile(
    part.map((sample) => sample[figure]),
    0.5,
  );
}

const percentOver = (later: number, earlier: number): number => 100 * (later / earlier - 1);

/** All that a soak must keep to. */
export function targetsOf({ faults, work }: Books, lives: readonly Samples[]): Target[] {
  const [first, ...later] = lives;
  const growth = (name: string, figure: keyof Sample, limit: number): Target[] => [
    [
      `${name} memory, most growth within a life, %`,
      Math.max(...lives.map((life) => percentOver(level(life, 2, figure), level(life, 1, figure)))),
      limit,
    ],
    [
      `${name} memory, most growth over the first life, %`,
      Math.max(...later.map((life) => percentOver(level(life, 2, figure), level(first, 2, figure)))),
      limit,
    ],
  ];
  const redisGrowth = Math.max(...later.map((life) => level(life, 2, "redisMb") - level(first, 2, "redisMb")));
  return [
    ...Object.entries(faults).map(([what, count]): Target => [what, count, 0]),
    ["kinds of work that never happened", Object.values(work).filter((count) => count === 0).length, 0],
    ...growth("live", "liveMb", MOST_LIVE_GROWTH_PERCENT),
    ...growth("resident", "residentMb", MOST_RESIDENT_GROWTH_PERCENT),
    ["Redis's memory, most growth over the first life, MB", redisGrowth, MOST_REDIS_GROWTH_MB],
  ];
}

export const missed = (targets: readonly Target[]): string[] =>
  targets.filter(([, measured, limit]) => !(measured <= limit)).map(([what]) => what);
