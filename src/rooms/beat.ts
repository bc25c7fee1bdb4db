import { crc32 } from "node:zlib";
import type { Clock } from "../movement/clock.ts";

/** Steps of this share of a circle leave no big gap and no cluster, however many are taken. */
const GOLDEN_STEP = (Math.sqrt(5) - 1) / 2;

/**
 * Calls `tick` once a period, at a phase of its own for each `index`, until what this gives is called. An interval
 * timer that fires late stays late, so rooms would end up ticking in one long convoy with requests waiting behind it.
 */
export function keepBeat(clock: Clock, periodMs: number, index: number, tick: () => void): () => void {
  const phase = Math.round(((index * GOLDEN_STEP) % 1) * periodMs);
  const wait = (): (() => void) => {
    const now = Math.floor(clock.now());
    return clock.at(now + periodMs - ((now - phase) % periodMs), () => {
      cancel = wait();
      tick();
    });
  };
  let cancel = wait();
  return () => cancel();
}

/** A head start on a chore that comes once a period, so that rooms that start together do not all do it together. */
export const headStartMs = (roomKey: string, periodMs: number): number => crc32(roomKey) % periodMs;
