import { workerData } from "piscina";
import type { Statement } from "./database.ts";
import { Sqlite } from "./sqlite.ts";

const database = new Sqlite(workerData);

export const query = ({ sql, values }: Statement): Promise<unknown[]> => database.query(sql, values);
export const exclusively = (statements: Statement[]): Promise<void> => database.exclusively(statements);
export const close = (): Promise<void> => database.close();
