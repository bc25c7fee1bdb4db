import assert from "node:assert/strict";
import { inOneProcessAndTwo, NORTH_EAST, NORTH_WEST, seenBy } from "../support/borderland.ts";
import { at } from "../support/route-worlds.ts";

inOneProcessAndTwo("an attack across a border", (start) => {
  async function duel() {
    const sim = await start();
    const [west, east] = [await sim.join("west", { at: at(-1, -60) }), await sim.join("east", { at: at(0, -60) })];
    await sim.run(500);
    assert.deepEqual([west.room.key, east.room.key], [NORTH_WEST, NORTH_EAST]);
    return { sim, west, east };
  }

  it("lands once, both ways at the same moment", async () => {
    const { sim, west, east } = await duel();
    const results = await sim.until(
      Promise.all([west.act("attack", { target: "east" }), east.act("attack", { target: "west" })]),
    );
    await sim.run(500);
    assert.deepEqual(
      results.map(({ done }) => done),
      [true, true],
    );
    assert.deepEqual(
      [west.self.fields.health, east.self.fields.health, seenBy(west, "east")[0].fields.health],
      [90, 90, 90],
    );
  });

  it("is judged by where the target is at that instant, not at the last tick", async () => {
    for (const [gap, reason] of [
      [1.9, undefined],
      [2.05, "out-of-reach"],
    ]) {
      const { sim, west, east } = await duel();
      void east.moveTo(at(20, -60), { sprint: true });
      while (east.pose().x < gap - 0.5) await sim.run(5);
      assert.equal((await sim.until(west.act("attack", { target: "east" }))).reason, reason);
    }
  });

  it("finds no target in oneself or in nobody", async () => {
    const { sim, west } = await duel();
    for (const target of ["west", "nobody"]) {
      assert.deepEqual(await sim.until(west.act("attack", { target })), { done: false, reason: "unknown-target" });
    }
  });
});
