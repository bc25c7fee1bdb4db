import type { Logger } from "pino";
import type { Clock } from "../../movement/clock.ts";
import type { Bus } from "../../rooms/post.ts";
import { type Database, isOutage } from "../../storage/database.ts";
import { reasonOf } from "../reason.ts";

/** On a full disk reads go on working, so one query that works proves nothing. Failed writes are retried sooner than this. */
const DATABASE_QUIET_MS = 2000;
const BEAT_MS = 1000;
/** Counted, not timed, so that a pause of this process's own is not taken for an outage. */
const MOST_BEATS_UNHEARD = 3;

/** A query has failed in an outage, which is logged once and not for each. Express makes a 503 of it. */
export class Unavailable extends Error {
  override name = "Unavailable";
  readonly status = 503;
  readonly expose = true;

  constructor(cause: unknown) {
    super("The game's database is not available just now. Try again.", { cause });
  }
}

/** Whether something that the server needs is working. It logs each change. */
export class ServiceState {
  private readonly name: string;
  private readonly log: Logger;
  private outage: { readonly since: number; lastFailedAt: number } | undefined;

  constructor(service: string, log: Logger) {
    this.name = service;
    this.log = log;
  }

  get isUp(): boolean {
    return this.outage === undefined;
  }

  failed(reason: string): void {
    const now = performance.now();
    if (!this.outage) this.log.error({ service: this.name, reason }, "a service is failing");
    this.outage = { since: this.outage?.since ?? now, lastFailedAt: now };
  }

  /** It counts only `quietMs` after the last failure. */
  worked(quietMs = 0): void {
    if (!this.outage || performance.now() < this.outage.lastFailedAt + quietMs) return;
    const outageMs = Math.round(performance.now() - this.outage.since);
    this.outage = undefined;
    this.log.warn({ service: this.name, outageMs }, "a service is working again");
  }
}

export function watchDatabase(database: Database, state: ServiceState): Database {
  const watch = async <Result>(work: Promise<Result>): Promise<Result> => {
    const result = await work.catch((error: Error) => {
      if (!isOutage(error)) throw error;
      state.failed(reasonOf(error));
      throw new Unavailable(error);
    });
    state.worked(DATABASE_QUIET_MS);
    return result;
  };
  return {
    query: (sql, values) => watch(database.query(sql, values)),
    exclusively: (statements) => watch(database.exclusively(statements)),
    time: () => watch(database.time()),
    close: () => database.close(),
  };
}

/**
 * Sends itself a beat through the bus, since a Redis that is frozen or cut off leaves its connections open. While none
 * comes back, messages are dropped rather than piled up: what matters is sent again, or read from the database.
 */
export async function watchBus(
  bus: Bus,
  state: ServiceState,
  clock: Clock,
  cleanup: AsyncDisposableStack,
): Promise<Bus> {
  const channel = `footfall:beat:${crypto.randomUUID()}`;
  let unheard = 0;
  const hear = (): void => {
    unheard = 0;
    state.worked();
  };
  cleanup.defer(await bus.subscribe(channel, hear));
  let cancel: () => void;
  const beat = (): void => {
    cancel = clock.at(clock.now() + BEAT_MS, beat);
    if (unheard++ >= MOST_BEATS_UNHEARD) state.failed("it passes no messages on");
    bus.publish(channel, true);
  };
  beat();
  cleanup.defer(() => cancel());
  return {
    publish: (channel, message) => void (state.isUp && bus.publish(channel, message)),
    subscribe: (channel, receive) => bus.subscribe(channel, receive),
  };
}
