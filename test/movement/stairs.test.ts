import assert from "node:assert/strict";
import { assertStep } from "../../sim/checker/motion.ts";
import { DEFAULT_GAITS } from "../../src/movement/gait.ts";
import { seededRandom } from "../../src/world/random.ts";
import { arena, assertNear, twoFloors } from "../support/arena.ts";
import { generateWorld } from "../support/generated-world.ts";
import { at } from "../support/route-worlds.ts";

function climber(spot = at(3, 4)) {
  const stage = arena(twoFloors());
  const me = stage.add(spot);
  const floorAfterClick = (x) => {
    assert.equal(me.finish(me.move({ x, z: 4.5 })), "arrived");
    return me.pose().floor;
  };
  return { ...stage, me, floorAfterClick };
}

describe("stairs", () => {
  it("raise a walker in step with its progress, and change its floor just past the middle", () => {
    const { me, run } = climber();
    const request = me.travel("top");
    while (!request.result) {
      run(7);
      const { x, y, floor } = me.pose();
      assertNear(y, Math.min(Math.max(((x - 6) * 3) / 4, 0), 3), 1e-9);
      if (Math.abs(x - 8.25) > 0.005) assert.equal(floor, x > 8.25 ? 1 : 0);
    }
    assert.deepEqual([request.result, me.pose().surface], ["arrived", 1]);
  });

  it("hold a walker who stops halfway, and let it turn back", () => {
    const { me, run } = climber();
    me.travel("top");
    run(1600);
    me.stop();
    const halfway = me.pose();
    run(2000);
    assert.deepEqual(me.pose(), halfway);
    assertNear(halfway.y, 1.16, 0.01);
    assert.equal(me.finish(me.move(at(2, 7))), "arrived");
    assert.deepEqual([me.pose().y, me.pose().floor, me.pose().surface], [0, 0, 0]);
  });

  it("take a reversal just after the floor has changed", () => {
    const { me, run } = climber();
    me.travel("top");
    run(1900);
    assert.equal(me.pose().floor, 1);
    assert.equal(me.finish(me.move(at(2, 4))), "arrived");
    assert.deepEqual([me.pose().y, me.pose().floor], [0, 0]);
  });

  it("keep the floor of someone who hovers round the middle", () => {
    const { floorAfterClick } = climber();
    assert.deepEqual([8.2, 7.8, 8.2, 8.3, 7.8, 8.2, 7.7].map(floorAfterClick), [0, 0, 0, 1, 1, 1, 0]);
  });

  it("give the floor that was really reached under quick clicks round the change", () => {
    const { me, run, world, floorAfterClick } = climber();
    const random = seededRandom(1);
    let [floor, changes] = [floorAfterClick(8), 0];
    for (let ms = 0; ms < 20_000; ms++) {
      const before = me.pose();
      if (random() < 0.015) me.move({ x: 7 + 2 * random(), z: 4.5 });
      run(1);
      const pose = me.pose();
      assertStep(world.terrain, DEFAULT_GAITS.foot, before, pose, 1);
      if (Math.abs(pose.x - 8) > 0.255) assert.equal(pose.floor, pose.x > 8 ? 1 : 0);
      if (Math.abs(pose.x - 8) < 0.24) assert.equal(pose.floor, floor);
      if (pose.floor !== floor) [floor, changes] = [pose.floor, changes + 1];
    }
    assert.ok(changes >= 5, `${changes} changes`);
  });

  it("are entered at an end, even from right beside them", () => {
    const { me, run } = climber(at(8, 5));
    const request = me.move(at(8, 4));
    let west = Infinity;
    for (; !request.result; run(20)) west = Math.min(west, me.pose().x);
    assert.ok(west < 6);
    assert.deepEqual([request.result, me.pose().y], ["arrived", 1.875]);
    const pushing = climber(at(8, 6)).me.hold({ heading: -Math.PI / 2 }, 2000);
    assert.ok(pushing.every(({ y, z }) => y === 0 && z >= 5.31));
  });
});

describe("a bridge", () => {
  it("takes the same click to its deck from on it, and to the ground from under it", () => {
    const { world, add } = arena(generateWorld(1));
    const top = world.places.get("bridge-top");
    const [over, under] = [add(top), add(world.places.get("bridge-under"))];
    const deck = world.surfaceNamed("bridge");
    for (const me of [over, under]) assert.equal(me.finish(me.move({ x: deck.x + 0.5, z: deck.z + 0.5 })), "arrived");
    assert.deepEqual([over.pose().y, over.pose().floor], [top.y, 0]);
    assert.deepEqual([under.pose().y, under.pose().floor], [0, 0]);
  });
});
