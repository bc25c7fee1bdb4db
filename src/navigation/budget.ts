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

  get exhausted(): boolean {
    return this.spent >= this.limit;
  }
}
