import assert from "node:assert/strict";
import { migrate } from "../../src/storage/migrations.ts";
import { Sqlite } from "../../src/storage/sqlite.ts";

const FIRST = ["CREATE TABLE notes (text TEXT)", "INSERT INTO notes VALUES ('kept')"];
const SECOND = ["ALTER TABLE notes ADD COLUMN stars INTEGER DEFAULT 3"];
const notesIn = async (database) => (await database.query("SELECT * FROM notes")).map((row) => ({ ...row }));

describe("migrations", () => {
  it("take only the steps that are missing, and keep the data", async () => {
    const database = new Sqlite(":memory:");
    for (const steps of [[FIRST], [FIRST, SECOND], [FIRST, SECOND]]) await migrate(database, steps);
    assert.deepEqual(await notesIn(database), [{ text: "kept", stars: 3 }]);
  });

  it("take each step once when several processes start together", async () => {
    const database = new Sqlite(":memory:");
    await Promise.all([1, 2, 3].map(() => migrate(database, [FIRST, SECOND])));
    assert.deepEqual(await notesIn(database), [{ text: "kept", stars: 3 }]);
  });

  it("leave nothing of a step that fails", async () => {
    const database = new Sqlite(":memory:");
    await assert.rejects(migrate(database, [FIRST, [...SECOND, "DROP TABLE missing"]]), /no such table/);
    assert.deepEqual(await notesIn(database), [{ text: "kept" }]);
    await migrate(database, [FIRST, SECOND]);
    assert.deepEqual(await notesIn(database), [{ text: "kept", stars: 3 }]);
  });

  it("refuse data of a later format", async () => {
    const database = new Sqlite(":memory:");
    await migrate(database, [FIRST, SECOND]);
    await assert.rejects(migrate(database, [FIRST]), /has format 2, and this Footfall reads up to 1/);
  });
});
