import pg from "pg";
import type { Database, Statement, Value } from "./database.ts";

/** Shorter than a lease, so that a query that hangs is tried again in time. */
const TIMEOUT_MS = 3000;
/** Any number, as long as every process uses the same. */
const EXCLUSIVE_LOCK = 4_610_711;

export class Postgres implements Database {
  private readonly pool: pg.Pool;

  constructor(url: string, onError: (error: unknown) => void) {
    this.pool = new pg.Pool({ connectionString: url, connectionTimeoutMillis: TIMEOUT_MS, query_timeout: TIMEOUT_MS });
    this.pool.on("error", onError);
  }

  async query<Row>(sql: string, values: readonly Value[] = []): Promise<Row[]> {
    return (await this.pool.query(sql, [...values])).rows;
  }

  async exclusively(statements: readonly Statement[]): Promise<void> {
    const client = await this.pool.connect();
    // A lost connection fails the query that is using it. The event that comes too would end the process if unheard.
    client.on("error", () => {});
    try {
      await client.query(`BEGIN; SELECT pg_advisory_xact_lock(${EXCLUSIVE_LOCK})`);
      for (const { sql, values = [] } of statements) await client.query(sql, [...values]);
      await client.query("COMMIT");
    } finally {
      // Closing the connection rolls back whatever was not committed.
      client.release(true);
    }
  }

  async time(): Promise<number> {
    const [{ ms }] = await this.query<{ ms: number }>(
      "SELECT (extract(epoch FROM clock_timestamp()) * 1000)::float8 AS ms",
    );
    return ms;
  }

  close(): Promise<void> {
    return this.pool.end();
  }
}
