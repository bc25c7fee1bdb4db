import type { Database } from "./database.ts";

/** Each step brings the stored format up by one version. A released step is never changed: add another. */
export const MIGRATIONS: readonly (readonly string[])[] = [
  [
    "CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
    `CREATE TABLE processes (
       id TEXT PRIMARY KEY, lease_until DOUBLE PRECISION NOT NULL, players INTEGER NOT NULL, build TEXT NOT NULL)`,
    "CREATE TABLE rooms (key TEXT PRIMARY KEY, process TEXT NOT NULL)",
    `CREATE TABLE characters (
       id TEXT PRIMARY KEY, epoch INTEGER NOT NULL, process TEXT, room TEXT, record TEXT NOT NULL, search_name TEXT)`,
    "CREATE INDEX characters_by_name ON characters (search_name)",
    `CREATE TABLE access (
       id TEXT PRIMARY KEY, revoked_at DOUBLE PRECISION NOT NULL DEFAULT 0, banned INTEGER NOT NULL DEFAULT 0)`,
    `CREATE TABLE edits (
       map TEXT NOT NULL, key TEXT NOT NULL, edit TEXT NOT NULL, time DOUBLE PRECISION NOT NULL,
       saved_at DOUBLE PRECISION NOT NULL, PRIMARY KEY (map, key))`,
    "CREATE INDEX edits_by_saved_at ON edits (saved_at)",
  ],
  ["ALTER TABLE rooms ADD COLUMN opening INTEGER"],
  ["ALTER TABLE characters ADD COLUMN save_number BIGINT NOT NULL DEFAULT 0"],
];

export const MIGRATIONS_TABLE = "migrations (version INTEGER PRIMARY KEY)";
export const FORMAT_QUERY = "SELECT coalesce(max(version), 0) AS version FROM migrations";

/** 0 for a new database. */
export async function storedFormat(database: Database): Promise<number> {
  await database.exclusively([{ sql: `CREATE TABLE IF NOT EXISTS ${MIGRATIONS_TABLE}` }]);
  return (await database.query<{ version: number }>(FORMAT_QUERY))[0].version;
}

export function checkFormat(version: number, migrations = MIGRATIONS): void {
  if (version <= migrations.length) return;
  throw new Error(
    `The stored data has format ${version}, and this Footfall reads up to ${migrations.length}. Upgrade it.`,
  );
}

/** Several processes may start at once: a step that another has just taken fails whole, and is not needed any more. */
export async function migrate(database: Database, migrations = MIGRATIONS): Promise<void> {
  let version = await storedFormat(database);
  checkFormat(version, migrations);
  for (; version < migrations.length; version++) {
    const mark = { sql: "INSERT INTO migrations (version) VALUES ($1)", values: [version + 1] };
    await database.exclusively([mark, ...migrations[version].map((sql) => ({ sql }))]).catch(async (error) => {
      if ((await storedFormat(database)) <= version) throw error;
    });
  }
}
