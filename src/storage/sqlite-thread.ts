import { extname } from "node:path";
import { Piscina } from "piscina";
import type { Database, Statement, Value } from "./database.ts";

/** `.ts` in a checkout, and `.js` once built. */
const WORKER = new URL(`sqlite-worker${extname(import.meta.filename)}`, import.meta.url).href;

/** Few enough that copying them between threads takes about a millisecond. */
const MAX_GROUP = 100;

interface Query {
  readonly statement: Statement;
  readonly rows: PromiseWithResolvers<unknown[]>;
}

/** SQLite on a thread of its own. Queries that come while it is busy go to it together, and share a commit. */
export class SqliteThread implements Database {
  private readonly thread: Piscina;
  private readonly waiting: Query[] = [];
  private draining: Promise<void> | undefined;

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
    const rows = Promise.withResolvers<unknown[]>();
    this.waiting.push({ statement: { sql, values }, rows });
    this.draining ??= this.drain();
    return rows.promise as Promise<Row[]>;
  }

  exclusively(statements: readonly Statement[]): Promise<void> {
    return this.thread.run(statements, { name: "exclusively" });
  }

  /** The database is on this machine, so its time is this process's. */
  async time(): Promise<number> {
    return performance.timeOrigin + performance.now();
  }

  async close(): Promise<void> {
    await this.draining;
    await this.thread.run(undefined, { name: "close" }).finally(() => this.thread.destroy());
  }

  private async drain(): Promise<void> {
    while (this.waiting.length > 0) {
      const group = this.waiting.splice(0, MAX_GROUP);
      const statements = group.map(({ statement }) => statement);
      const results: PromiseSettledResult<unknown[]>[] = await this.thread
        .run(statements, { name: "queryAll" })
        .catch((reason) => group.map(() => ({ status: "rejected", reason })));
      for (const [index, result] of results.entries()) {
        if (result.status === "fulfilled") group[index].rows.resolve(result.value);
        else group[index].rows.reject(result.reason);
      }
    }
    this.draining = undefined;
  }
}
