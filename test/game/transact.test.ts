import assert from "node:assert/strict";
import { Refusal } from "footfall";
import { seededRandom } from "../../src/world/random.ts";
import { NORTH_EAST, NORTH_WEST, processOf, runUntil } from "../support/borderland.ts";
import { actorOf, play } from "../support/games.ts";
import { at, below } from "../support/route-worlds.ts";

const rules = { fields: { synced: { gold: 100 }, private: { note: "" } } };

const pay = (game, from, to, amount) =>
  game.transact([from, to], ([payer, payee]) => {
    if (payer.gold < amount) throw new Refusal("poor");
    payer.gold -= amount;
    payee.gold += amount;
  });

const goldOf = (sim, ...ids) => sim.until(Promise.all(ids.map(async (id) => (await sim.game.read(id)).fields.gold)));

async function storedGold(sim) {
  const rows = await sim.database.query("SELECT record FROM characters ORDER BY id");
  return rows.map(({ record }) => JSON.parse(record).fields.values.gold);
}

/** Two players, in rooms of different processes. */
async function market(options = {}) {
  const sim = await play(rules, options);
  const [ada, bo] = [await sim.join("ada", { at: at(-3, -60) }), await sim.join("bo", { at: at(3, -60) })];
  assert.notEqual(processOf(sim, NORTH_WEST), processOf(sim, NORTH_EAST));
  return { sim, ada, bo };
}

