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
