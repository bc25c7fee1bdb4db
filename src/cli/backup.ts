import { existsSync } from "node:fs";
import { rm, writeFile } from "node:fs/promises";
import { Command } from "commander";
import { reasonOf } from "../server/reason.ts";
import { copyGame, type RowCounts } from "../storage/backup.ts";
import { claimFolder, databaseIn, OWNER_ONLY } from "../storage/data-folder.ts";
import type { Connection } from "../storage/database.ts";
import type { SqliteUse } from "../storage/sqlite.ts";

/** Where a game's data lives. */
type Home = { readonly folder: string } | { readonly url: string };
type Job = (file: string, home: Home, cleanup: AsyncDisposableStack) => Promise<RowCounts>;

export const backupCommand = (): Command =>
  command("backup", backUp, "Backed up")
    .summary("copy a game's data to a new file")
    .description("Copy a game's data, as of one instant, to a new file. Its servers can go on running.")
    .argument("<file>", "the backup to make; it must not exist");

export const restoreCommand = (): Command =>
  command("restore", restore, "Restored")
    .summary("fill a new data folder or an empty database from a backup")
    .description(
      "Fill a new data folder or an empty PostgreSQL database from a backup of either. It overwrites nothing.",
    )
    .argument("<file>", "what `footfall backup` made");

function command(name: string, job: Job, done: string): Command {
  return new Command(name)
    .option("--data <dir>", "the game's data folder; for PostgreSQL, set DATABASE_URL instead")
    .action(async (file: string, { data }: { data?: string }) => {
      const home = homeOf(data, process.env.DATABASE_URL);
      await using cleanup = new AsyncDisposableStack();
      const { characters, edits } = await job(file, home, cleanup).catch((cause: Error) => {
        throw new Error(`The ${name} failed: ${reasonOf(cause)}`, { cause });
      });
      console.log(`${done} ${characters} characters and ${edits} edits.`);
    });
}

function homeOf(folder: string | undefined, url: string | undefined): Home {
  if (folder && !url) return { folder };
  if (url && !folder) return { url };
  throw new Error("Give either --data or DATABASE_URL, and not both, to say where the game's data is.");
}

const backUp: Job = async (file, home, cleanup) => {
  const from = await ("url" in home ? postgres(home.url, cleanup) : sqlite(databaseIn(home.folder), "read", cleanup));
  if (existsSync(file)) throw new Error(`${file} exists already. Choose another name.`);
  await writeFile(file, "", { flag: "wx", mode: OWNER_ONLY });
  let counts: RowCounts | undefined;
  cleanup.defer(() => (counts ? undefined : rm(file)));
  counts = await copyGame(from, await sqlite(file, "archive", cleanup));
  return counts;
};

const restore: Job = async (file, home, cleanup) => {
  const from = await sqlite(file, "read", cleanup);
  if ("url" in home) return copyGame(from, await postgres(home.url, cleanup));
  return copyGame(from, await sqlite(await claimFolder(home.folder, cleanup), "archive", cleanup));
};

// The drivers are loaded only now, so that other commands do not wait for them.

async function sqlite(file: string, use: SqliteUse, cleanup: AsyncDisposableStack): Promise<Connection> {
  if (!existsSync(file)) throw new Error(`There is no file ${file}.`);
  const { Sqlite } = await import("../storage/sqlite.ts");
  return cleanup.adopt(new Sqlite(file, use), (connection) => connection.close());
}

async function postgres(url: string, cleanup: AsyncDisposableStack): Promise<Connection> {
  const { connectPostgres } = await import("../storage/postgres.ts");
  return cleanup.adopt(await connectPostgres(url), (connection) => connection.close());
}
