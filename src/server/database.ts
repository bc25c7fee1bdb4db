import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Database } from "../storage/database.ts";
import { migrate } from "../storage/migrations.ts";
import { SqliteThread } from "../storage/sqlite-thread.ts";
import type { Settings } from "./options.ts";
import { reasonOf } from "./reason.ts";

/** PostgreSQL if there is an address; else SQLite, in the data folder or only in memory. */
export async function openDatabase(
  { databaseUrl, data }: Settings,
  cleanup: AsyncDisposableStack,
  onError: (error: unknown) => void,
): Promise<Database> {
  const file = databaseUrl === undefined && data !== undefined ? await claimFolder(data, cleanup) : undefined;
  const database = databaseUrl
    ? new (await import("../storage/postgres.ts")).Postgres(databaseUrl, onError)
    : new SqliteThread(file ?? ":memory:");
  cleanup.defer(() => database.close().catch(() => {}));
  await migrate(database).catch((cause: Error) => {
    const name = databaseUrl ? `PostgreSQL at ${URL.parse(databaseUrl)?.host}` : (file ?? "SQLite");
    throw new Error(`Cannot use ${name}: ${reasonOf(cause)}`, { cause });
  });
  // The folder is this process's alone, so whoever had a lease in it is dead and need not be waited for.
  if (file) await database.query("DELETE FROM processes");
  return database;
}

/** Holds a lock that the system lets go of however the process ends. Gives the database's file. */
async function claimFolder(folder: string, cleanup: AsyncDisposableStack): Promise<string> {
  const file = join(folder, "footfall.sqlite");
  await mkdir(folder, { recursive: true });
  // It holds the secret that signs tokens.
  await writeFile(file, "", { flag: "a", mode: 0o600 });
  const { DatabaseSync } = await import("node:sqlite");
  const lock = cleanup.use(new DatabaseSync(join(folder, "lock")));
  try {
    lock.exec("BEGIN EXCLUSIVE");
  } catch (cause) {
    throw new Error(`Another Footfall server is using ${folder}. Stop it, or give this one another data folder.`, {
      cause,
    });
  }
  return file;
}
