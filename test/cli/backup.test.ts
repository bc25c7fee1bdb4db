import assert from "node:assert/strict";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { LASTING_TABLES } from "../../src/storage/backup.ts";
import { migrate } from "../../src/storage/migrations.ts";
import { Sqlite } from "../../src/storage/sqlite.ts";
import { footfall } from "../support/cli.ts";
import { assertHasFormat1Data, FORMAT_1_GAME, format1Folder } from "../support/format-1.ts";
import { servers } from "../support/served.ts";
import { temporaryFolder } from "../support/services.ts";

const newPath = () => join(temporaryFolder(), "new");

describe("footfall backup and restore", () => {
  const serve = servers();

  it("carry all of a running server's data to a new folder, in one file that only its owner can read", async () => {
    const [data, file, restored] = [format1Folder(), newPath(), newPath()];
    await serve({ ...FORMAT_1_GAME, data });
    assert.equal(await footfall(["backup", file, "--data", data]), "0: Backed up 4 characters and 3 edits.");
    assert.deepEqual([readdirSync(dirname(file)), statSync(file).mode & 0o777], [["new"], 0o600]);
    assert.match(await footfall(["restore", file, "--data", data]), /^1: .*Another Footfall server is using/);
    assert.equal(await footfall(["restore", file, "--data", restored]), "0: Restored 4 characters and 3 edits.");
    await assertHasFormat1Data(await serve({ ...FORMAT_1_GAME, data: restored }));
  });

  it("overwrite neither a file nor a game's data, and change no format", async () => {
    const [data, file] = [format1Folder(), newPath()];
    const bytes = () => [readFileSync(join(data, "footfall.sqlite")), readFileSync(file)];
    const original = readFileSync(join(data, "footfall.sqlite"));
    await footfall(["backup", file, "--data", data]);
    const backup = readFileSync(file);
    assert.match(await footfall(["backup", file, "--data", data]), /^1: .*exists already/);
    assert.match(await footfall(["restore", file, "--data", data]), /^1: .*There is Footfall data there already/);
    assert.deepEqual(bytes(), [original, backup]);
  });

  it("leave nothing of a backup that fails, or of a damaged one that is restored", async () => {
    const [empty, file, damaged, data] = [temporaryFolder(), newPath(), newPath(), newPath()];
    writeFileSync(join(empty, "footfall.sqlite"), "");
    assert.match(await footfall(["backup", file, "--data", empty]), /^1: .*There is no Footfall data/);
    assert.match(await footfall(["backup", file, "--data", format1Folder()]), /^0: /);
    // The first pages are whole, so the damage shows only part of the way through.
    writeFileSync(damaged, readFileSync(file).fill(255, 6 * 4096));
    assert.match(await footfall(["restore", damaged, "--data", data]), /^1: .*malformed/);
    assert.match(await footfall(["restore", file, "--data", data]), /^0: /);
  });

  it("say what is missing, or in doubt", async () => {
    const answers = await Promise.all([
      footfall(["backup", newPath()]),
      footfall(["restore", newPath(), "--data", newPath()], { DATABASE_URL: "postgres://127.0.0.1/unused" }),
      footfall(["backup", newPath(), "--data", newPath()]),
      footfall(["restore", import.meta.filename, "--data", newPath()]),
    ]);
    for (const [index, cause] of [/either --data or/, /not both/, /no file/, /no Footfall data/].entries())
      assert.match(answers[index], cause);
  });

  it("know of every table", async () => {
    const database = new Sqlite(":memory:");
    await migrate(database);
    const tables = await database.query("SELECT name FROM sqlite_schema WHERE type = 'table'");
    assert.deepEqual(
      tables.map(({ name }) => name).sort(),
      [...Object.keys(LASTING_TABLES), "processes", "rooms"].sort(),
    );
  });
});
