import { DatabaseSync } from "node:sqlite";
import type { Database, Statement, Value } from "./database.ts";

/** Readers can work beside a server. An archive is whole in its one file from the moment of a commit. */
export type SqliteUse = "serve" | "read" | "archive";

/** SQLite on the calling thread. A server uses it through {@link SqliteThread}, so that no tick waits for a disk. */
export class Sqlite implements Database {
  private readonly db: DatabaseSync;

  constructor(file: string, use: SqliteUse = "serve") {
    this.db = new DatabaseSync(file, { timeout: 2000, readOnly: use === "read" });
    if (use === "serve") this.db.exec("PRAGMA journal_mode = WAL");
  }

  async query<Row>(sql: string, values: readonly Value[] = []): Promise<Row[]> {
    return this.run({ sql, values }) as Row[];
  }

  async exclusively(statements: readonly Statement[]): Promise<void> {
    this.db.exec("BEGIN IMMEDIATE");
    try {
      for (const statement of statements) this.run(statement);
      this.db.exec("COMMIT");
    } finally {
      if (this.db.isTransaction) this.db.exec("ROLLBACK");
    }
  }

  async time(): Promise<number> {
    return performance.timeOrigin + performance.now();
  }

  async close(): Promise<void> {
    this.db.close();
  }

  private run({ sql, values = [] }: Statement): unknown[] {
    // SQLite's way to number a parameter is ?1.
    return this.db.prepare(sql.replaceAll("$", "?")).all(...values);
  }
}
