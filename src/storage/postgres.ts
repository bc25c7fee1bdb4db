import pg from "pg";
import type { Connection, Database, Statement, Value } from "./database.ts";

/** Shorter than a lease, so that a query that hangs is tried again in time. */
const TIMEOUT_MS = 3000;
/** Any number, as long as every process uses the same. */
const EXCLUSIVE_LOCK = 4_610_711;

/** A lost connection fails the query that needs it. The event that comes too would end the process if unheard. */
const ignore = (): void => {};

/** For long work, so its queries have no time limit. */
export async function connectPostgres(url: string): Promise<Connection> {
  const client = new pg.Client({ connectionString: url, connectionTimeoutMillis: TIMEOUT_MS }).on("error", ignore);
  await client.connect();
  await client.query("SET default_transaction_isolation = 'repeatable read'");
  return { query: async (sql, values = []) => (await client.query(sql, [...values])).rows, close: () => client.end() };
}

export class Postgres implements Database {
  private readonly pool: pg.Pool;

  constructor(url: string) {
    this.pool = new pg.Pool({ connectionString: url, connectionTimeoutMillis: TIMEOUT_MS, query_timeout: TIMEOUT_MS });
    this.pool.on("error", ignore);
  }

  async query<Row>(sql: string, values: readonly Value[] = []): Promise<Row[]> {
    return (await this.pool.query(sql, [...values])).rows;
  }

  async exclusively(statements: readonly Statement[]): Promise<void> {
    const client = await this.pool.connect();
    client.on("error", ignore);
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
