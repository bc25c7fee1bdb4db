// What the store and the migrations must do on any database.
import assert from "node:assert/strict";
import { isOutage } from "../../src/storage/database.ts";
import { MIGRATIONS, migrate } from "../../src/storage/migrations.ts";
import { Store } from "../../src/storage/store.ts";

const record = (x) => ({ name: "$1 'Ada' 🐎", map: "town", surface: "ground", x, z: 2 });
const [IN_A, IN_B] = ["a", "b"].map((process) => ({ process, room: `town/${process}` }));
/** A time of the world, which needs every digit of a double. */
const NOW = 1_800_000_000_000.125;

/** Call it in a `describe`. `newDatabase` makes an empty one, and gives a way to connect to it as often as wanted. */
export function storeContract(newDatabase) {
  let databases;
  let stores;
  let store;
  beforeEach(async () => {
    const open = await newDatabase();
    databases = [open(), open(), open()];
    await Promise.all(databases.map((database) => migrate(database)));
    stores = databases.map((database) => new Store(database));
    [store] = stores;
    for (const id of ["a", "b"]) await store.addProcess(id, "build", NOW);
  });
  afterEach(() => Promise.all(databases.map((database) => database.close())));

  it("takes each step of a migration once, though several take it at the same time", async () => {
    const later = [...MIGRATIONS, ["CREATE TABLE notes (n INTEGER)"], ["INSERT INTO notes VALUES (7)"]];
    await Promise.all(databases.map((database) => migrate(database, later)));
    assert.deepEqual(JSON.stringify(await databases[0].query("SELECT n FROM notes")), '[{"n":7}]');
    await assert.rejects(migrate(databases[0]), /Upgrade it/);
  });

  it("leaves nothing of a step that fails", async () => {
    const step = ["CREATE TABLE notes (n INTEGER)"];
    await assert.rejects(
      migrate(databases[0], [...MIGRATIONS, [...step, "INSERT INTO nowhere VALUES (1)"]]),
      /nowhere/,
    );
    await migrate(databases[1], [...MIGRATIONS, step]);
    assert.deepEqual(await databases[0].query("SELECT n FROM notes"), []);
  });

  it("gives everyone the first value of a setting", async () => {
    const values = await Promise.all(stores.map((each, index) => each.setting("secret", `of ${index}`)));
    assert.equal(new Set(values).size, 1);
  });

  it("ends a lease for good once it has run out", async () => {
    assert.equal(await store.renewLease("a", NOW + 0.25, 3), true);
    await store.removeExpiredProcesses(NOW + 0.125);
    assert.equal(await store.renewLease("b", NOW + 5000, 0), false);
    assert.equal(JSON.stringify(await store.processes()), '[{"id":"a","players":3,"build":"build"}]');
  });

  it("lets no query that lands late shorten a lease or undo a revocation", async () => {
    for (const time of [NOW + 5000, NOW + 1000]) {
      assert.equal(await store.renewLease("a", time, 0), true);
      await store.revokeTokens("ada", time);
    }
    await store.removeExpiredProcesses(NOW + 2000);
    assert.equal(await store.renewLease("a", NOW + 6000, 0), true);
    assert.equal((await store.access("ada")).revokedAt, NOW + 5000);
  });

  it("gives a room to one claimant, and to another only when that one is dead or lets go", async () => {
    const claim = () => Promise.all(stores.map((each, index) => each.claimRoom("town/0,0", "aba"[index])));
    const [owner, ...others] = await claim();
    const heir = owner === "a" ? "b" : "a";
    await store.openRoom("town/0,0", owner, 5);
    await store.releaseRoom("town/0,0", heir, 5);
    assert.deepEqual([...others, await store.claimRoom("town/0,0", heir)], [owner, owner, owner]);
    await store.removeProcess(owner);
    assert.deepEqual([await store.rooms(), await store.claimRoom("town/0,0", heir)], [[], heir]);
    assert.equal(await store.openRoom("town/0,0", heir, 1), true);
    await store.releaseRoom("town/0,0", heir, 1);
    assert.deepEqual(await store.rooms(), []);
  });

  it("keeps a room that has started again, whatever lands late of its earlier start", async () => {
    await store.claimRoom("town/0,0", "a");
    for (const opening of [1, 2, 1]) await store.openRoom("town/0,0", "a", opening);
    await store.releaseRoom("town/0,0", "a", 1);
    assert.equal(await store.claimRoom("town/0,0", "b"), "a");
  });

  it("gives a character's next epoch to one taker, and refuses the saves of an epoch that is over", async () => {
    await store.addCharacter("ada", record(0));
    await store.addCharacter("ada", record(9));
    assert.deepEqual(await store.character("ada"), { epoch: 0, owner: undefined, record: record(0) });
    const take = (each, epoch, owner) => each.takeCharacter({ id: "ada", epoch, owner, record: record(1) });
    assert.deepEqual((await Promise.all(stores.map((each) => take(each, 0, IN_A)))).sort(), [false, false, true]);
    await take(store, 1, IN_B);
    const save = async (epoch, owner, x) =>
      (await store.saveCharacters([{ id: "ada", epoch, owner, record: record(x) }])).has("ada");
    assert.deepEqual([await save(2, IN_B, 2), await save(1, IN_A, 3)], [true, false]);
    assert.deepEqual(await store.character("ada"), { epoch: 2, owner: IN_B, record: record(2) });
    assert.deepEqual([await save(2, undefined, 4), await save(2, IN_B, 5)], [true, false]);
    assert.deepEqual(await store.character("ada"), { epoch: 3, owner: undefined, record: record(4) });
  });

  it("lets no save that lands late undo a later one, and takes the first save of the next owner", async () => {
    const saveOf = (epoch, owner, x) => ({ id: "ada", epoch, owner, record: record(x) });
    const held = [];
    const slow = new Store({
      query: (...query) => new Promise((resolve) => held.push(() => resolve(databases[0].query(...query)))),
    });
    const saves = [1, 2].map((x) => slow.saveCharacters([saveOf(0, IN_A, x)]));
    for (const index of [1, 0]) await Promise.all([held[index](), saves[index]]);
    assert.equal((await store.character("ada")).record.x, 2);
    await store.takeCharacter(saveOf(0, IN_B, 3));
    assert.equal((await store.saveCharacters([saveOf(1, IN_B, 4)])).size, 1);
  });

  it("saves a full batch, whose characters have no owner once their process is dead", async () => {
    const saves = Array.from({ length: 200 }, (_, x) => ({ id: `c${x}`, epoch: 0, owner: IN_A, record: record(x) }));
    assert.equal((await store.saveCharacters(saves)).size, 200);
    await store.removeProcess("a");
    const orphan = { epoch: 0, owner: undefined, isOrphaned: true, record: record(199) };
    assert.deepEqual(await store.character("c199"), orphan);
  });

  it("keeps the latest edit of each key, and gives those saved since a time in the order made", async () => {
    const edit = (key, open, time) => ({ map: "town", key, edit: { kind: "door", id: key, open }, time });
    await store.saveEdits([edit("gate", true, NOW + 0.002), edit("hatch", true, NOW)], NOW);
    await store.saveEdits([edit("gate", false, NOW + 0.001), edit("hatch", false, NOW + 0.003)], NOW + 10);
    const [gate, hatch] = [edit("gate", true, NOW + 0.002), edit("hatch", false, NOW + 0.003)];
    assert.deepEqual(await store.editsSavedSince(0), [gate, hatch]);
    assert.deepEqual(await store.editsSavedSince(NOW + 10), [hatch]);
  });

  it("does not take a query's own fault for an outage", async () => {
    const faulty = [
      "SELECT * FROM nowhere",
      "SELEC",
      "INSERT INTO migrations VALUES (1)",
      "UPDATE processes SET build = NULL",
    ];
    for (const sql of faulty) await assert.rejects(databases[0].query(sql), (error) => !isOutage(error));
  });

  it("tells the time", async () => {
    assert.ok(Math.abs((await databases[0].time()) - Date.now()) < 5000);
  });
}
