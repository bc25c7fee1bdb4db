import { setImmediate } from "node:timers/promises";
import type { Clock } from "../../src/movement/clock.ts";

/** A date like the real clock's, so that code meets numbers of the size it will meet in use. */
const START = Date.UTC(2030, 0, 1);
/** How many timers fire before real timers and signals get a turn. */
const TIMERS_PER_TURN = 1000;

interface Timer {
  readonly time: number;
  readonly callback: () => void;
}

/** Resolves once no other promise callback is left to run, for far less than a turn of the event loop costs. */
const promisesSettled = (): Promise<void> => new Promise((resolve) => process.nextTick(resolve));

/** Time that moves only when it is told to. */
export class FakeClock implements Clock {
  private time: number;
  /** The next to fire is last. Those of one instant fire in the order they were set. */
  private readonly timers: Timer[] = [];

  constructor(start = START) {
    this.time = start;
  }

  now(): number {
    return this.time;
  }

  at(time: number, callback: () => void): () => void {
    const { timers } = this;
    const timer = { time, callback };
    let index = timers.length;
    for (; index > 0 && timers[index - 1].time <= time; index--) timers[index] = timers[index - 1];
    timers[index] = timer;
    return () => {
      const index = timers.indexOf(timer);
      if (index >= 0) timers.splice(index, 1);
    };
  }

  /** How many timers are set. */
  get pending(): number {
    return this.timers.length;
  }

  /** Fires what falls due in order, with promise callbacks between. It stops early once `isDone` says so. */
  async run(ms: number, isDone = (): boolean => false): Promise<void> {
    const end = this.time + ms;
    await setImmediate();
    for (let fired = 1; !isDone() && this.fireNext(end); fired++)
      await (fired % TIMERS_PER_TURN === 0 ? setImmediate() : promisesSettled());
  }

  /** As `run`, but promise callbacks wait: faster, for code that has none. */
  runSync(ms: number): void {
    const end = this.time + ms;
    while (this.fireNext(end));
  }

  /** Moves on without firing anything, as a stalled process does. The next run fires what is overdue, late. */
  jump(ms: number): void {
    this.time += ms;
  }

  private fireNext(end: number): boolean {
    const timer = (this.timers.at(-1)?.time ?? Infinity) <= end ? this.timers.pop() : undefined;
    this.time = Math.max(this.time, timer?.time ?? end);
    timer?.callback();
    return timer !== undefined;
  }
}
