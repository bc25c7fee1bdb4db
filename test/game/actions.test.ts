import assert from "node:assert/strict";
import { Refusal } from "footfall";
import { z } from "zod";
import { distance } from "../../src/world/geometry.ts";
import { twoFloors } from "../support/arena.ts";
import { assertAt, CRYPT, endOf, NORTH_EAST, NORTH_WEST, processOf } from "../support/borderland.ts";
import { actorOf, errorsOf, play, resultOf } from "../support/games.ts";
import { at, rect } from "../support/route-worlds.ts";
import { sparring } from "../support/sparring.ts";

const { attack, faint } = sparring.actions;
const rules = {
  fields: { ...sparring.fields, private: { mana: 1 } },
  actions: {
    attack,
    faint,
    lunge: { ...attack, chases: true },
    double: {
      input: z.object({ count: z.int().max(9).default(1) }),
      cooldownMs: 60_000,
      run: ({ input }) => input.count * 2,
    },
    probe: {
      range: 10,
      begin(actor) {
        if (actor.fields.mana === 0) throw new Refusal("no-mana");
        actor.update({ mana: 0 });
      },
      run: ({ actor, target }) => ({ by: actor.id, mana: actor.fields.mana, x: actor.pose().x, on: target.id }),
    },
    descend: {
      async run({ target, server }) {
        await target.teleport("tomb");
        await server.update(target.id, { mana: 9 });
        await linger();
        return "there";
      },
    },
  },
};
let linger;

async function duel(own = at(-1, -60), other = at(0, -60), options = {}) {
  const sim = await play(rules, options);
  const [me, target] = [await sim.join("me", { at: own }), await sim.join("target", { at: other })];
  await sim.run(500);
  const act = (action, use = { target: "target" }) => resultOf(sim, me.act(action, use));
  return { sim, me, target, act };
}

describe("an action", () => {
  it("gets its input as the schema gives it, and a bad one costs no cooldown", async () => {
    const { sim, me, act } = await duel();
    for (const input of [undefined, { count: 10 }, { count: "1" }, { padding: "x".repeat(2000) }])
      assert.equal(await act("double", { input }), "invalid-input");
    assert.deepEqual(await sim.until(me.act("double", { input: {} })), { done: true, result: 2 });
  });

  it("is unknown unless the game names it", async () => {
    const { me, act } = await duel();
    for (const name of ["dance", "constructor", "__proto__"]) assert.equal(await act(name), "unknown-action");
    assert.deepEqual(me.actions, Object.keys(rules.actions));
  });

  it("keeps its own cooldown through a crossing and a new login", async () => {
    const { sim, me, act } = await duel();
    assert.deepEqual([await act("double", { input: {} }), await act("attack")], ["done", "done"]);
    await sim.until(me.moveTo(at(12, -60)));
    assert.equal(await act("double", { input: {} }), "too-soon");
    await sim.until(me.leave());
    assert.equal(await resultOf(sim, (await sim.join("me")).act("double", { input: {} })), "too-soon");
  });

  it("charges in the actor's process, runs in the target's, and passes a refusal on", async () => {
    const { sim, me, act } = await duel();
    assert.notEqual(processOf(sim, NORTH_WEST), processOf(sim, NORTH_EAST));
    const { result } = await sim.until(me.act("probe", { target: "target" }));
    assert.deepEqual([result, await act("probe")], [{ by: "me", mana: 0, x: -0.5, on: "target" }, "no-mana"]);
  });

  it("does not run if its `begin` is async, since that could refuse too late", async () => {
    const sim = await play({ actions: { cast: { begin: async () => {}, run: () => assert.fail("It ran.") } } });
    const errors = errorsOf(sim);
    assert.equal(await resultOf(sim, (await sim.join("me")).act("cast")), "error");
    assert.deepEqual(errors, ['The action "cast" has an async begin. Await in run.']);
  });

  it("hits or misses at the very edge of range, between ticks, across two processes", async () => {
    // From 1 m apart, a walker passes 2 m at 583 ms.
    for (const walker of ["me", "target"]) {
      for (const [ms, expected] of [
        [581, "done"],
        [586, "out-of-reach"],
      ]) {
        const stage = await duel();
        void stage[walker].moveTo(at(walker === "me" ? -20 : 20, -60));
        await stage.sim.run(ms);
        assert.equal(await stage.act("attack"), expected);
      }
    }
  });

  it("does not pass a wall along the border", async () => {
    const { sim, act } = await duel({ x: -1.4, z: -60, surface: 0 }, { x: 0.4, z: -60, surface: 0 });
    assert.equal(await act("attack"), "done");
    sim.processes[0].worlds[0].setBlocked(rect(-1, -65, 1, 10), true);
    await sim.run(600);
    assert.equal(await act("attack"), "out-of-reach");
  });

  it("is answered `busy` if the target's process is dead", async () => {
    const { sim, act } = await duel();
    processOf(sim, NORTH_EAST).kill();
    assert.equal(await act("attack"), "busy");
  });

  it("is answered though its actor has long since changed rooms", async () => {
    const { sim, me } = await duel();
    linger = () => new Promise((resolve) => sim.clock.at(sim.clock.now() + 10_000, resolve));
    assert.deepEqual(await sim.until(me.act("descend"), 15_000), { done: true, result: "there" });
    assert.deepEqual([me.room.key, actorOf(sim, "me").fields.mana], [CRYPT, 9]);
  });

  it("is shown to those in sight, with its target, for its duration", async () => {
    const { sim, target, act } = await duel();
    await act("attack");
    await sim.run(250);
    const [seen] = target.others();
    assert.deepEqual([seen.action().name, seen.action().target], ["attack", "target"]);
    await sim.run(300);
    assert.equal(seen.action(), undefined);
  });
});

