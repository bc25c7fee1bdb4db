import { distance } from "../../src/world/geometry.ts";
import type { Target } from "../verdicts.ts";
import { type Course, lengthOf, type Trip } from "./course.ts";
import { FINDERS, FinderGrid, OPTIMAL_FINDER, type Result } from "./finders.ts";
import { RIVALS, type Runner } from "./rivals.ts";
import { mean, quantile, rounded, timeInTurns } from "./timing.ts";

const OURS = "world.route";
const TRIPS_PER_MAP = 150;
/** `pathfinding` is too slow to run them all, so it gets every nth. */
const KINDS = [
  { name: "short", title: "up to 40 m", includes: ({ length }: Trip) => length >= 2 && length <= 40, every: 10 },
  { name: "long", title: "200 m and more", includes: ({ length }: Trip) => length >= 200, every: 50 },
] as const;

type Kind = (typeof KINDS)[number];

/** One trip, as each finder did it. A route that ends short of the goal has no length. */
interface Race {
  readonly map: string;
  readonly kind: Kind;
  readonly best: number | undefined;
  readonly results: Record<string, Result>;
}

export async function benchFlatMaps(courses: Iterable<Course> | AsyncIterable<Course>): Promise<Target[]> {
  const races: Race[] = [];
  for await (const course of courses) races.push(...raceOn(course));

  const speed = Map.groupBy(races, ({ kind }) => kind)
    .entries()
    .map(([kind, ofKind]) => reportKind(kind, ofKind));
  const byMap = Map.groupBy(races, ({ map, kind }) => `${map}, ${kind.name}`).values();
  const ratios = ratiosOf(OURS, races);
  return [
    ...speed,
    ["the slowest map's p99, µs", Math.max(...byMap.map((onMap) => quantile(timesOf(OURS, onMap), 0.99))), 1000],
    ["mean length / best", mean(ratios), 1],
    ["worst length / best", Math.max(...ratios), 1.08],
    ["routes that end short of the goal", races.length - arrivalsOf(OURS, races).length, 0],
  ];
}

function raceOn({ name: map, world, trips: allTrips }: Course): Race[] {
  console.log(`Timing ${map}...`);
  const [ground] = world.terrain.surfaces;
  const grid = new FinderGrid(ground);
  const ours: Runner = {
    find: ({ from, to }) => world.route(from, to),
    points: ({ from, to }) => world.route(from, to).points,
  };
  const runners = [[OURS, ours] as const, ...Object.entries(RIVALS).map(([name, on]) => [name, on(ground)] as const)];
  const finds = runners.map(([, runner]) => runner.find);

  const races = KINDS.flatMap((kind) => {
    const trips = spread(allTrips.filter(kind.includes), TRIPS_PER_MAP);
    if (trips.length === 0) return [];
    const times = timeInTurns(trips, finds);
    return trips.map((trip, index): Race => {
      const results: Race["results"] = {};
      for (const [way, [name, runner]] of runners.entries()) {
        const points = runner.points(trip);
        const arrives = distance(points.at(-1) ?? trip.from, trip.to) < 1;
        results[name] = { microseconds: times[way][index], length: arrives ? lengthOf(points) : NaN };
      }
      if (index % kind.every === kind.every >> 1) {
        for (const [name, finder] of Object.entries(FINDERS)) results[name] = grid.measure(finder, trip);
      }
      return { map, kind, best: trip.best ?? results[OPTIMAL_FINDER]?.length, results };
    });
  });
  for (const [, runner] of runners) runner.dispose?.();
  return races;
}

function reportKind({ name, title }: Kind, races: readonly Race[]): Target {
  const rivals = Object.keys(RIVALS);
  const byMap = Map.groupBy(races, ({ map }) => map)
    .entries()
    .map(([map, onMap]) => [
      map,
      {
        "our p99": rounded(quantile(timesOf(OURS, onMap), 0.99)),
        ...Object.fromEntries([OURS, ...rivals].map((finder) => [finder, rounded(mean(timesOf(finder, onMap)))])),
      },
    ]);
  console.log(`\n${races.length} routes of ${title}, mean µs; our smoothing is counted, and nobody's building`);
  console.table(Object.fromEntries(byMap));
  printSummary(rivals, races);

  const sample = races.filter(({ results }) => OPTIMAL_FINDER in results);
  console.log(`${sample.length} of them beside pathfinding, whose grid copy and smoothing are not counted`);
  printSummary(Object.keys(FINDERS), sample);
  const fastest = Math.min(...rivals.map((rival) => mean(timesOf(rival, races))));
  return [`${name} routes, mean µs, against half the faster rival's`, mean(timesOf(OURS, races)), fastest / 2];
}

function printSummary(others: readonly string[], races: readonly Race[]): void {
  const summaryOf = (name: string): Record<string, number> => ({
    "mean µs": rounded(mean(timesOf(name, races))),
    "times ours": rounded(mean(timesOf(name, races)) / mean(timesOf(OURS, races))),
    "% arrived": rounded((100 * arrivalsOf(name, races).length) / races.length),
    "mean length / best": rounded(mean(ratiosOf(name, races))),
    "worst length / best": rounded(Math.max(...ratiosOf(name, races))),
  });
  console.table(Object.fromEntries([OURS, ...others].map((name) => [name, summaryOf(name)])));
}

const timesOf = (name: string, races: readonly Race[]): number[] =>
  races.map(({ results }) => results[name].microseconds);

const arrivalsOf = (name: string, races: readonly Race[]): Race[] =>
  races.filter(({ results }) => !Number.isNaN(results[name].length));

const ratiosOf = (name: string, races: readonly Race[]): number[] =>
  arrivalsOf(name, races).flatMap(({ best, results }) => (best ? results[name].length / best : []));

const spread = <T>(items: readonly T[], count: number): T[] =>
  items.filter((_, index) => index % Math.ceil(items.length / count) === 0);
