import assert from "node:assert/strict";
import { getEventListeners } from "node:events";
import { borderland, chair, endOf, horse } from "../support/borderland.ts";
import { play, resultOf } from "../support/games.ts";
import { at, door, rect } from "../support/route-worlds.ts";

const things = [
  door("gate", rect(-2, -50)),
  horse(at(-10, -60)),
  chair("near", at(-4, -60)),
  chair("far", at(-70, -60)),
  chair("below", at(40, 30, 1)),
];
const actions = { lunge: { range: 2, chases: true, run: () => {} }, wave: { run: () => {} } };

async function stage(options = {}) {
  const sim = await play({ actions }, { world: borderland({ things }) });
  return { sim, me: await sim.join("me", { at: at(-6, -60), ...options }) };
}

describe("a client", () => {
  it("hears of someone who comes and goes once each, whatever borders they cross", async () => {
    const { sim, me } = await stage();
    const events = [];
    for (const type of ["appear", "disappear"]) me.on(type, ({ id }) => events.push(`${type} ${id}`));
    const other = await sim.join("other", { at: at(-3, -60) });
    await sim.until(Promise.all([other.moveTo(at(12, -60)), me.moveTo(at(8, -60))]));
    await sim.until(other.leave());
    await sim.run(3000);
    assert.deepEqual(events, ["appear other", "disappear other"]);
  });

  it("hears of a door once, after going to the next room and straight back", async () => {
    const { sim, me } = await stage();
    const doors = [];
    me.on("door", ({ id, open }) => doors.push([id, open]));
    for (const x of [6, -6]) {
      await sim.until(sim.game.teleport("me", at(x, -60)));
      await sim.run(300);
    }
    await sim.until(me.interact("gate"));
    await sim.run(300);
    assert.deepEqual(doors, [["gate", true]]);
  });

  it("is told where it is on every tick of a walk, if it asks", async () => {
    const { sim, me } = await stage({ progress: true });
    const gaps = [];
    me.on("progress", ({ x }) => gaps.push(Math.abs(x - sim.truePose("me").x)));
    await sim.until(me.moveTo(at(-12, -60)));
    assert.ok(gaps.length >= 11 && Math.max(...gaps) < 0.001, `${gaps}`);
  });

  it("lists the things on its floor, nearest first", async () => {
    const { sim, me } = await stage();
    const ids = (range) => me.things(range).map(({ id }) => id);
    assert.deepEqual([ids(), ids(3)], [["near", "horse", "gate"], ["near"]]);
    for (const [surface, expected] of [
      [0, []],
      [1, ["below"]],
    ]) {
      await sim.until(sim.game.teleport("me", at(42, 30, surface)));
      await sim.run(500);
      assert.deepEqual(ids(), expected);
    }
  });
});

describe("an abort signal", () => {
  it("stops a walk, and makes later requests end at once", async () => {
    const { sim, me } = await stage();
    const abort = new AbortController();
    const { signal } = abort;
    const walk = me.moveTo(at(-60, -60), { signal });
    await sim.run(1000);
    abort.abort();
    assert.deepEqual(
      [await endOf(sim, walk), await endOf(sim, me.travelTo("tomb", { signal }))],
      ["stopped", "stopped"],
    );
    assert.equal(await resultOf(sim, me.act("wave", { signal })), "interrupted");
    await sim.run(500);
    assert.deepEqual([sim.truePose("me").speed, getEventListeners(signal, "abort")], [0, []]);
  });

  it("leaves alone a request that has taken over, and a walk that an action did not start", async () => {
    const { sim, me } = await stage({ link: { roundTripMs: 200 } });
    const abort = new AbortController();
    void me.moveTo(at(-60, -60), abort);
    const walk = me.moveTo(at(-12, -60));
    void me.act("wave", { signal: abort.signal });
    abort.abort();
    assert.equal(await endOf(sim, walk), "arrived");
  });

  it("calls off a chase", async () => {
    const { sim, me } = await stage();
    await sim.join("other", { at: at(-30, -60) });
    const abort = new AbortController();
    const lunge = me.act("lunge", { target: "other", signal: abort.signal });
    await sim.run(1000);
    abort.abort();
    assert.deepEqual([await resultOf(sim, lunge), sim.truePose("me").speed], ["interrupted", 0]);
  });
});
