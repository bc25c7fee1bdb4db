import assert from "node:assert/strict";
import { clearance } from "../../sim/checker/motion.ts";
import { arena, assertNear, field, twoFloors, worldOf } from "../support/arena.ts";
import { at, level, rect } from "../support/route-worlds.ts";

function walking() {
  const stage = arena(field());
  const me = stage.add(at(10, 10));
  const request = me.move(at(40, 10));
  stage.run(1100);
  return { ...stage, me, request };
}

describe("an edit to the world", () => {
  it("that raises the ground under a walker lifts it, tells the others, and carries it down the slope", () => {
    const { world, area, me, request } = walking();
    const changed = [];
    area.movers.on("changed", (character) => changed.push(character));
    world.setHeight(rect(10, 8, 8, 5), 0.8);
    assert.deepEqual([me.pose().y, changed], [0.8, [me.character]]);
    assert.deepEqual([me.finish(request), me.pose().y], ["arrived", 0]);
  });

  it("that makes a cliff ahead stops the walker at its foot", () => {
    const { world, me, request } = walking();
    world.setHeight(rect(20, 8, 4, 5), 5);
    assert.deepEqual([me.finish(request), me.pose().y], ["blocked", 0]);
    assertNear(me.pose().x, 18.69);
  });

  it("that raises a landing lifts whoever is on the stairs", () => {
    const { world, add } = arena(twoFloors());
    const me = add({ x: 8, z: 4.5, surface: 2 });
    world.setHeight(rect(4, 3, 2, 3), 1);
    assert.equal(me.pose().y, 2);
  });

  it("that only the edge of the body would graze still stops the walker", () => {
    const { world, add } = arena(field());
    const me = add({ x: 10, z: 10.2, surface: 0 });
    const request = me.move({ x: 40, z: 10.2 });
    world.setBlocked(at(30, 9), true);
    assert.equal(me.finish(request), "blocked");
  });

  it("that was made while a walker was between two areas stops it in the next", () => {
    const { world, area, me, request } = walking();
    area.detach(me.character);
    world.setBlocked(at(30, 10), true);
    area.attach(me.character);
    assert.equal(me.finish(request), "blocked");
  });

  it("that blocks ground already covered, even since the last tick, changes nothing", () => {
    const { world, me, request, run } = walking();
    run(90);
    world.setBlocked(at(12, 10), true);
    assert.equal(me.finish(request), "arrived");
  });

  it("that puts a wall on a body moves it to the nearest free spot", () => {
    const { world, me, request } = walking();
    world.setBlocked(rect(12, 8, 4, 5), true);
    assert.deepEqual([request.result, me.character.jumps], ["blocked", 1]);
    assertNear(me.pose().x, 11.69);
  });

  it("that leaves no room on a whole floor sends a body to the spawn", () => {
    const places = [{ name: "spawn", ...at(1, 0) }];
    const { world, add } = arena(worldOf([level(["..."]), level(["..."], { floor: 1 })], { places }));
    const me = add(at(0, 0, 1));
    world.setBlocked({ ...rect(0, 0, 3, 1), surface: 1 }, true);
    assert.equal(me.pose().surface, 0);
    assert.ok(clearance(world.terrain.surfaces[0], "land", me.pose()) >= 0.31);
  });

  it("that walls in the end of a stretch blocks whoever is on the keys, and nothing is planned from there", () => {
    const { world, add, run } = arena(field());
    const me = add(at(10, 10));
    const request = me.steer({ heading: 0 });
    const { plan } = me.character;
    world.setBlocked(at(14, 10), true);
    run(1200);
    assert.equal(me.character.plan.segments.at(-1), plan.segments.at(-1));
    assert.equal(me.finish(request), "blocked");
    assertNear(me.pose().x, 13.69);
  });

  it("that frees a cell opens the way", () => {
    const { world, add } = arena(worldOf([level(["..#.."])]));
    const me = add(at(0, 0));
    assert.equal(me.finish(me.move(at(4, 0))), "partial no-route");
    world.setBlocked(at(2, 0), false);
    assert.equal(me.finish(me.move(at(4, 0))), "arrived");
  });
});
