const WARM_UP_MS = 150;
const PASSES = 5;

export function microsecondsOf(work: () => unknown): number {
  const start = performance.now();
  work();
  return (performance.now() - start) * 1000;
}

/** Microseconds for each item: the median of several passes over them all, after a warm-up. */
export function timeEach<T>(items: readonly T[], work: (item: T) => unknown): number[] {
  const pass = (): number[] => items.map((item) => microsecondsOf(() => work(item)));
  for (const end = performance.now() + WARM_UP_MS; performance.now() < end; ) pass();
  const passes = Array.from({ length: PASSES }, pass);
  return items.map((_, index) =>
    quantile(
      passes.map((times) => times[index]),
      0.5,
    ),
  );
}

export const mean = (values: readonly number[]): number =>
  values.reduce((sum, value) => sum + value, 0) / values.length;

export const quantile = (values: readonly number[], share: number): number =>
  values.toSorted((a, b) => a - b)[Math.floor(values.length * share)];

/** To three significant digits. */
export const rounded = (value: number): number => Number(value?.toPrecision(3));
