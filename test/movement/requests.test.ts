import assert from "node:assert/strict";
import { setImmediate } from "node:timers/promises";
import { arena, assertNear, field, worldOf } from "../support/arena.ts";
import { at, door, level, rect } from "../support/route-worlds.ts";

const EAST = { x: 90.5, z: 10.5 };

function walker(options = {}) {
  const stage = arena(field(), options);
  return { ...stage, me: stage.add(at(10, 10), options) };
}

describe("a walk", () => {
  it("is approved within the request, with its id, and ends at the exact goal", () => {
    const { area, me } = walker();
    const approved = [];
    area.movers.on("planned", (_, id) => approved.push(id));
    const request = me.move({ x: 14.123, z: 12.456 });
    assert.deepEqual(approved, [request.id]);
    assert.equal(me.finish(request), "arrived");
    assert.deepEqual([me.pose().x, me.pose().z, me.pose().speed], [14.123, 12.456, 0]);
  });

  for (const [sprint, speed] of [
    [false, 3],
    [true, 4.5],
  ] as const) {
    it(`speeds up at 6 m/s² to ${speed} m/s`, () => {
      const { me, run } = walker();
      me.move(EAST, sprint);
      run(300);
      assertNear(me.pose().x, 10.5 + 3 * 0.3 ** 2);
      run(3700);
      assertNear(me.pose().x, 10.5 + speed * 4 - speed ** 2 / 12);
    });
  }

  it("is the same whether ticks come on time, late or never", () => {
    const [steady, stalled] = [walker(), walker()];
    for (const { me } of [steady, stalled]) me.move(EAST);
    steady.run(5030);
    stalled.clock.jump(3333);
    stalled.run(100);
    stalled.clock.jump(1597);
    assert.deepEqual(stalled.me.pose(), steady.me.pose());
  });

  it("keeps its speed when a new goal replaces it", () => {
    const { me, run } = walker();
    const first = me.move(EAST);
    run(1000);
    me.move({ x: 10, z: 60 });
    assert.deepEqual([first.result, me.pose().speed], ["replaced", 3]);
  });

  it("stops at once", () => {
    const { me, run } = walker();
    const request = me.move(EAST);
    run(1050);
    const { x } = me.pose();
    assert.deepEqual([me.stop().result, request.result], ["stopped", "stopped"]);
    run(1000);
    assertNear(me.pose().x, x, 0.001);
  });

  it("is untouched by a request that is rejected", () => {
    const { me } = walker();
    const request = me.move(EAST);
    const { plan } = me.character;
    for (const x of [NaN, Infinity, -0.001, 100, 1e300])
      assert.equal(me.move({ x, z: 5 }).result, "rejected invalid-goal");
    for (const heading of [NaN, Infinity, 7]) assert.equal(me.steer({ heading }).result, "rejected invalid-direction");
    assert.equal(me.travel("nowhere").result, "rejected unknown-place");
    assert.equal(me.interact("nothing").result, "rejected unknown-thing");
    assert.equal(me.character.plan, plan);
    assert.equal(me.finish(request), "arrived");
  });

  it("takes no position, height or floor from the request", () => {
    const { me } = walker();
    me.finish(me.send("move", { x: 12, z: 10.5, y: 9, floor: 1, surface: 1, speed: 50, time: 0 }));
    assert.deepEqual(me.pose(), { x: 12, y: 0, z: 10.5, floor: 0, heading: 0, surface: 0, speed: 0 });
  });

  it("ends as disconnected when the character leaves", () => {
    const { area, me } = walker();
    const requests = [me.move(EAST), me.move({ x: 1, z: 1 })];
    area.remove(me.character);
    assert.deepEqual(
      requests.map(({ result }) => result),
      ["disconnected", "disconnected"],
    );
  });

  it("ends as partial, naming the door that is in the way", () => {
    const me = arena(worldOf([level(["......"])], { things: [door("gate", rect(3, 0))] })).add(at(0, 0));
    const request = me.move(at(4, 0));
    me.finish(request);
    assert.deepEqual(request.endings, [{ outcome: "partial", reason: "door", door: "gate" }]);
    assert.ok(me.pose().x > 2 && me.pose().x < 2.7);
  });
});

