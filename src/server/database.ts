import { setTimeout as sleep } from "node:timers/promises";
import { claimFolder } from "../storage/data-folder.ts";
import type { Database } from "../storage/database.ts";
import { MIGRATIONS, migrate, storedFormat } from "../storage/migrations.ts";
import { SqliteThread } from "../storage/sqlite-thread.ts";
import type { Settings } from "./options.ts";
import { reasonOf } from "./reason.ts";

const LOOK_AGAIN_MS = 500;

export interface Databases {
  readonly main: Database;
  /** The same data, for the lease and the clock, which must not queue behind a rush of logins. */
  readonly urgent: Database;
  /** Whether no other process can be using it. */
  readonly isAlone: boolean;
}

/** PostgreSQL if there is an address; else SQLite, in the data folder or only in memory. */
export async function openDatabase(settings: Settings, cleanup: AsyncDisposableStack): Promise<Databases> {
  const { databaseUrl, data, leaseMs } = settings;
  const own = (database: Database): Database => cleanup.adopt(database, () => database.close().catch(() => {}));
  const file = databaseUrl === undefined && data !== undefined ? await claimFolder(data, cleanup) : undefined;
  try {
    if (databaseUrl === undefined) {
      const main = own(new SqliteThread(file ?? ":memory:"));
      await migrate(main);
      // The folder is this process's alone, so whoever had a lease in it is dead and need not be waited for.
      await main.query("DELETE FROM processes");
      return { main, urgent: main, isAlone: true };
    }
    const { Postgres } = await import("../storage/postgres.ts");
    const main = own(new Postgres(databaseUrl));
    await outlastOlderProcesses(main, leaseMs);
    await migrate(main);
    return { main, urgent: own(new Postgres(databaseUrl)), isAlone: false };
  } catch (cause) {
    const name = databaseUrl ? `PostgreSQL at ${URL.parse(databaseUrl)?.host}` : (file ?? "SQLite");
    throw new Error(`Cannot use ${name}: ${reasonOf(cause as Error)}`, { cause });
  }
}

/** A format must not change under processes that are using it. Their leases are waited out, in case they are dead. */
async function outlastOlderProcesses(database: Database, leaseMs: number): Promise<void> {
  for (const deadline = performance.now() + leaseMs + LOOK_AGAIN_MS; ; await sleep(LOOK_AGAIN_MS)) {
    const format = await storedFormat(database);
    if (format === 0 || format >= MIGRATIONS.length) return;
    const living = await database.query("SELECT id FROM processes WHERE lease_until >= $1", [await database.time()]);
    if (living.length === 0) return;
    if (performance.now() > deadline) throw new Error("Processes of an older Footfall are using it. Stop them first.");
  }
}
