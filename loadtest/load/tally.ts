import { createHistogram } from "node:perf_hooks";

export interface Spread {
  readonly p50: number;
  readonly p95: number;
  readonly p99: number;
  readonly max: number;
}

/** Milliseconds, to the microsecond. */
class Durations {
  private readonly histogram = createHistogram();

  get count(): number {
    return this.histogram.count;
  }

  add(ms: number): void {
    this.histogram.record(Math.max(1, Math.round(ms * 1000)));
  }

  reset(): void {
    this.histogram.reset();
  }

  spread(): Spread {
    const at = (percent: number): number => this.histogram.percentile(percent) / 1000;
    return { p50: at(50), p95: at(95), p99: at(99), max: this.histogram.max / 1000 };
  }
}

/** What the bots have seen since the measuring began. */
export class Tally {
  counts: Record<string, number> = {};
  readonly answers = new Durations();
  /** Between two ticks of a room, by the server's clock. */
  readonly tickGaps = new Durations();

  count(event: string): void {
    this.counts[event] = (this.counts[event] ?? 0) + 1;
  }

  answered(ms: number): void {
    this.answers.add(ms);
  }

  reset(): void {
    this.counts = {};
    this.answers.reset();
    this.tickGaps.reset();
  }
}
