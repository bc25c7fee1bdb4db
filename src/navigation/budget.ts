/** The budget for a search on a room's own thread: about 0.3 ms of work at worst. */
export const INLINE_BUDGET = 6000;

/** What one query may still spend, in steps of a few tens of nanoseconds. Every stage draws on it. */
export class Budget {
  private spent = 0;
  private readonly limit: number;

  constructor(limit = Infinity) {
    this.limit = limit;
  }

  spend(steps: number): void {
    this.spent += steps;
  }

  /** Runs `work` on at most this many of the steps that are left. */
  lend<T>(steps: number, work: (part: Budget) => T): T {
    const part = new Budget(Math.min(steps, this.limit - this.spent));
    const result = work(part);
    this.spent += part.spent;
    return result;
  }

  get exhausted(): boolean {
    return this.spent >= this.limit;
  }
}
