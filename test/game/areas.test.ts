import assert from "node:assert/strict";
import { World } from "../../src/maps/world.ts";
import { twoFloors } from "../support/arena.ts";
import { borderland, endOf } from "../support/borderland.ts";
import { area, play } from "../support/games.ts";
import { at, rect } from "../support/route-worlds.ts";

async function among(objects, start, { world = borderland({ objects }), onEnter = () => {} } = {}) {
  const events = [];
  const rules = {
    actions: { where: { run: ({ actor }) => actor.areas } },
    onEnterArea(character, object) {
      events.push(`+${object.name}`);
      return onEnter(character, object);
    },
    onLeaveArea: (_, { name }) => events.push(`-${name}`),
  };
  const sim = await play(rules, { world });
  return { sim, events, me: await sim.join("me", { at: start }) };
}

describe("an area", () => {
  it("is entered on joining, and left by a teleport or by leaving the game", async () => {
    const { sim, me, events } = await among(
      [area("home", rect(-75, -75, 9, 9)), area("far", rect(70, 70, 9, 9))],
      at(-70, -70),
    );
    await sim.until(sim.game.teleport("me", at(75, 75)));
    await sim.run(500);
    await sim.until(me.leave());
    await sim.run(100);
    assert.deepEqual(events, ["+home", "-home", "+far", "-far"]);
  });

  it("is entered and left once, wherever its edge lies about a change of rooms", async () => {
    const strips = Array.from({ length: 12 }, (_, index) => area(`${index}`, rect(index * 0.6, -70, 0.6, 20)));
    const { sim, me, events } = await among([area("all", rect(-5, -70, 20, 20)), ...strips], at(-10, -60));
    await sim.until(me.moveTo(at(20, -60), { sprint: true }));
    assert.deepEqual(events, ["+all", ...strips.flatMap(({ name }) => [`+${name}`, `-${name}`]), "-all"]);
  });

  it("is not missed at 45 m/s, nor when the plan changes in the same tick", async () => {
    const { sim, me, events } = await among([area("wire", rect(-30, -70, 1, 20))], at(-78, -60));
    await sim.until(sim.game.setSpeed("me", 10));
    void me.moveTo(at(-5, -60), { sprint: true });
    while (sim.truePose("me").x < -29) await sim.run(1);
    await sim.until(me.stop());
    await sim.run(200);
    assert.deepEqual(events, ["+wire", "-wire"]);
  });

  it("is not entered by a plan that a new wall has cut short", async () => {
    const { sim, me, events } = await among([area("vault", rect(-30, -70, 9, 20))], at(-78, -60));
    await sim.until(sim.game.setSpeed("me", 10));
    const run = me.moveTo(at(-5, -60), { sprint: true });
    await sim.run(100);
    sim.processes[0].worlds[0].setBlocked(rect(-31, -70, 1, 20), true);
    assert.deepEqual([await endOf(sim, run), events], ["blocked", []]);
  });

  it("counts for an action from the instant that it is entered", async () => {
    for (const [ms, areas] of [
      [581, []],
      [586, ["ring"]],
    ]) {
      const { sim, me } = await among([area("ring", rect(-28.5, -70, 9, 20))], at(-30, -60));
      void me.moveTo(at(-5, -60));
      await sim.run(ms);
      assert.deepEqual((await sim.until(me.act("where"))).result, areas);
    }
  });

  it("can send a character elsewhere, who then walks no further", async () => {
    for (const x of [-70, 40]) {
      const objects = [area("trap", rect(-30, -70, 1, 20), { x }), area("beyond", rect(-29, -70, 20, 20))];
      const onEnter = (character, { properties }) => character.teleport(at(properties.x, -60));
      const { sim, me, events } = await among(objects, at(-78, -60), { onEnter });
      await sim.until(sim.game.setSpeed("me", 10));
      assert.equal(await endOf(sim, me.moveTo(at(-5, -60), { sprint: true })), "stopped teleported");
      await sim.run(500);
      assert.deepEqual([events, sim.truePose("me").x], [["+trap", "-trap"], x + 0.5]);
    }
  });

  it("keeps to its own level, unless it reaches up", async () => {
    const whole = rect(0, 0, 16, 10);
    const objects = [
      area("hall", whole),
      area("loft", whole, { surface: 1 }),
      area("house", whole, { reachesUp: true }),
    ];
    const world = new World({ blueprint: twoFloors().terrain.blueprint, objects });
    const { sim, events } = await among(objects, at(2, 4), { world });
    await sim.until(sim.game.moveTo("me", at(13, 4, 1)));
    await sim.run(6000);
    assert.deepEqual(events, ["+hall", "+house", "-hall", "+loft"]);
  });
});
