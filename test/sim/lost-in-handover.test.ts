import assert from "node:assert/strict";
import { defineGame } from "footfall";
import {
  assertAt,
  inOneProcessAndTwo,
  NORTH_EAST,
  NORTH_WEST,
  processOf,
  runUntil,
  untilBetweenRooms,
} from "../support/borderland.ts";
import { play, resultOf } from "../support/games.ts";
import { at } from "../support/route-worlds.ts";

inOneProcessAndTwo("a character whose link drops in the instant of a handover", (start) => {
  async function deserted(request) {
    const sim = await start();
    const me = await sim.join("me", { at: at(-3, -60) });
    sim.faults.storeDelayMs = 100;
    await request(sim, me);
    await untilBetweenRooms(sim, "me");
    sim.linkOf(me).freeze(25_000);
    sim.linkOf(me).cut();
    await sim.run(5000);
    const pose = sim.truePose("me");
    await sim.run(5000);
    return { sim, pose };
  }

  it("halts within 5 s", async () => {
    const { sim, pose } = await deserted((_, me) => void me.moveTo(at(70, -60)));
    assertAt(sim.truePose("me"), pose);
  });

  it("goes on with an order from game code", async () => {
    const { sim, pose } = await deserted((sim) => sim.until(sim.game.moveTo("me", at(70, -60))));
    assert.ok(sim.truePose("me").x > pose.x + 14);
  });
});

describe("an action that is still running when its actor changes rooms", () => {
  async function crossed() {
    const work = Promise.withResolvers();
    const sim = await play(defineGame({ actions: { pray: { run: () => work.promise } } }));
    const me = await sim.join("me", { at: at(-3, -60) });
    const result = me.act("pray");
    void me.moveTo(at(10, -60));
    await runUntil(sim, () => me.room.key === NORTH_EAST);
    return { sim, me, result, finish: work.resolve };
  }

  it("gets its result there", async () => {
    const { sim, result, finish } = await crossed();
    await sim.run(5000);
    finish();
    assert.equal(await resultOf(sim, result), "done");
  });

  it("ends as busy if the word of its result is lost", async () => {
    const { sim, result, finish } = await crossed();
    sim.faults.busLoss = 1;
    finish();
    assert.equal(await resultOf(sim, result), "busy");
  });

  it("ends as busy if the room that runs it dies", async () => {
    const { sim, result } = await crossed();
    processOf(sim, NORTH_WEST).kill();
    assert.equal(await resultOf(sim, result), "busy");
  });

  it("is answered once, though its result comes after it was given up on", async () => {
    const { sim, me, result, finish } = await crossed();
    await sim.until(result);
    finish();
    await sim.run(1000);
    assert.equal(sim.linkOf(me).received.filter(({ type }) => type === "acted").length, 1);
  });
});
