import { setImmediate } from "node:timers/promises";
import type { Clock } from "../../src/movement/clock.ts";

/** A date like the real clock's, so that code meets numbers of the size it will meet in use. */
const START = Date.UTC(2030, 0, 1);

/** Time that moves only when a test says so. */
export class FakeClock implements Clock {
  private time: number;
  /** By time, and in the order they were set. */
  private readonly timers: { time: number; callback: () => void }[] = [];

  constructor(start = START) {
    this.time = start;
  }

  now() {
    return this.time;
  }

  at(time: number, callback: () => void) {
    const timer = { time, callback };
    this.timers.splice(this.timers.findLastIndex((other) => other.time <= time) + 1, 0, timer);
    return () => {
      const index = this.timers.indexOf(timer);
      if (index >= 0) this.timers.splice(index, 1);
    };
  }

  /** How many timers are set. */
  get pending() {
    return this.timers.length;
  }

  /** Fires what falls due in order, with promise callbacks between. It stops early once `isDone` says so. */
  async run(ms: number, isDone = () => false) {
    const end = this.time + ms;
    await setImmediate();
    while (!isDone()) {
      if (!this.fireNext(end)) return;
      await setImmediate();
    }
  }

  /** As `run`, but promise callbacks wait: many times faster, for code that has none. */
  runSync(ms: number) {
    const end = this.time + ms;
    while (this.fireNext(end));
  }

  /** Moves on without firing anything, as a stalled process does. The next run fires what is overdue, late. */
  jump(ms: number) {
    this.time += ms;
  }

  private fireNext(end: number) {
    const timer = this.timers[0]?.time <= end ? this.timers.shift() : undefined;
    this.time = Math.max(this.time, timer?.time ?? end);
    timer?.callback();
    return timer !== undefined;
  }
}
