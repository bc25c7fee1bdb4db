import type { Clock } from "../movement/clock.ts";

/** Delays deliveries without reordering them, as TCP does: one that is late holds up all behind it. */
export class DelayLine {
  private readonly clock: Clock;
  private readonly queue: { dueAt: number; deliver: () => void }[] = [];
  private cancelTimer: (() => void) | undefined;

  constructor(clock: Clock) {
    this.clock = clock;
  }

  push(delayMs: number, deliver: () => void): void {
    if (delayMs === 0 && this.queue.length === 0) {
      deliver();
      return;
    }
    this.queue.push({ dueAt: this.clock.now() + delayMs, deliver });
    this.arm();
  }

  clear(): void {
    this.queue.length = 0;
    this.cancelTimer?.();
    this.cancelTimer = undefined;
  }

  private arm(): void {
    if (this.queue.length > 0) this.cancelTimer ??= this.clock.at(this.queue[0].dueAt, this.flush);
  }

  private readonly flush = (): void => {
    this.cancelTimer = undefined;
    while (this.queue.length > 0 && this.queue[0].dueAt <= this.clock.now()) this.queue.shift()?.deliver();
    this.arm();
  };
}
