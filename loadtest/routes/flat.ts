import { type Course, lengthOf, type Trip } from "./course.ts";
import { FINDERS, FinderGrid, OPTIMAL_FINDER, type Result } from "./finders.ts";
import { mean, quantile, rounded, timeEach } from "./timing.ts";

const OURS = "world.route";
const TRIPS_PER_MAP = 300;
/** `pathfinding` is too slow to run them all, so it gets every nth. */
const KINDS = [
  { name: "short", title: "up to 40 m", includes: ({ length }: Trip) => length >= 2 && length <= 40, every: 5 },
  { name: "long", title: "200 m and more", includes: ({ length }: Trip) => length >= 200, every: 15 },
] as const;

type Kind = (typeof KINDS)[number];
/** By finder, for one trip. */
type Race = Record<string, Result>;

export async function benchFlatMaps(courses: Iterable<Course> | AsyncIterable<Course>): Promise<void> {
  const byMap: Record<string, Record<string, number>> = {};
  const races = new Map<Kind, Race[]>(KINDS.map((kind) => [kind, []]));
  for await (const { name, world, trips: allTrips } of courses) {
    console.log(`Timing ${name}...`);
    const grid = new FinderGrid(world.terrain.surfaces[0]);
    byMap[name] = {};
    for (const [kind, results] of races) {
      const trips = spread(allTrips.filter(kind.includes), TRIPS_PER_MAP);
      if (trips.length === 0) continue;
      const times = timeEach(trips, ({ from, to }) => world.route(from, to));
      byMap[name][`${kind.name} mean`] = rounded(mean(times));
      byMap[name][`${kind.name} p99`] = rounded(quantile(times, 0.99));
      for (let index = kind.every >> 1; index < trips.length; index += kind.every) {
        const trip = trips[index];
        const race: Race = {
          [OURS]: { microseconds: times[index], length: lengthOf(world.route(trip.from, trip.to).points) },
        };
        for (const [finderName, finder] of Object.entries(FINDERS)) race[finderName] = grid.measure(finder, trip);
        results.push(race);
      }
    }
  }

  console.log(`\n${OURS}, smoothing included, in µs`);
  console.table(byMap);
  for (const [{ title }, results] of races) {
    if (results.length === 0) continue;
    console.log(
      `\nThe same ${results.length} routes of ${title}; pathfinding's grid copy and smoothing are not counted`,
    );
    console.table(Object.fromEntries([OURS, ...Object.keys(FINDERS)].map((name) => [name, summaryOf(name, results)])));
  }
}

function summaryOf(name: string, races: readonly Race[]): Record<string, number> {
  const meanTime = (of: string): number => mean(races.map((race) => race[of].microseconds));
  const ratios = races.map((race) => race[name].length / race[OPTIMAL_FINDER].length);
  return {
    "mean µs": rounded(meanTime(name)),
    "times ours": rounded(meanTime(name) / meanTime(OURS)),
    "mean length / best": rounded(mean(ratios)),
    "worst length / best": rounded(Math.max(...ratios)),
  };
}

const spread = <T>(items: readonly T[], count: number): T[] =>
  items.filter((_, index) => index % Math.ceil(items.length / count) === 0);
