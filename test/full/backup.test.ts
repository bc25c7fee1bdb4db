import assert from "node:assert/strict";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { connectPostgres } from "../../src/storage/postgres.ts";
import { footfall } from "../support/cli.ts";
import { assertHasFormat1Data, FORMAT_1_GAME, FORMAT_1_SQL } from "../support/format-1.ts";
import { servers } from "../support/served.ts";
import { queryOnce, startPostgres, temporaryFolder } from "../support/services.ts";

describe("data in PostgreSQL", function () {
  this.timeout(60_000);
  const serve = servers();
  let postgres;
  let file;
  let DATABASE_URL;
  before(async () => {
    postgres = await startPostgres();
  });
  beforeEach(async () => {
    [file, DATABASE_URL] = [join(temporaryFolder(), "backup"), await postgres.newDatabase()];
    await queryOnce(DATABASE_URL, `${FORMAT_1_SQL} UPDATE processes SET lease_until = 0`);
  });
  after(() => postgres?.stop());

  it("of format 1 opens whole, but not while an older process is using it", async () => {
    const options = { ...FORMAT_1_GAME, databaseUrl: DATABASE_URL, leaseMs: 3000 };
    await queryOnce(DATABASE_URL, "UPDATE processes SET lease_until = 1e15");
    await assert.rejects(serve(options), /Processes of an older Footfall are using it/);
    assert.deepEqual(await queryOnce(DATABASE_URL, "SELECT * FROM migrations"), [{ version: 1 }]);
    await queryOnce(DATABASE_URL, "UPDATE processes SET lease_until = 0");
    await assertHasFormat1Data(await serve(options));
  });

  it("is backed up from under a running server, and restored to an empty database or a folder, but not over itself", async () => {
    const [databaseUrl, data] = [await postgres.newDatabase(), temporaryFolder()];
    await serve({ ...FORMAT_1_GAME, databaseUrl: DATABASE_URL });
    assert.equal(await footfall(["backup", file], { DATABASE_URL }), "0: Backed up 4 characters and 3 edits.");
    assert.match(await footfall(["restore", file], { DATABASE_URL }), /^1: .*There is Footfall data there already/);
    assert.match(await footfall(["restore", file], { DATABASE_URL: databaseUrl }), /^0: Restored 4/);
    assert.match(await footfall(["restore", file, "--data", data]), /^0: Restored 4/);
    await assertHasFormat1Data(await serve({ ...FORMAT_1_GAME, databaseUrl }));
    await assertHasFormat1Data(await serve({ ...FORMAT_1_GAME, data }));
    const nameIn = (url) => queryOnce(url, "SELECT value FROM settings WHERE name = 'game'");
    assert.notDeepEqual(await nameIn(databaseUrl), await nameIn(DATABASE_URL));
  });

  it("is backed up as of one instant, though it is written all the while", async () => {
    const writer = await connectPostgres(DATABASE_URL);
    await writer.query("INSERT INTO characters SELECT 'n' || n, 0, NULL, NULL, '{}' FROM generate_series(1, 20000) n");
    let answer;
    void footfall(["backup", file], { DATABASE_URL }).then((text) => (answer = text));
    // The first and the last that are copied.
    while (!answer) await writer.query("UPDATE characters SET epoch = epoch + 1 WHERE id IN ('n1', 'n9999')");
    await writer.close();
    using backup = new DatabaseSync(file);
    const [first, last] = backup.prepare("SELECT epoch FROM characters WHERE id IN ('n1', 'n9999')").all();
    assert.deepEqual([answer, first.epoch > 0, last], ["0: Backed up 20004 characters and 3 edits.", true, first]);
  });
});
