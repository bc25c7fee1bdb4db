import { DatabaseSync, type StatementSync } from "node:sqlite";
import { LRUCache } from "lru-cache";
import type { Database, Statement, Value } from "./database.ts";

/** Readers can work beside a server. An archive is whole in its one file from the moment of a commit. */
export type SqliteUse = "serve" | "read" | "archive";

/** SQLite on the calling thread. A server uses it through {@link SqliteThread}, so that no tick waits for a disk. */
export class Sqlite implements Database {
  private readonly db: DatabaseSync;
  /** Preparing a statement costs more than running most. Batches come in many sizes, hence the bound. */
  private readonly prepared = new LRUCache<string, StatementSync>({
    max: 64,
    // SQLite's way to number a parameter is ?1.
    memoMethod: (sql) => this.db.prepare(sql.replaceAll("$", "?")),
  });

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
    return this.prepared.memo(sql).all(...values);
  }
}
