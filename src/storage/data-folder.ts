import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";

const SQLITE_BUSY = 5;
/** The data has the secret that signs tokens in it. */
export const OWNER_ONLY = 0o600;

export const databaseIn = (folder: string): string => join(folder, "footfall.sqlite");

/** Holds a lock that the system lets go of however the process ends. Gives the database's file. */
export async function claimFolder(folder: string, cleanup: AsyncDisposableStack): Promise<string> {
  await mkdir(folder, { recursive: true });
  await writeFile(databaseIn(folder), "", { flag: "a", mode: OWNER_ONLY });
  const { DatabaseSync } = await import("node:sqlite");
  const lock = cleanup.use(new DatabaseSync(join(folder, "lock")));
  try {
    lock.exec("BEGIN EXCLUSIVE");
  } catch (cause) {
    if ((cause as { errcode?: number }).errcode !== SQLITE_BUSY) throw cause;
    throw new Error(`Another Footfall server is using ${folder}. Stop it, or give this one another data folder.`, {
      cause,
    });
  }
  return databaseIn(folder);
}
