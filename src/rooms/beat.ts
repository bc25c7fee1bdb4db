import { crc32 } from "node:zlib";
import type { Clock } from "../movement/clock.ts";

/** Steps of this share of a circle leave no big gap and no cluster, however many are taken. */
const GOLDEN_STEP = (Math.sqrt(5) - 1) / 2;

/** A tick that is later than this shows that the process is short of time. */
const PUNCTUAL_MS = 5;

/**
 * Calls `tick` once a period, at a phase of its own for each `index`, until what this gives is called.
 *
 * A late tick puts the next off by twice its lateness. So an overloaded process sends fewer patches, and still gets
 * round to requests and joins. An interval timer puts it off by just the lateness, which leaves all the rooms that
 * were late together in one convoy.
 */
export function keepBeat(clock: Clock, periodMs: number, index: number, tick: () => void): () => void {
  const start = Math.floor(clock.now());
  const phase = Math.round(((index * GOLDEN_STEP) % 1) * periodMs);
  let dueAt = start + periodMs - ((start - phase) % periodMs);
  const beat = (): void => {
    const lateMs = Math.floor(clock.now() - dueAt);
    dueAt += periodMs + (lateMs > PUNCTUAL_MS ? lateMs + (lateMs % periodMs) : 0);
    cancel = clock.at(dueAt, beat);
    tick();
  };
  let cancel = clock.at(dueAt, beat);
  return () => cancel();
}

/** A head start on a chore that comes once a period, so that rooms that start together do not all do it together. */
export const headStartMs = (roomKey: string, periodMs: number): number => crc32(roomKey) % periodMs;
