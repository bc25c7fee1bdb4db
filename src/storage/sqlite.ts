import { DatabaseSync, type StatementSync } from "node:sqlite";
import { LRUCache } from "lru-cache";
import type { Database, Statement, Value } from "./database.ts";

/** Readers can work beside a server. An archive is whole in its one file from the moment of a commit. */
export type SqliteUse = "serve" | "read" | "archive";

/** SQLite on the calling thread. A server uses it through {@link SqliteThread}, so that no tick waits for a disk. */
export class Sqlite implements Database {
  private readonly db: DatabaseSync;
  /** Bounded by the length of the SQL, since a batch of saves has its own for each number of rows. */
  private readonly prepared = new LRUCache<string, StatementSync>({
    maxSize: 100_000,
    sizeCalculation: (_, sql) => sql.length,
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

  /** Gives what each query would by itself, but waits for the disk only once if none of them fails. */
  async queryAll(statements: readonly Statement[]): Promise<PromiseSettledResult<unknown[]>[]> {
    const writes = statements.filter(({ sql }) => !sql.startsWith("SELECT")).length;
    const together = writes > 1 ? await this.transact(statements).catch(() => undefined) : undefined;
    return Promise.allSettled(together ?? statements.map(({ sql, values }) => this.query(sql, values)));
  }

  async exclusively(statements: readonly Statement[]): Promise<void> {
    await this.transact(statements);
  }

  async time(): Promise<number> {
    return performance.timeOrigin + performance.now();
  }

  async close(): Promise<void> {
    this.db.close();
  }

  private async transact(statements: readonly Statement[]): Promise<unknown[][]> {
    this.db.exec("BEGIN IMMEDIATE");
    try {
      const results = statements.map((statement) => this.run(statement));
      this.db.exec("COMMIT");
      return results;
    } finally {
      if (this.db.isTransaction) this.db.exec("ROLLBACK");
    }
  }

  private run({ sql, values = [] }: Statement): unknown[] {
    return this.prepared.memo(sql).all(...values);
  }
}
