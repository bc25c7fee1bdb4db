import assert from "node:assert/strict";
import { simulate } from "../../sim/cluster/simulation.ts";
import { field, twoFloors, worldOf } from "../support/arena.ts";
import { endOf } from "../support/borderland.ts";
import { generateWorld } from "../support/generated-world.ts";
import { at, level, rect } from "../support/route-worlds.ts";
import { sparring } from "../support/sparring.ts";

const curse = { range: 3, needsSight: false, run: () => {} };
const rules = { ...sparring, actions: { ...sparring.actions, curse } };

async function duel(world, own, other) {
  const sim = await simulate(world, { rules, leaseMs: 60_000 });
  const [me, target] = [await sim.join("me", { at: own }), await sim.join("target", { at: other })];
  const strike = async (action = "attack") => (await sim.until(me.act(action, { target: "target" }))).reason ?? "hit";
  return { sim, world, me, target, strike };
}

const walled = () => duel(worldOf([level([".#."])]), { x: 0.6, z: 0.5, surface: 0 }, { x: 2.4, z: 0.5, surface: 0 });
const storeyed = () => duel(twoFloors(), at(2, 2), at(2, 2, 1));

function bridged() {
  const world = generateWorld(1);
  return duel(world, world.places.get("bridge-top"), world.places.get("bridge-under"));
}

function onCliff() {
  const world = field();
  world.setHeight(rect(12, 0, 5, 20), 6);
  return duel(world, { x: 10.6, z: 5, surface: 0 }, { x: 12.4, z: 5, surface: 0 });
}

describe("an attack", () => {
  it("is judged by where the target is at that instant, between ticks", async () => {
    // The target passes 2 m at 583 ms.
    for (const [ms, result, health] of [
      [581, "hit", 90],
      [586, "out-of-reach", 100],
    ] as const) {
      const { sim, target, strike } = await duel(field(), at(10, 10), at(11, 10));
      void target.moveTo(at(30, 10));
      await sim.run(ms);
      assert.deepEqual([await strike(), (await sim.game.character("target")).fields.health], [result, health]);
    }
  });

  it("hits a target that a new wall has stopped, though its plan ran on", async () => {
    const { sim, world, target } = await duel(field(), at(10, 10), at(11, 10));
    void target.moveTo(at(30, 10));
    await sim.run(1);
    world.setBlocked(at(12, 10), true);
    const [{ room, resident }] = sim.ownersOf("me");
    sim.clock.jump(3000);
    // Before any tick has swept the ground.
    room.gameplay.actions.request(resident, { id: 1, action: "attack", target: "target" });
    await new Promise(setImmediate);
    assert.equal((await sim.game.character("target")).fields.health, 90);
  });

  it("does not pass a wall, a ceiling, a deck or a cliff", async () => {
    for (const stage of [walled, storeyed, bridged, onCliff])
      assert.equal(await (await stage()).strike(), "out-of-reach");
  });

  it("that needs no sight passes a wall, but no ceiling, deck or cliff", async () => {
    assert.equal(await (await walled()).strike("curse"), "hit");
    for (const stage of [storeyed, bridged, onCliff])
      assert.equal(await (await stage()).strike("curse"), "out-of-reach");
  });

  it("reaches across the middle of the stairs, and from a landing onto them", async () => {
    assert.equal(await (await duel(twoFloors(), at(7, 4, 2), at(8, 4, 2))).strike(), "hit");
    assert.equal(await (await duel(twoFloors(), at(5, 4), at(6, 4, 2))).strike(), "hit");
  });

  it("takes half a second, and does not interrupt a walk", async () => {
    const { sim, me, strike } = await duel(field(), at(10, 10), at(11, 10));
    const walk = me.moveTo(at(12, 10));
    assert.equal(await strike(), "hit");
    await sim.run(499);
    assert.equal(await strike(), "too-soon");
    await sim.run(1);
    assert.deepEqual([await strike(), await endOf(sim, walk)], ["hit", "arrived"]);
  });

  it("needs both alive", async () => {
    for (const fallen of ["me", "target"]) {
      const stage = await duel(field(), at(10, 10), at(11, 10));
      await stage.sim.until(stage[fallen].act("faint"));
      assert.equal(await stage.strike(), "dead");
    }
  });
});
