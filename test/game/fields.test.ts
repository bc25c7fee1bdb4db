import assert from "node:assert/strict";
import { simulate } from "../../sim/cluster/simulation.ts";
import { FieldRules } from "../../src/rooms/game/fields.ts";
import { worldOf } from "../support/arena.ts";
import { endOf, NORTH_EAST, roomsOwning } from "../support/borderland.ts";
import { actorOf, errorsOf, play } from "../support/games.ts";
import { at, level } from "../support/route-worlds.ts";

const fields = { synced: { title: "novice" }, private: { secret: "none", bag: [] } };
const storedOf = async (sim, id) =>
  JSON.parse((await sim.database.query("SELECT record FROM characters WHERE id = $1", [id]))[0].record).fields;

/** Stops every process, and starts one with other fields. */
async function deploy(sim, rules, next) {
  await sim.until(Promise.all(sim.processes.filter(({ isDead }) => !isDead).map((process) => process.stop())));
  rules.fields = next;
  await sim.until(sim.startProcess());
}

describe("a game's fields", () => {
  it("reach everyone in sight if synced, and no client if private", async () => {
    const sim = await play({ fields });
    const [me, other] = [await sim.join("me", { at: at(-3, -60) }), await sim.join("other", { at: at(3, -60) })];
    const changed = [];
    await sim.run(500);
    other.on("fields", ({ id, fields }) => changed.push([id, fields]));
    await sim.until(sim.game.update("me", { title: "knight", secret: "swordfish" }));
    assert.equal(await endOf(sim, me.moveTo(at(12, -60))), "arrived");
    assert.deepEqual([me.self.fields, changed], [{ title: "knight" }, [["me", { title: "knight" }]]]);
    for (const link of [me, other].map(sim.linkOf)) {
      const wire = JSON.stringify([link.received, [...link.links].map(({ state }) => state)]);
      assert.match(wire, /knight/);
      assert.doesNotMatch(wire, /swordfish|secret/);
    }
  });

  it("cross to another process, still frozen, and are there after logging in again", async () => {
    const sim = await play({ fields });
    const me = await sim.join("me", { at: at(-3, -60) });
    const expected = { title: "novice", secret: "none", bag: [{ item: "rope" }] };
    await sim.until(sim.game.update("me", { bag: expected.bag }));
    await sim.until(me.moveTo(at(12, -60)));
    assert.deepEqual([roomsOwning(sim, "me"), actorOf(sim, "me").fields], [[NORTH_EAST], expected]);
    assert.throws(() => actorOf(sim, "me").fields.bag.push("theft"), TypeError);
    await sim.until(me.leave());
    await sim.join("me");
    assert.deepEqual(actorOf(sim, "me").fields, expected);
  });

  it("are stored within 5 s of a change", async () => {
    const sim = await play({ fields });
    await sim.join("me");
    await sim.run(6000);
    await sim.until(sim.game.update("me", { secret: "kept" }));
    await sim.run(5000);
    assert.equal((await storedOf(sim, "me")).values.secret, "kept");
  });

  it("keep the healing and the harm that happen during a search and the walk after it", async () => {
    const world = worldOf([level(["..........", "#########.", ".........."])]);
    const sim = await simulate(world, { rules: { fields: { synced: { health: 50 } } } });
    const search = Promise.withResolvers();
    const { game } = sim.processes[0].node;
    game.inlineBudget = 0;
    game.workersFor = () => ({ search: (query) => search.promise.then(() => world.navigator.route(query)) });
    const me = await sim.join("me", { at: at(0, 0) });
    const walk = me.moveTo(at(0, 2));
    await sim.run(300);
    await sim.until(sim.game.update("me", { health: 80 }));
    assert.equal(sim.truePose("me").x, 0.5);
    search.resolve();
    await sim.run(3000);
    assert.equal(me.self.fields.health, 80);
    await sim.until(sim.game.update("me", { health: 75 }));
    assert.deepEqual([await endOf(sim, walk), me.self.fields.health], ["arrived", 75]);
  });

  it("are migrated once, get new fields' first values, and keep those no longer named", async () => {
    const rules = { fields: { private: { gold: 3, old: true } } };
    const sim = await play(rules);
    await sim.until((await sim.join("me")).leave());
    const migrations = [({ gold, ...rest }) => ({ ...rest, copper: gold * 100 })];
    await deploy(sim, rules, { synced: { title: "novice" }, private: { copper: 0 }, migrations });
    const expected = { title: "novice", copper: 300, old: true };
    assert.deepEqual((await sim.until(sim.game.read("me"))).fields, expected);
    for (let visit = 0; visit < 2; visit++) await sim.until((await sim.join("me")).leave());
    await sim.run(500);
    assert.deepEqual(await storedOf(sim, "me"), { version: 1, values: expected });
  });

  it("are whole for a migration, though the character was never saved", async () => {
    const rules = { fields: { private: { gold: 3 } } };
    const sim = await play(rules);
    await sim.join("me");
    for (const process of sim.processes) process.kill();
    assert.deepEqual(await storedOf(sim, "me"), { version: 0, values: { gold: 3 } });
  });

  it("from a newer game are left as they are, and their character is not let in", async () => {
    const rules = { fields: { private: { gold: 3 }, migrations: [(stored) => stored] } };
    const sim = await play(rules);
    await sim.until((await sim.join("me")).leave());
    await deploy(sim, rules, { private: { gold: 0 } });
    const errors = errorsOf(sim);
    await assert.rejects(sim.join("me"));
    assert.match(errors[0], /at version 1, and this game has only 0 migrations/);
    assert.deepEqual(await storedOf(sim, "me"), { version: 1, values: { gold: 3 } });
  });

  it("refuse what is unknown, too large or not JSON, and change nothing", async () => {
    const sim = await play({ fields });
    const me = await sim.join("me");
    const loop = [];
    loop.push(loop);
    for (const [changes, message] of [
      [{ titel: "x" }, /no field named "titel"/],
      [{ bag: [Number.NaN] }, /fields.bag.0 is NaN/],
      [{ secret: undefined }, /fields.secret is undefined/],
      [{ bag: new Map() }, /JSON cannot hold/],
      [{ bag: loop }, /nested more than 32 deep/],
      [{ title: "x".repeat(3000) }, /synced fields may have 2048/],
      [{ secret: "x".repeat(300_000) }, /all fields 262144/],
    ]) {
      await assert.rejects(sim.until(sim.game.update("me", { title: "changed", ...changes })), message);
      assert.throws(() => actorOf(sim, "me").update({ title: "changed", ...changes }), message);
    }
    await sim.run(300);
    assert.deepEqual(me.self.fields, fields.synced);
  });

  it("are checked when the game starts", () => {
    assert.throws(() => new FieldRules({ synced: { a: 1 }, private: { a: 1 } }), /both synced and private/);
    assert.throws(() => new FieldRules({ synced: { born: new Date() } }), /fields.born/);
    assert.throws(() => new FieldRules({ synced: { story: "x".repeat(3000) } }), /may have 2048/);
  });
});
