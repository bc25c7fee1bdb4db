import assert from "node:assert/strict";
import { join } from "node:path";
import { SqliteThread } from "../../src/storage/sqlite-thread.ts";
import { temporaryFolder } from "../support/services.ts";
import { storeContract } from "../support/store-contract.ts";

describe("the store on SQLite", () =>
  storeContract(() => {
    const file = join(temporaryFolder(), "game.sqlite");
    return () => new SqliteThread(file);
  }));

describe("queries that reach SQLite together", () => {
  it("run in order, and one that fails takes no other with it", async () => {
    const database = new SqliteThread(join(temporaryFolder(), "game.sqlite"));
    const made = database.query("CREATE TABLE counts (n INTEGER PRIMARY KEY)");
    const added = [1, 2, 2, 3].map((n) => database.query("INSERT INTO counts VALUES ($1)", [n]));
    const read = database.query("SELECT n FROM counts");
    const [, ...results] = await Promise.allSettled([made, ...added, database.close()]);
    assert.deepEqual(
      results.map(({ status }) => status === "fulfilled"),
      [true, true, false, true, true],
    );
    assert.match(results[2].reason.message, /UNIQUE/);
    assert.deepEqual(
      (await read).map(({ n }) => n),
      [1, 2, 3],
    );
  });
});
