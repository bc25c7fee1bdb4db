const WARM_UP_MS = 150;
const PASSES = 5;
const TURNS = 3;

export function microsecondsOf(work: () => unknown): number {
  const start = performance.now();
  work();
  return (performance.now() - start) * 1000;
}

/** This thread's CPU time, which other programs do not add to. Reading it takes too long for very short work. */
export function cpuMicroseconds(): number {
  // Linux brings a thread's figure up to date only every few milliseconds, or when asked for the process's.
  process.cpuUsage();
  const { user, system } = process.threadCpuUsage();
  return user + system;
}

export function cpuMicrosecondsOf(work: () => unknown): number {
  const start = cpuMicroseconds();
  work();
  return cpuMicroseconds() - start;
}

function warmUp<T>(items: readonly T[], work: (item: T) => unknown): void {
  for (const end = cpuMicroseconds() + WARM_UP_MS * 1000; cpuMicroseconds() < end; ) {
    for (const item of items) work(item);
  }
}

/** Microseconds for each item: the median of several passes over them all, after a warm-up. */
export function timeEach<T>(items: readonly T[], work: (item: T) => unknown): number[] {
  const pass = (): number[] => items.map((item) => microsecondsOf(() => work(item)));
  warmUp(items, work);
  const passes = Array.from({ length: PASSES }, pass);
  return items.map((_, index) =>
    quantile(
      passes.map((times) => times[index]),
      0.5,
    ),
  );
}

/**
 * Microseconds for each way of doing each item, at its best. The ways take turns, so that a busy spell weighs on all
 * alike, and each turn begins with an untimed pass that refills the caches.
 */
export function timeInTurns<T>(items: readonly T[], ways: readonly ((item: T) => unknown)[]): number[][] {
  for (const work of ways) warmUp(items, work);
  const turns = Array.from({ length: TURNS }, () =>
    ways.map((work) => {
      for (const item of items) work(item);
      return items.map((item) => microsecondsOf(() => work(item)));
    }),
  );
  return ways.map((_, way) => items.map((_, item) => Math.min(...turns.map((turn) => turn[way][item]))));
}

export const mean = (values: readonly number[]): number =>
  values.reduce((sum, value) => sum + value, 0) / values.length;

export const quantile = (values: readonly number[], share: number): number =>
  values.toSorted((a, b) => a - b)[Math.floor(values.length * share)];

/** To three significant digits. */
export const rounded = (value: number): number => Number(value?.toPrecision(3));
