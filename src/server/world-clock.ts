import type { Clock } from "../movement/clock.ts";
import { ServerClock } from "../sdk/server-clock.ts";
import type { Database } from "../storage/database.ts";

export interface WorldClock extends Clock {
  stop(): void;
}

/** The database's time, followed just as a client follows a server's. So processes agree even if their machines do not. */
export async function followDatabaseClock(database: Pick<Database, "time">, local: Clock): Promise<WorldClock> {
  const isSet = Promise.withResolvers<void>();
  let isStopped = false;
  const estimate = new ServerClock(local, (sentAt) => {
    const hear = (time: number): void => {
      if (!isStopped) estimate.onPong([sentAt, time]);
      isSet.resolve();
    };
    // A ping that fails is sent again, like one that was lost.
    database.time().then(hear, isSet.reject);
  });
  const stop = (): void => {
    isStopped = true;
    estimate.stop();
  };
  estimate.ping();
  await isSet.promise.catch((error) => {
    stop();
    throw error;
  });
  return {
    now: () => estimate.now(),
    at(time, callback) {
      // The two clocks run at slightly different rates while the estimate is being corrected.
      const wait = (): (() => void) => local.at(local.now() + time - estimate.now(), fire);
      const fire = (): void => {
        if (estimate.now() < time - 0.001) cancel = wait();
        else callback();
      };
      let cancel = wait();
      return () => cancel();
    },
    stop,
  };
}
