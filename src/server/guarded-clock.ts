import type { Clock } from "../movement/clock.ts";

/** Colyseus catches what a room's handlers and ticks throw, but knows nothing of our timers, such as a door's. */
export const guardedClock = (clock: Clock, onError: (error: unknown) => void): Clock => ({
  now: () => clock.now(),
  at: (time, callback) =>
    clock.at(time, () => {
      try {
        callback();
      } catch (error) {
        onError(error);
      }
    }),
});
