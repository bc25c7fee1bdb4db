import { LRUCache } from "lru-cache";
import { type LevelWithSilent, type Logger, pino } from "pino";
import type { Game } from "../rooms/room-context.ts";

const REJECTION_INTERVAL_MS = 10_000;
const REMEMBERED_PLAYERS = 10_000;

/** JSON lines on standard output. While that cannot be written, as on a full disk, lines are lost and the game is not. */
export function openLog(level: LevelWithSilent, cleanup: AsyncDisposableStack): Logger {
  const ignore = (): void => {};
  process.stdout.on("error", ignore);
  // A failed write is reported a moment later.
  cleanup.defer(() => void setImmediate(() => process.stdout.off("error", ignore)));
  return pino({ level }, process.stdout);
}

/** At most one line for a player in each interval, however often it crosses a border or connects again. */
export function rejectionLogger(log: Logger): Game["onRejected"] {
  const logged = new LRUCache<string, true>({ max: REMEMBERED_PLAYERS, ttl: REJECTION_INTERVAL_MS });
  return ({ id }, { reason }) => {
    if (logged.has(id)) return;
    logged.set(id, true);
    log.warn({ character: id, reason }, "request rejected");
  };
}