describe("a transaction", () => {
  it("is stored for both by the time that it resolves, and reaches the clients", async () => {
    const { sim, ada, bo } = await market();
    await sim.until(pay(sim.game, "ada", "bo", 30));
    assert.deepEqual(await storedGold(sim), [70, 130]);
    await sim.run(6000);
    assert.deepEqual([ada.self.fields.gold, bo.self.fields.gold, await storedGold(sim)], [70, 130, [70, 130]]);
  });

  it("changes characters who are not in the game", async () => {
    const { sim, ada, bo } = await market();
    await sim.until(bo.leave());
    await sim.until(pay(sim.game, "ada", "bo", 30));
    await sim.until(ada.leave());
    await sim.until(pay(sim.game, "ada", "bo", 5));
    assert.equal((await sim.join("bo")).self.fields.gold, 135);
  });

  it("changes nothing if it is refused or wrong", async () => {
    const { sim } = await market();
    const give = ([ada, bo]) => {
      ada.gold = 0;
      bo.gold = Number.NaN;
    };
    for (const [ids, change, message] of [
      [["ada", "bo"], give, /fields.gold is NaN/],
      [["ada", "bo"], async ([ada]) => (ada.gold = 0), /cannot be async/],
      [["ada", "ada"], give, /different characters/],
      [["ada", "nobody"], give, /no character with the id "nobody"/],
    ]) {
      await assert.rejects(sim.until(sim.game.transact(ids, change)), message);
    }
    await assert.rejects(sim.until(pay(sim.game, "ada", "bo", 101)), Refusal);
    assert.deepEqual(await goldOf(sim, "ada", "bo"), [100, 100]);
  });

  it("lets the same gold be spent once, of several tries from two processes at once", async () => {
    const { sim } = await market();
    Object.assign(sim.faults, { storeDelayMs: 5, busDelayMs: 5 });
    const tries = [0, 1, 0, 1].map((index) => pay(sim.processes[index].game, "ada", "bo", 60));
    const ends = (await sim.until(Promise.allSettled(tries))).map(({ reason }) => reason?.message ?? "paid");
    assert.deepEqual(
      [ends.sort(), await goldOf(sim, "ada", "bo")],
      [
        ["paid", "poor", "poor", "poor"],
        [40, 160],
      ],
    );
  });

  it("gets through in both directions at once", async () => {
    const { sim } = await market();
    Object.assign(sim.faults, { storeDelayMs: 5, busDelayMs: 5 });
    const [one, other] = sim.processes.map(({ game }) => game);
    await sim.until(Promise.all([1, 2, 3, 4].flatMap(() => [pay(one, "ada", "bo", 10), pay(other, "bo", "ada", 1)])));
    assert.deepEqual(await goldOf(sim, "ada", "bo"), [64, 136]);
  });

  it("gets through for a field that has come to minus zero", async () => {
    const { sim } = await market();
    for (const id of ["ada", "bo"]) actorOf(sim, id).update({ gold: -0 });
    await sim.until(sim.game.transact(["ada", "bo"], ([ada]) => void ada.gold++));
    assert.deepEqual(await goldOf(sim, "ada", "bo"), [1, 0]);
  });

  it("holds only the fields that it changes, and the server's update waits for it", async () => {
    const { sim } = await market();
    sim.faults.storeDelayMs = 100;
    const paid = pay(sim.game, "ada", "bo", 30);
    await runUntil(sim, () => sim.ownersOf("ada")[0].room.roster.isPinned("ada"));
    assert.throws(() => actorOf(sim, "ada").update({ gold: 1 }), { name: "Refusal", message: "busy" });
    actorOf(sim, "ada").update({ note: "kept" });
    await sim.until(Promise.all([paid, sim.game.update("ada", { gold: 7 })]));
    assert.deepEqual([actorOf(sim, "ada").fields, await goldOf(sim, "bo")], [{ gold: 7, note: "kept" }, [130]]);
  });

  it("is all or nothing, whichever process is killed at whichever step", async () => {
    const ends = new Set();
    for (const victim of [0, 1]) {
      for (let steps = 0, isOver = false; !isOver; steps++) {
        const { sim } = await market({ tickMs: 500 });
        Object.assign(sim.faults, { storeDelayMs: 1, busDelayMs: 1 });
        void pay(sim.processes[0].game, "ada", "bo", 30).then(
          () => (isOver = true),
          () => {},
        );
        let left = steps;
        await sim.clock.run(1000, () => left-- === 0);
        const wasOver = isOver;
        sim.processes[victim].kill();
        await sim.run(8000);
        const gold = await goldOf(sim, "ada", "bo");
        assert.deepEqual(await storedGold(sim), gold);
        assert.ok(gold.join() === "70,130" || (gold.join() === "100,100" && !isOver), `${gold} after ${steps} steps`);
        ends.add(`${victim} ${gold}`);
        isOver = wasOver;
      }
    }
    assert.equal(ends.size, 4);
  });

  for (const seed of [1, 2, 3]) {
    it(`never makes or loses gold among crossings, logouts, kills and a failing store (seed ${seed})`, async () => {
      const random = seededRandom(seed);
      const pick = (list) => list[below(random, list.length)];
      const sim = await play(rules, { seed, keepsLogs: false });
      const living = () => sim.processes.filter(({ isDead }) => !isDead);
      const ids = ["a", "b", "c", "d"];
      const players = new Map();
      for (const id of ids) players.set(id, await sim.join(id, { at: at(-3, -60) }));
      Object.assign(sim.faults, { storeDelayMs: 15, busDelayMs: 15, storeFailure: 0.03, busLoss: 0.005 });
      let paid = 0;
      const total = (amounts) => amounts.reduce((sum, gold) => sum + gold);

      for (let step = 1; step <= 400; step++) {
        const [id, other] = [pick(ids), pick(ids)];
        const chance = random();
        if (step % 150 === 0) {
          pick(living()).kill();
          await sim.until(sim.replaceProcess());
        } else if (!players.get(id).isInGame) {
          players
            .set(id, sim.connect(id))
            .get(id)
            .ready.catch(() => {});
        } else if (chance < 0.03) {
          void players.get(id).leave();
        } else if (chance < 0.2) {
          pick(living())
            .game.teleport(id, at(pick([-6, 3, 6]), pick([-60, 10])))
            .catch(() => {});
        } else if (chance < 0.3) {
          pick(living())
            .game.moveTo(id, at(pick([-12, 12]), -60), { sprint: true })
            .catch(() => {});
        } else if (id !== other) {
          pay(pick(living()).game, id, other, 1 + below(random, 20)).then(
            () => paid++,
            () => {},
          );
        }
        await sim.run(random() * 250);
        assert.equal(total(await storedGold(sim)), 400, `in the store at step ${step}`);
      }

      Object.assign(sim.faults, { storeFailure: 0, busLoss: 0 });
      await sim.run(15_000);
      assert.deepEqual(await goldOf(sim, ...ids), await storedGold(sim));
      assert.equal(total(await storedGold(sim)), 400);
      assert.ok(paid > 40 && sim.counts.handovers > 10, `${paid} payments and ${sim.counts.handovers} handovers`);
    });
  }
});
