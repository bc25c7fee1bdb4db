import type { Clock } from "../movement/clock.ts";
import { sleep } from "./membership.ts";

/** Few enough rows that making the statement takes about a millisecond. */
const BATCH_SIZE = 200;
const RETRY_MS = 500;

/** Writes things in the background, many to a statement and one statement at a time. A failed write is tried again. */
export class Batches<Item> {
  private readonly clock: Clock;
  private readonly write: (items: Item[]) => Promise<void>;
  private readonly onError: (error: unknown) => void;
  private readonly pending = new Map<string, Item>();
  private draining: Promise<void> | undefined;

  constructor(clock: Clock, write: (items: Item[]) => Promise<void>, onError: (error: unknown) => void) {
    this.clock = clock;
    this.write = write;
    this.onError = onError;
  }

  /** Takes the place of an unwritten item with the same key, so the queue is no longer than there are keys. */
  add(key: string, item: Item): void {
    this.pending.set(key, item);
    this.draining ??= this.drain();
  }

  /** The item, until it has been written. */
  get(key: string): Item | undefined {
    return this.pending.get(key);
  }

  /** Resolves when all has been written. */
  async flushed(): Promise<void> {
    await this.draining;
  }

  abandon(): void {
    this.pending.clear();
  }

  private async drain(): Promise<void> {
    // Lets the caller add the rest of its batch.
    await Promise.resolve();
    while (this.pending.size > 0) {
      const batch = [...this.pending.entries().take(BATCH_SIZE)];
      try {
        await this.write(batch.map(([, item]) => item));
        for (const [key, item] of batch) if (this.pending.get(key) === item) this.pending.delete(key);
      } catch (error) {
        this.onError(error);
        await sleep(this.clock, RETRY_MS);
      }
    }
    this.draining = undefined;
  }
}