describe("request ids", () => {
  it("go on across the wrap, and stale ones are ignored on both sides of it", () => {
    const { me, run } = walker({ lastId: 2 ** 32 - 2 });
    const last = me.move({ x: 1, z: 1 });
    run(100);
    const wrapped = me.move(EAST);
    assert.deepEqual([last.id, last.result, wrapped.id], [2 ** 32 - 1, "replaced", 0]);
    for (const id of [2 ** 32 - 5, 2 ** 32 - 1, 0]) me.send("stop", {}, id);
    assert.equal(me.finish(wrapped), "arrived");
  });
});

describe("the server's own moves", () => {
  it("teleport a walker to where it fits, and end its walk", () => {
    const { area, me, run, world } = walker();
    world.setBlocked({ x: 50, z: 50 }, true);
    const request = me.move(EAST);
    run(500);
    area.teleport(me.character, { x: 50.1, z: 50.5, surface: 0 });
    run(500);
    assert.deepEqual([request.result, me.character.jumps], ["stopped teleported", 1]);
    assertNear(me.pose().x, 49.69);
  });

  it("change a walker's speed from that instant, on the same path and request", () => {
    const { area, me, run } = walker();
    const request = me.move(EAST);
    run(1030);
    const { x } = me.pose();
    area.setSpeed(me.character, 2);
    assertNear(me.pose().x, x);
    run(1000);
    assertNear(me.pose().x, x + 6);
    assert.deepEqual([me.finish(request), me.pose().x], ["arrived", EAST.x]);
  });

  it("do not send a finished walk again with a change of speed", () => {
    const { area, me } = walker();
    me.finish(me.move({ x: 12, z: 12 }));
    area.setSpeed(me.character, 0.5);
    assert.deepEqual([me.character.plan.segments, me.pose().x], [[], 12]);
  });

  it("refuse a speed factor that is out of range", () => {
    const { area, me } = walker();
    for (const factor of [0, 11, NaN]) assert.throws(() => area.setSpeed(me.character, factor), /from 0.1 to 10/);
  });
});

