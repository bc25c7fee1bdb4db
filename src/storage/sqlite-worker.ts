import { workerData } from "piscina";
import type { Statement } from "./database.ts";
import { Sqlite } from "./sqlite.ts";

const database = new Sqlite(workerData);

export const queryAll = (statements: Statement[]): Promise<unknown> => database.queryAll(statements);
export const exclusively = (statements: Statement[]): Promise<void> => database.exclusively(statements);
export const close = (): Promise<void> => database.close();
