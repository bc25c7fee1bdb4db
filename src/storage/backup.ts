import type { Connection, Value } from "./database.ts";
import { checkFormat, FORMAT_QUERY, MIGRATIONS, MIGRATIONS_TABLE } from "./migrations.ts";
import { placeholders } from "./store.ts";

const PAGE_ROWS = 500;

/** The tables that outlive the processes, each with its key. Leases and rooms would be wrong anywhere else. */
export const LASTING_TABLES = {
  migrations: ["version"],
  settings: ["name"],
  characters: ["id"],
  access: ["id"],
  edits: ["map", "key"],
} as const;

export type RowCounts = Record<keyof typeof LASTING_TABLES, number>;

/**
 * Copies a game's data as of one instant, in the format that it has, between databases of either kind. All of it
 * arrives or none. It makes the tables, so it fails where there is data already.
 */
export async function copyGame(from: Connection, to: Connection): Promise<RowCounts> {
  await from.query("BEGIN");
  const [{ version }] = await from
    .query<{ version: number }>(FORMAT_QUERY)
    .catch(explain(/no such table|does not exist|not a database/, "There is no Footfall data to copy."));
  checkFormat(version);

  await to.query("BEGIN");
  await to
    .query(`CREATE TABLE ${MIGRATIONS_TABLE}`)
    .catch(explain(/already exists/, "There is Footfall data there already. Use a new folder or an empty database."));
  for (const sql of MIGRATIONS.slice(0, version).flat()) await to.query(sql);
  const counts: [string, number][] = [];
  for (const [table, key] of Object.entries(LASTING_TABLES))
    counts.push([table, await copyTable(from, to, table, key)]);
  // A copy is another game. With the same name, it would hear the original's messages on a shared Redis.
  await to.query("DELETE FROM settings WHERE name = 'game'");
  await to.query("COMMIT");
  return Object.fromEntries(counts) as RowCounts;
}

async function copyTable(from: Connection, to: Connection, table: string, key: readonly string[]): Promise<number> {
  for (let count = 0, last: Value[] = []; ; ) {
    const after = count > 0 ? `WHERE (${key}) > ${placeholders([last])}` : "";
    const sql = `SELECT * FROM ${table} ${after} ORDER BY ${key} LIMIT ${PAGE_ROWS}`;
    const page = await from.query<Record<string, Value>>(sql, last);
    if (page.length === 0) return count;
    // The names come from a file, so they are quoted.
    const columns = Object.keys(page[0]).map((name) => `"${name.replaceAll('"', '""')}"`);
    const rows = page.map((row) => Object.values(row));
    await to.query(`INSERT INTO ${table} (${columns}) VALUES ${placeholders(rows)}`, rows.flat());
    count += page.length;
    last = key.map((column) => page[page.length - 1][column]);
  }
}

const explain =
  (pattern: RegExp, message: string) =>
  (cause: Error): never => {
    throw pattern.test(cause.message) ? new Error(message, { cause }) : cause;
  };
