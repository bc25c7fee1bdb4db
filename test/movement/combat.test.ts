import assert from "node:assert/strict";
import { changeHealth, strike as judge, swing } from "../../src/movement/combat.ts";
import { arena, field, twoFloors, worldOf } from "../support/arena.ts";
import { generateWorld } from "../support/generated-world.ts";
import { at, level, rect } from "../support/route-worlds.ts";
import { simulate } from "../support/simulation.ts";

function duel(world, ...spots) {
  const stage = arena(world);
  const [me, target] = spots.map((spot) => stage.add(spot));
  const strike = () =>
    swing(stage.area, me.character).reason ?? judge(stage.area, me.character.plan, target.character).reason ?? "hit";
  return { ...stage, me, target, strike };
}

describe("an attack", () => {
  it("is judged by where the target is at that instant, between ticks", () => {
    // The target passes 2 m at 583 ms.
    for (const [ms, result, health] of [
      [570, "hit", 90],
      [595, "out-of-reach", 100],
    ] as const) {
      const { target, run, strike } = duel(field(), at(10, 10), at(11, 10));
      target.move(at(30, 10));
      run(ms);
      assert.deepEqual([strike(), target.character.health], [result, health]);
    }
  });

  it("hits a target that a new wall has stopped, though its plan ran on", () => {
    const { world, target, clock, strike } = duel(field(), at(10, 10), at(11, 10));
    target.move(at(30, 10));
    world.setBlocked(at(12, 10), true);
    clock.jump(3000);
    assert.equal(strike(), "hit");
  });

  it("does not pass a wall, a ceiling, a deck or a cliff", () => {
    const [bridged, cliff] = [generateWorld(1), field()];
    cliff.setHeight(rect(12, 0, 5, 20), 6);
    const duels = [
      duel(worldOf([level([".#."])]), { x: 0.6, z: 0.5, surface: 0 }, { x: 2.4, z: 0.5, surface: 0 }),
      duel(twoFloors(), at(2, 2), at(2, 2, 1)),
      duel(bridged, bridged.places.get("bridge-top"), bridged.places.get("bridge-under")),
      duel(cliff, { x: 10.6, z: 5, surface: 0 }, { x: 12.4, z: 5, surface: 0 }),
    ];
    for (const { strike } of duels) assert.equal(strike(), "out-of-reach");
  });

  it("reaches across the middle of the stairs, and from a landing onto them", () => {
    assert.equal(duel(twoFloors(), at(7, 4, 2), at(8, 4, 2)).strike(), "hit");
    assert.equal(duel(twoFloors(), at(5, 4), at(6, 4, 2)).strike(), "hit");
  });

  it("takes half a second, and does not interrupt a walk", () => {
    const { me, run, strike } = duel(field(), at(10, 10), at(11, 10));
    const walk = me.move(at(12, 10));
    assert.equal(strike(), "hit");
    run(499);
    assert.equal(strike(), "too-soon");
    run(1);
    assert.deepEqual([strike(), me.finish(walk)], ["hit", "arrived"]);
  });

  it("needs a living target", () => {
    const { area, target, strike } = duel(field(), at(10, 10), at(11, 10));
    changeHealth(area, target.character, -100);
    assert.equal(strike(), "dead");
  });
});

describe("death", () => {
  it("ends the walk, and the character comes back whole at the spawn after 5 s", async () => {
    const world = generateWorld(1);
    const sim = await simulate(world);
    const me = await sim.join("Ada", { at: world.places.get("house") });
    const walk = me.travelTo("upstairs");
    await sim.run(500);
    await sim.game.changeHealth(me.id, -500);
    assert.equal((await sim.until(walk)).reason, "dead");
    await sim.run(4900);
    assert.equal((await sim.game.character(me.id)).health, 0);
    await sim.run(400);
    const { health, posture, pose } = await sim.game.character(me.id);
    assert.deepEqual([health, posture, pose.x], [100, "standing", world.places.get("spawn").x]);
  });
});
