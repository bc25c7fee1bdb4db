import type { Clock } from "../movement/clock.ts";
import { clamp } from "../world/geometry.ts";

const MAX_TIMEOUT_MS = 2 ** 31 - 1;

/** Milliseconds since 1970 as of the process's or page's start, and steady from then on. */
const now = (): number => performance.timeOrigin + performance.now();

export const systemClock: Clock = {
  now,
  at(time, callback) {
    // Timers count whole milliseconds, and can fire one early.
    const wait = (): ReturnType<typeof setTimeout> =>
      setTimeout(fire, clamp(Math.ceil(time - now()), 0, MAX_TIMEOUT_MS));
    const fire = (): void => {
      if (now() < time) timer = wait();
      else callback();
    };
    let timer = wait();
    return () => clearTimeout(timer);
  },
};
