import { type LevelWithSilent, type Logger, pino } from "pino";

/** JSON lines on standard output. While that cannot be written, as on a full disk, lines are lost and the game is not. */
export function openLog(level: LevelWithSilent, cleanup: AsyncDisposableStack): Logger {
  const ignore = (): void => {};
  process.stdout.on("error", ignore);
  // A failed write is reported a moment later.
  cleanup.defer(() => void setImmediate(() => process.stdout.off("error", ignore)));
  return pino({ level }, process.stdout);
}
