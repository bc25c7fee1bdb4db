import type { Clock } from "../movement/clock.ts";

/** Delays deliveries without reordering them, as TCP does: one that is late holds up all behind it. */
export class DelayLine {
  private readonly clock: Clock;
  private readonly queue: { dueAt: number; deliver: () => void }[] = [];
  private cancelTimer: (() => void) | undefined;
  private heldUntil = -Infinity;

  constructor(clock: Clock) {
    this.clock = clock;
  }

  push(delayMs: number, deliver: () => void): void {
    if (delayMs === 0 && this.queue.length === 0 && this.clock.now() >= this.heldUntil) {
      deliver();
      return;
    }
    this.queue.push({ dueAt: this.clock.now() + delayMs, deliver });
    this.arm();
  }

  /** Delivers nothing before `time`, whenever it was pushed. */
  holdUntil(time: number): void {
    this.heldUntil = time;
  }

  clear(): void {
    this.queue.length = 0;
    this.cancelTimer?.();
    this.cancelTimer = undefined;
  }

  private nextDueAt(): number {
    return Math.max(this.queue[0]?.dueAt ?? Infinity, this.heldUntil);
  }

  private arm(): void {
    if (this.queue.length > 0) this.cancelTimer ??= this.clock.at(this.nextDueAt(), this.flush);
  }

  private readonly flush = (): void => {
    this.cancelTimer = undefined;
    while (this.nextDueAt() <= this.clock.now()) this.queue.shift()?.deliver();
    this.arm();
  };
}
