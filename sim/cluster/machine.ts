import type { Clock } from "../../src/movement/clock.ts";
import { DelayLine } from "../../src/sdk/delay-line.ts";

export interface ClockError {
  /** How far the clock is ahead of true time. */
  readonly offsetMs?: number;
  /** The share by which it runs fast. */
  readonly drift?: number;
}

/** A server's or a player's computer: a clock of its own, and an event loop that can be paused or stopped. */
export class Machine implements Clock {
  isOff = false;
  private readonly trueClock: Clock;
  private readonly eventLoop: DelayLine;
  private readonly offsetMs: number;
  private readonly drift: number;
  private readonly startedAt: number;
  private pausedUntil = -Infinity;

  constructor(trueClock: Clock, { offsetMs = 0, drift = 0 }: ClockError) {
    this.trueClock = trueClock;
    this.eventLoop = new DelayLine(trueClock);
    this.offsetMs = offsetMs;
    this.drift = drift;
    this.startedAt = trueClock.now();
  }

  get isPaused(): boolean {
    return this.trueClock.now() < this.pausedUntil;
  }

  now(): number {
    const time = this.trueClock.now();
    return time + this.offsetMs + (time - this.startedAt) * this.drift;
  }

  at(time: number, callback: () => void): () => void {
    const unshifted = time - this.offsetMs;
    let isCancelled = false;
    const cancel = this.trueClock.at(unshifted - ((unshifted - this.startedAt) * this.drift) / (1 + this.drift), () =>
      this.run(() => isCancelled || callback()),
    );
    return () => {
      isCancelled = true;
      cancel();
    };
  }

  /** Runs a task now; or later if the machine is paused, and never if it is off. */
  run(task: () => unknown): void {
    this.eventLoop.push(Math.max(0, this.pausedUntil - this.trueClock.now()), () => this.isOff || task());
  }

  /** Resolves on this machine, after some true time. */
  after(ms: number): Promise<void> {
    return new Promise((resolve) => this.trueClock.at(this.trueClock.now() + ms, () => this.run(resolve)));
  }

  /** Its timers and deliveries wait for this long. Its clock runs on. */
  pause(ms: number): void {
    this.pausedUntil = this.trueClock.now() + ms;
  }
}
