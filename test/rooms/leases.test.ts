import assert from "node:assert/strict";
import { simulate } from "../../sim/cluster/simulation.ts";
import {
  assertAt,
  borderland,
  endOf,
  eventsOf,
  NORTH_WEST,
  processOf,
  roomsOwning,
  runUntil,
  SLOW,
} from "../support/borderland.ts";
import { at } from "../support/route-worlds.ts";

describe("a process's lease", () => {
  async function playing(options) {
    const sim = await simulate(borderland(), options);
    const me = await sim.join("me", { link: SLOW });
    return { sim, me, events: eventsOf(me), process: processOf(sim, NORTH_WEST) };
  }

  it("stops it from acting while it cannot be renewed, and no longer", async () => {
    const { sim, me, process } = await playing();
    const [{ resident }] = sim.ownersOf("me");
    void me.moveTo(at(-70, -20));
    sim.faults.storeFailure = 1;
    await sim.run(4100);
    const { sweptUntil, lastRequestId } = resident;
    const stop = me.stop();
    await sim.run(1500);
    assert.deepEqual([resident.sweptUntil, resident.lastRequestId], [sweptUntil, lastRequestId]);
    sim.faults.storeFailure = 0;
    assert.equal(await endOf(sim, stop), "stopped");
    assert.ok(processOf(sim, NORTH_WEST) === process);
  });

  it("is kept through a long pause if nobody has replaced it", async () => {
    const { sim, me, process } = await playing();
    const [{ resident }] = sim.ownersOf("me");
    process.pause(15_000);
    await sim.run(18_000);
    assert.equal(await endOf(sim, me.moveTo(at(-22, -22))), "arrived");
    assert.deepEqual([sim.ownersOf("me")[0].resident === resident, sim.counts.leasesLost], [true, 0]);
  });

  it("is lost in a long pause if there are others, and what the process then knows is not saved", async () => {
    const { sim, me, process } = await playing({ processes: 2 });
    void me.moveTo(at(-70, -20));
    await sim.run(1000);
    process.pause(25_000);
    await sim.run(18_000);
    assert.equal(await endOf(sim, me.moveTo(at(-22, -22))), "arrived");
    await me.leave();
    await sim.run(10_000);
    assert.deepEqual([sim.counts.leasesLost, process.rooms.length, process.node.host.membership.isHeld], [1, 0, true]);
    assertAt((await sim.join("me")).pose(), at(-22, -22));
  });

  it("is not lost by anyone when the database has been away", async () => {
    const { sim } = await playing({ processes: 3 });
    Object.assign(sim.faults, { storeDelayMs: 200 });
    const query = sim.database.query;
    sim.database.query = () => Promise.reject(sim.fault());
    await sim.run(20_000);
    sim.database.query = query;
    await sim.run(10_000);
    assert.deepEqual([sim.counts.leasesLost, roomsOwning(sim, "me")], [0, [NORTH_WEST]]);
  });

  it("runs out after a kill, and its players move again within 10 s", async () => {
    for (let seed = 1; seed <= 30; seed++) {
      const { sim, me, process } = await playing({ processes: 3, seed });
      Object.assign(sim.faults, { storeDelayMs: 20, busDelayMs: 20 });
      await sim.run(seed * 137);
      process.kill();
      await sim.run(0);
      void me.moveTo(at(-70, -20));
      await runUntil(sim, () => me.pose().speed > 0, 10_000);
    }
  });

  it("is not waited on by a call once it has run out", async () => {
    const { sim, process } = await playing({ processes: 2 });
    const { post } = sim.processes.find((other) => other !== process).node.host;
    await sim.run(1100);
    process.kill();
    const answer = post.ask(NORTH_WEST, "mayClose", "door", { withinMs: 60_000 });
    assert.deepEqual(await sim.until(answer, 7000), { status: "silent" });
  });

  it("gives no right to a character whose next epoch another room has taken", async () => {
    const { sim, me } = await playing();
    const [{ room }] = sim.ownersOf("me");
    void me.moveTo(at(-70, -20));
    const [stored] = await sim.database.query("UPDATE characters SET epoch = epoch + 1 RETURNING record");
    await runUntil(sim, () => !room.roster.residents.has("me"), 5000);
    assert.deepEqual(await sim.database.query("SELECT record FROM characters"), [stored]);
  });

  it("ends in a stop that counts as saved if only a room's goodbye is slow, and not if the store is", async () => {
    const never = () => new Promise(() => {});
    for (const isStoreSlow of [false, true]) {
      const { sim, process } = await playing();
      if (isStoreSlow) sim.database.query = never;
      else sim.ownersOf("me")[0].room.room.shell.close = never;
      assert.equal(await sim.until(process.node.stop(1000)), !isStoreSlow);
    }
  });

  it("is given up on a clean stop, so its players move again at once", async () => {
    const { sim, me, process, events } = await playing({ processes: 2 });
    await sim.until(process.stop());
    await runUntil(sim, () => events.length > 0);
    void me.moveTo(at(-70, -20));
    await runUntil(sim, () => me.pose().speed > 0, 3000);
    assert.deepEqual(events, ["reconnecting shutdown"]);
  });
});
