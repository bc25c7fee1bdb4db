import { extname } from "node:path";
import { Piscina } from "piscina";
import type { Database, Statement, Value } from "./database.ts";

/** `.ts` in a checkout, and `.js` once built. */
const WORKER = new URL(`sqlite-worker${extname(import.meta.filename)}`, import.meta.url).href;

/** SQLite on a thread of its own. */
export class SqliteThread implements Database {
  private readonly thread: Piscina;

  constructor(file: string) {
    this.thread = new Piscina({
      filename: WORKER,
      workerData: file,
      minThreads: 1,
      maxThreads: 1,
      idleTimeout: Infinity,
    });
  }

  query<Row>(sql: string, values?: readonly Value[]): Promise<Row[]> {
    return this.thread.run({ sql, values }, { name: "query" });
  }

  exclusively(statements: readonly Statement[]): Promise<void> {
    return this.thread.run(statements, { name: "exclusively" });
  }

  /** The database is on this machine, so its time is this process's. */
  async time(): Promise<number> {
    return performance.timeOrigin + performance.now();
  }

  async close(): Promise<void> {
    await this.thread.run(undefined, { name: "close" }).finally(() => this.thread.destroy());
  }
}
