export type Value = string | number | null;

export interface Statement {
  /** Written once for SQLite and PostgreSQL, with `$1`, `$2` and so on for the values. */
  readonly sql: string;
  readonly values?: readonly Value[];
}

export interface Database {
  query<Row>(sql: string, values?: readonly Value[]): Promise<Row[]>;
  /** Runs all of the statements or none. Transactions do not overlap, across processes either. */
  exclusively(statements: readonly Statement[]): Promise<void>;
  /** The database's own time in milliseconds since 1970: the one clock that all processes can see. */
  time(): Promise<number>;
  close(): Promise<void>;
}

/** A single connection, on which `BEGIN` holds one view of the data. Closing it undoes what was not committed. */
export type Connection = Pick<Database, "query" | "close">;

/** The classes of PostgreSQL's codes for bad data, a broken constraint, a deadlock, bad SQL, and a limit exceeded. */
const POSTGRES_QUERY_FAULT = /^(21|22|23|40|42|54)\w{3}$/;
/** SQLite's codes do not survive the way back from its thread. */
const SQLITE_QUERY_FAULT = /constraint failed|syntax error|no such|too big|too many|cannot be bound/;

/** Tells a database that is away, full or broken from a query that is at fault. */
export const isOutage = ({ code = "", message }: Error & { code?: string }): boolean =>
  !POSTGRES_QUERY_FAULT.test(code) && !SQLITE_QUERY_FAULT.test(message);
