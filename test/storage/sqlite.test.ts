import { join } from "node:path";
import { SqliteThread } from "../../src/storage/sqlite-thread.ts";
import { temporaryFolder } from "../support/services.ts";
import { storeContract } from "../support/store-contract.ts";

describe("the store on SQLite", () =>
  storeContract(() => {
    const file = join(temporaryFolder(), "game.sqlite");
    return () => new SqliteThread(file);
  }));
