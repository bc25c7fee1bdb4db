import { cpuMicroseconds, quantile } from "../routes/timing.ts";

/** Milliseconds by chore. */
export type Costs = Record<string, number>;

/** The median CPU time of this thread over some runs. It leaves out waiting, and what other threads do meanwhile. */
export async function cpuMs(runs: number, work: (run: number) => unknown): Promise<number> {
  const times: number[] = [];
  for (let run = 0; run < runs; run++) {
    const start = cpuMicroseconds();
    await work(run);
    times.push((cpuMicroseconds() - start) / 1000);
  }
  return quantile(times, 0.5);
}