describe("searches", () => {
  const ROWS = ["............", "............", ".....#......", ".....#......", ".....#......", ".....#......"];
  const BEHIND = at(9, 5);

  function searcher() {
    const stage = arena(worldOf([level(ROWS)]), { slow: true });
    const finish = (index, result = undefined) => {
      stage.searches[index].finish(result);
      return setImmediate();
    };
    return { ...stage, finish, me: stage.add(at(1, 5)) };
  }

  it("start 100 ms apart in a burst of clicks, and the last always runs", () => {
    const { area, clock, me, run } = walker();
    const startedAt = [];
    area.movers.on("planned", () => startedAt.push(clock.now()));
    const requests = Array.from({ length: 100 }, (_, index) => {
      run(3);
      return me.move({ x: 20, z: index / 2 + 1 });
    });
    assert.equal(me.finish(requests.pop()), "arrived");
    assert.deepEqual(
      startedAt.map((time) => time - startedAt[0]),
      [0, 100, 200, 300],
    );
    assert.ok(requests.every(({ result }) => result === "replaced"));
    assert.equal(me.pose().z, 50.5);
  });

  it("are voided by a newer goal", async () => {
    const { me, run, searches, finish } = searcher();
    const older = me.move(BEHIND);
    run(100);
    const newer = me.move(at(8, 4));
    assert.deepEqual(
      searches.map(({ signal }) => signal.aborted),
      [true, false],
    );
    await finish(1);
    await finish(0);
    assert.deepEqual([older.result, me.finish(newer), me.pose().x], ["replaced", "arrived", 8.5]);
  });

  const voiders = {
    stopped: ({ me }) => me.stop(),
    replaced: ({ me }) => me.steer({ forward: 0 }),
    "stopped teleported": ({ area, me }) => area.teleport(me.character, at(1, 4)),
    "stopped dead": ({ area, me }) => area.fall(me.character),
  };
  for (const [result, act] of Object.entries(voiders)) {
    it(`move nobody once their request has ended as ${result}`, async () => {
      const stage = searcher();
      const request = stage.me.move(BEHIND);
      act(stage);
      await stage.finish(0);
      stage.run(1000);
      assert.deepEqual([request.result, stage.me.pose().x], [result, 1.5]);
    });
  }

  it("that still wait their turn are voided by a stop", () => {
    const { me, run } = walker();
    const [, waiting] = [me.move(EAST), me.move({ x: 1, z: 1 })];
    me.stop();
    run(1000);
    assert.deepEqual([waiting.result, me.pose().x], ["stopped", 10.5]);
  });

  it("are made again after a change of speed", async () => {
    const { area, me, run, searches, finish } = searcher();
    const request = me.move(BEHIND);
    area.setSpeed(me.character, 2);
    run(100);
    assert.ok(searches[0].signal.aborted);
    await finish(1);
    run(1500);
    assert.deepEqual([me.pose().speed, me.finish(request)], [6, "arrived"]);
  });

  it("delay nobody else", () => {
    const { me, add } = searcher();
    const slow = me.move(BEHIND);
    const other = add(at(0, 0));
    assert.deepEqual([other.finish(other.move(at(9, 0))), slow.result], ["arrived", undefined]);
  });

  it("let the old walk go on meanwhile, and join it without a jump", async () => {
    const { me, run, finish } = searcher();
    me.move(at(1, 0));
    run(600);
    const request = me.move(BEHIND);
    run(300);
    const before = me.pose();
    await finish(0);
    assertNear(me.pose().z, before.z);
    assert.deepEqual([before.speed, me.pose().speed, me.finish(request)], [3, 3, "arrived"]);
  });

  it("are made again when a wall has gone up across the result", async () => {
    const { me, run, world, finish } = searcher();
    const request = me.move(BEHIND);
    world.setBlocked({ x: 5, z: 1 }, true);
    await finish(0);
    assert.equal(me.character.plan.segments.length, 0);
    run(100);
    await finish(1);
    assert.equal(me.finish(request), "arrived");
  });

  it("are made again when the way has opened since a partial result", async () => {
    const { me, run, world, finish } = searcher();
    const request = me.move(BEHIND);
    world.setBlocked({ x: 5, z: 2 }, false);
    await finish(0, { outcome: "partial", reason: "no-route", points: [world.terrain.locate(at(1, 5))] });
    run(100);
    await finish(1);
    assert.equal(me.finish(request), "arrived");
  });

  it("never join a route by a leg that grazes a corner", async () => {
    const { me, world, finish } = searcher();
    const points = [at(1, 1), { x: 9, z: 1.694, surface: 0 }].map((spot) => world.terrain.locate(spot));
    me.finish(me.move({ x: 1, z: 1.694 }));
    me.move(BEHIND);
    await finish(0, { outcome: "arrived", points });
    assert.ok(
      me.character.plan.segments.some(({ to }) => to.z === 1.5),
      "goes by the route's own start",
    );
  });

  it("answer busy when the workers are, and leave the old walk alone", async () => {
    const { me, run, finish } = searcher();
    const old = me.move(at(1, 0));
    run(100);
    const request = me.move(BEHIND);
    await finish(0, "busy");
    assert.deepEqual([request.result, me.finish(old)], ["busy", "arrived"]);
  });

  it("answer busy, and report the error, when a worker fails", async () => {
    const { me, searches, errors } = searcher();
    const request = me.move(BEHIND);
    const error = new Error("out of memory");
    searches[0].fail(error);
    await setImmediate();
    assert.deepEqual([request.result, errors], ["busy", [error]]);
  });
});
