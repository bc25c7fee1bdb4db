import assert from "node:assert/strict";
import { migrate } from "../../src/storage/migrations.ts";
import { Sqlite } from "../../src/storage/sqlite.ts";
import { Store } from "../../src/storage/store.ts";

const [A, B] = ["a", "b"].map((process) => ({ process, room: `room of ${process}` }));
const save = (epoch, owner, x = 0) => ({ id: "me", epoch, owner, record: { x } });

describe("the store", () => {
  let store;
  beforeEach(async () => {
    const database = new Sqlite(":memory:");
    await migrate(database);
    store = new Store(database);
    await store.addProcess("a", "build", 100);
    await store.addProcess("b", "build", 200);
    await store.addCharacter("me", { x: 0 });
  });

  it("keeps the first value of a setting", async () => {
    assert.deepEqual([await store.setting("secret", "one"), await store.setting("secret", "two")], ["one", "one"]);
  });

  it("gives a room to one process, and to another only once that is dead", async () => {
    assert.deepEqual(await Promise.all([store.claimRoom("room", "a"), store.claimRoom("room", "b")]), ["a", "a"]);
    await store.removeExpiredProcesses(150);
    assert.deepEqual([await store.claimRoom("room", "b"), await store.renewLease("a", 300, 0)], ["b", false]);
    assert.equal(await store.openRoom("room", "a", 1), false);
    await store.releaseRoom("room", "a", 1);
    assert.equal((await store.rooms())[0].process, "b");
  });

  it("gives an epoch to one taker, and can tell which", async () => {
    assert.deepEqual(await Promise.all([A, B, A].map((owner) => store.takeCharacter(save(0, owner)))), [
      true,
      false,
      false,
    ]);
    assert.deepEqual(await Promise.all([A, B].map((owner) => store.hasTaken(save(0, owner)))), [true, false]);
  });

  it("refuses a save from an epoch that is over", async () => {
    await store.takeCharacter(save(0, A));
    await store.takeCharacter(save(1, B, 5));
    assert.deepEqual(await store.saveCharacters([save(1, A, 9)]), new Set());
    assert.deepEqual(await store.character("me"), { epoch: 2, owner: B, record: { x: 5 } });
  });

  it("ends the epoch of a character that is given up", async () => {
    await store.takeCharacter(save(0, A));
    await store.saveCharacters([save(1, undefined, 5)]);
    await store.saveCharacters([save(1, A, 9)]);
    assert.deepEqual(await store.character("me"), { epoch: 2, owner: undefined, record: { x: 5 } });
  });
});