describe("an action that chases", () => {
  it("runs a walker down across a border, and lands once", async () => {
    const { sim, target, act } = await duel(at(-12, -60), at(-2, -60));
    void target.moveTo(at(70, -60));
    assert.equal(await act("lunge"), "done");
    await sim.run(1000);
    assert.deepEqual(
      [actorOf(sim, "me").isBusy, sim.truePose("me").x > 8, target.self.fields.health],
      [false, true, 90],
    );
  });

  it("takes the stairs to someone straight overhead", async () => {
    const { sim, act } = await duel(at(2, 2), at(2, 2, 1), { world: twoFloors() });
    assert.deepEqual([await act("lunge"), sim.truePose("me").floor], ["done", 1]);
  });

  it("waits out a cooldown that outlasts the chase", async () => {
    const { sim, target, act } = await duel(at(-12, -60), at(-10, -60));
    assert.equal(await act("lunge"), "done");
    await sim.until(sim.game.teleport("target", { x: -9.4, z: -59.5 }));
    assert.equal(await act("lunge"), "done");
    await sim.run(200);
    assert.equal(target.self.fields.health, 80);
  });

  it("gives up on someone who cannot be reached", async () => {
    const { sim, act } = await duel(at(2, 2), at(2, 2, 1), { world: twoFloors(), processes: 1 });
    sim.processes[0].worlds[0].setBlocked(rect(4, 0, 1, 10), true);
    assert.equal(await act("lunge"), "out-of-reach");
  });

  const endings = {
    interrupted: ({ me }) => me.stop(),
    dead: ({ target }) => target.act("faint"),
    "unknown-target": ({ target }) => target.leave(),
    disconnected: ({ sim, me }) => sim.linkOf(me).cut(),
  };
  for (const [reason, happen] of Object.entries(endings)) {
    it(`ends as ${reason}, and the chaser halts`, async () => {
      const stage = await duel(at(-30, -60), at(-10, -60));
      const { sim, me } = stage;
      const lunge = me.act("lunge", { target: "target" });
      await sim.run(1000);
      void happen(stage);
      assert.equal(await resultOf(sim, lunge), reason);
      const halted = sim.truePose("me");
      await sim.run(5000);
      assertAt(sim.truePose("me"), halted);
    });
  }

  it("gives way to the player's next walk", async () => {
    const { sim, me } = await duel(at(-30, -60), at(-10, -60));
    const lunge = me.act("lunge", { target: "target" });
    await sim.run(1000);
    assert.deepEqual(
      [await endOf(sim, me.moveTo(at(-30, -70))), await resultOf(sim, lunge)],
      ["arrived", "interrupted"],
    );
  });

  it("can be ordered by game code", async () => {
    const { sim } = await duel(at(-30, -60), at(-20, -60));
    assert.equal(await resultOf(sim, actorOf(sim, "me").act("lunge", { target: "target" })), "done");
    assert.ok(distance(sim.truePose("me"), sim.truePose("target")) < 2);
  });
});
