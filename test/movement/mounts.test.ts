import assert from "node:assert/strict";
import { angleBetween, assertPlan } from "../../sim/checker/motion.ts";
import { DEFAULT_GAITS, gaitOf } from "../../src/movement/gait.ts";
import { endTimeOf } from "../../src/movement/plan.ts";
import { planWalk } from "../../src/movement/walk.ts";
import { ahead } from "../../src/world/geometry.ts";
import { arena, assertNear, field, worldOf } from "../support/arena.ts";
import { generateWorld } from "../support/generated-world.ts";
import { at, level } from "../support/route-worlds.ts";

const SOUTH = Math.PI / 2;
const post = (mount, spot) => ({ kind: "mount", id: mount, mount, heading: 0, ...spot });
const halts = ({ segments }) =>
  segments.filter(({ startSpeed, endSpeed }) => startSpeed === 0 && endSpeed === 0).length;

/** It starts facing south. */
function rider(world = field(), spot = at(50, 10)) {
  const stage = arena(world);
  return { ...stage, me: stage.add(spot, { mount: "horse" }) };
}

describe("a horse", () => {
  it("does 9 m/s, 13.5 at a gallop and 1.5 in reverse", () => {
    const speeds = [{}, { sprint: true }, { forward: -1 }].map((keys) => rider().me.hold(keys, 3000).at(-1).speed);
    assert.deepEqual(speeds, [9, 13.5, -1.5]);
  });

  it("turns at 150° a second, standing or at a gallop", () => {
    for (const forward of [0, 1]) {
      const { me } = rider();
      me.hold({ forward, sprint: true }, 2400);
      const poses = me.hold({ heading: 0, forward, sprint: true }, 700);
      assertNear(poses[19].heading, Math.PI / 6, 0.01);
      assertNear(poses.at(-1).heading, 0, 0.002);
    }
  });

  it("answers a click behind it with an arc at full speed, and brakes for the goal", () => {
    const { me, run } = rider();
    me.move(at(50, 90), true);
    run(3000);
    const request = me.move(at(45, 2), true);
    run(600);
    assertNear(me.pose().speed, 13.5, 0.1);
    assertNear(angleBetween(me.pose().heading, SOUTH), Math.PI / 2, 0.02);
    assert.equal(me.character.plan.segments.at(-1).endSpeed, 0);
    assert.deepEqual([me.finish(request), me.pose().x, me.pose().z], ["arrived", 45.5, 2.5]);
  });

  it("turns on the spot, in its real time, where no arc fits", () => {
    const { me, run } = rider(worldOf([level(Array(9).fill("."))]), at(0, 7));
    const request = me.move(at(0, 0));
    run(1190);
    assert.equal(me.pose().z, 7.5);
    assert.equal(me.finish(request), "arrived");
  });

  it("does not halt for a slight bend beside a wall", () => {
    const { me, clock, world } = rider(worldOf([level(Array(30).fill("."))]), at(0, 1));
    const start = { ...me.character.plan.start, x: 0.31, heading: SOUTH + 0.3, speed: 9, time: clock.now() };
    const plan = planWalk(world.terrain, DEFAULT_GAITS.mounts.horse, start, [{ x: 0.31, z: 28, surface: 0 }], false);
    assert.equal(halts(plan), 0);
    assert.ok(plan.segments[0].startSpeed > 8.9 && plan.segments.every(({ to }) => to.x === 0.31));
  });

  it("takes the whole time of a turn on however short a leg", () => {
    const { me, world } = rider();
    const { start } = me.character.plan;
    for (let millimetres = 51; millimetres < 90; millimetres++) {
      const to = { ...ahead(start, SOUTH + 0.7, millimetres / 1000), surface: 0 };
      const gait = gaitOf(DEFAULT_GAITS, { mount: "horse", speedFactor: 0.1 });
      assertPlan(gait, planWalk(world.terrain, gait, start, [to], false));
    }
  });

  it("passes through a corner of its route that is only millimetres away", () => {
    const { me, world } = rider();
    const { start } = me.character.plan;
    const corner = { x: start.x + 0.008, z: start.z, surface: 0 };
    const plan = planWalk(world.terrain, DEFAULT_GAITS.mounts.horse, start, [corner, { ...corner, z: 20 }], false);
    assert.deepEqual(plan.segments[0].to, { x: 50.508, z: 10.5 });
    assert.ok(halts(plan) === 0 && endTimeOf(plan) - start.time < 3000);
  });

  it("stays outdoors, by click and by keys, until its rider gets off", () => {
    const { me } = rider(worldOf([level([..."...,,,"])]), at(0, 0));
    assert.equal(me.finish(me.move(at(0, 5))), "partial no-route");
    assertNear(me.hold({ heading: SOUTH }, 1000).at(-1).z, 2.69);
    assert.equal(me.stand().result, "arrived");
    assert.equal(me.finish(me.move(at(0, 5))), "arrived");
  });

  it("is left behind by a teleport indoors", () => {
    const world = generateWorld(1);
    const { area, me } = rider(world, world.places.get("spawn"));
    area.teleport(me.character, world.places.get("bridge-top"));
    assert.equal(me.character.mount, "horse");
    area.teleport(me.character, world.places.get("house"));
    assert.equal(me.character.mount, undefined);
  });
});

describe("a boat", () => {
  it("is boarded from the bank, keeps to the water, and is left only near land", () => {
    const me = arena(worldOf([level(["...~~~~~~~~~~..."])], { things: [post("boat", at(3, 0))] })).add(at(0, 0));
    assert.deepEqual([me.finish(me.interact("boat")), me.character.mount, me.pose().x], ["arrived", "boat", 3.5]);
    assert.equal(me.finish(me.move(at(8, 0))), "arrived");
    assert.equal(me.stand().result, "rejected no-room");
    assert.equal(me.finish(me.move(at(15, 0))), "partial no-route");
    assertNear(me.hold({ heading: 0 }, 2000).at(-1).x, 12.69);
    assert.deepEqual([me.stand().result, me.character.mount], ["arrived", undefined]);
    assertNear(me.pose().x, 13.31);
  });
});

describe("a mount", () => {
  it("is whatever the game's data says, and nothing that it does not name", () => {
    const gaits = { ...DEFAULT_GAITS, mounts: { wolf: { ...DEFAULT_GAITS.mounts.horse, speed: 7 } } };
    const { add, run } = arena(field([post("wolf", at(5, 5)), post("toString", at(5, 5))]), { gaits });
    const me = add(at(4, 5));
    const results = ["toString", "wolf", "wolf"].map((id) => me.finish(me.interact(id)));
    assert.deepEqual(results, ["rejected unknown-mount", "arrived", "rejected mounted"]);
    me.move(at(90, 5));
    run(2000);
    assert.equal(me.pose().speed, 7);
  });
});
