import assert from "node:assert/strict";
import { endTimeOf, stanceAt } from "../../src/movement/plan.ts";
import { seededRandom } from "../../src/world/random.ts";
import { arena, assertNear, field, twoFloors, worldOf } from "../support/arena.ts";
import { generateWorld } from "../support/generated-world.ts";
import { gap } from "../support/route-judge.ts";
import { at, level, openRows, rect } from "../support/route-worlds.ts";

const DEGREE = Math.PI / 180;

function driver(world = field(), spot = at(10, 10), options = {}) {
  const stage = arena(world);
  return { ...stage, me: stage.add(spot, options) };
}

/** Walks at a point from 2 m away, and holds on for 4 s. Gives the last pose. */
function aimAt(world, { x, z, surface = 0 }, heading, sprint) {
  const from = { x: x - 2 * Math.cos(heading), z: z - 2 * Math.sin(heading), surface };
  return driver(world, from).me.hold({ heading, sprint }, 4000).at(-1);
}

describe("held keys", () => {
  it("speed up at 6 m/s², and reverse slowly by way of a standstill", () => {
    const { me } = driver();
    const forward = me.hold({ heading: 0 }, 1000);
    assertNear(forward[9].speed, 1.2);
    assertNear(forward.at(-1).x, 10.5 + 3 - 0.75);
    const back = me.hold({ heading: 0, forward: -1 }, 1000);
    assert.deepEqual([back[24].speed, back.at(-1).speed, back.at(-1).heading], [0, -1.5, 0]);
  });

  it("turn at the gait's rate, on the spot or on the move", () => {
    for (const forward of [0, 1]) {
      const { me } = driver();
      assertNear(me.hold({ turn: -1, forward }, 500).at(-1).heading, 0, 0.01);
      assert.equal(gap(me.pose(), at(10, 10)) > 0, forward === 1);
    }
  });

  it("keep the speed through a change of direction, to a click and back", () => {
    const { me, run } = driver();
    me.hold({ heading: 0 }, 1000);
    for (const change of [() => me.steer({ heading: 2 }), () => me.move(at(50, 50)), () => me.steer({ heading: 1 })]) {
      change();
      assert.equal(me.pose().speed, 3);
      run(200);
    }
  });

  it("are approved 1.5 s ahead, and expire 3 s after the last repeat", () => {
    const { me, run, clock } = driver();
    const request = me.steer({ heading: 0 });
    assert.equal(endTimeOf(me.character.plan) - clock.now(), 1500);
    run(1030);
    me.steer({ heading: 2, sprint: true }, request.id);
    const expiry = clock.now() + 3000;
    for (; clock.now() < expiry; run(10)) {
      assert.equal(request.result, undefined);
      assert.ok(endTimeOf(me.character.plan) <= Math.min(expiry, clock.now() + 1500));
    }
    run(200);
    assert.deepEqual([request.result, me.pose().z], ["stopped expired", 10.5]);
    assertNear(me.pose().x, 10.5 + 3 * 4.03 - 0.75, 0.01);
    me.steer({ heading: 0 }, request.id);
    run(500);
    assert.equal(me.pose().speed, 0);
  });

  it("run on without a stutter however unevenly the repeats come", () => {
    const { area, me, run, clock } = driver();
    const random = seededRandom(1);
    const startTime = clock.now();
    const { id } = me.steer({ heading: 0 });
    let shown = me.character.plan;
    area.movers.on("planned", () => {
      const { plan } = me.character;
      for (const time of [clock.now(), endTimeOf(shown)]) assert.equal(stanceAt(plan, time).x, stanceAt(shown, time).x);
      shown = plan;
    });
    while (clock.now() - startTime < 20_000) {
      run(1 + Math.floor(random() * 2900));
      me.steer({ heading: 0 }, id);
    }
    assertNear(me.pose().x, 10.5 + (3 * (clock.now() - startTime)) / 1000 - 0.75, 0.02);
  });

  it("slide along a wall with the part of the push that runs along it, in a short plan", () => {
    const { me } = driver(field(), at(10, 0));
    const poses = me.hold({ heading: -60 * DEGREE }, 3000);
    assertNear(poses.at(-1).x - poses.at(-51).x, 1.5, 0.01);
    assertNear(poses.at(-1).z, 0.31);
    assert.ok(me.character.plan.segments.length <= 3);
  });

  it("stand still against a wall head on, and in a corner", () => {
    for (const heading of [-90 * DEGREE, -135 * DEGREE]) {
      const poses = driver(field(), at(1, 1)).me.hold({ heading }, 3000);
      assert.deepEqual(poses.at(-1), { ...poses[75], speed: 0 });
    }
  });

  it("slide round the end of a wall and go on", () => {
    const world = field();
    world.setBlocked(rect(12, 0, 1, 14), true);
    const { x, speed } = driver(world)
      .me.hold({ heading: 45 * DEGREE }, 4000)
      .at(-1);
    assert.ok(x > 15 && speed === 3);
  });

  it("get through a 1 m doorway from a little off its line, and by sliding along the wall to it", () => {
    const rows = openRows(30, 20).map((row, z) => (z === 10 ? row : `${row.slice(0, 6)}#${row.slice(7)}`));
    const aims = [-0.4, -0.3, 0, 0.3, 0.4].flatMap((off) => [
      [off, 0],
      [off / 2, 20],
      [off / 2, -20],
    ]);
    for (const [off, degrees] of [...aims, [-3, 45], [3, -45]]) {
      for (const sprint of [false, true]) {
        const { x } = aimAt(worldOf([level(rows)]), { x: 5.69, z: 10.5 + off }, degrees * DEGREE, sprint);
        assert.ok(x > 7, `${off} m off at ${degrees}°`);
      }
    }
  });

  it("get up and down 1 m stairs from a little off their line", () => {
    for (const off of [-0.4, -0.25, 0, 0.25, 0.4]) {
      for (const degrees of [-45, -10, 0, 10, 45]) {
        const up = aimAt(twoFloors(), { x: 5.69, z: 4.5 + off }, degrees * DEGREE, true);
        const down = aimAt(twoFloors(), { x: 10.31, z: 4.5 + off, surface: 1 }, (180 + degrees) * DEGREE, true);
        assert.deepEqual([up.surface, up.floor, down.surface, down.floor], [1, 1, 0, 0], `${off} m off at ${degrees}°`);
      }
    }
  });

  it("cross a bridge by its ramps, on foot and on a horse", () => {
    for (const mount of [undefined, "horse"]) {
      const world = generateWorld(2);
      const [near, far] = ["near-ramp", "far-ramp"].map((name) => world.surfaceNamed(name).stairs.landings[0].area);
      const { me } = driver(world, at(near.x, near.z), { mount });
      const heading = Math.atan2(far.z - near.z, far.x - near.x);
      me.hold({ heading, forward: 0 }, 1400);
      const crossed = new Set(me.hold({ heading }, 7000).map(({ surface }) => world.terrain.surfaces[surface].name));
      assert.deepEqual(
        [...crossed].filter((name) => name !== "ground"),
        ["near-ramp", "bridge", "far-ramp"],
      );
      assert.equal(me.pose().surface, 0);
    }
  });
});

describe("a flood of input", () => {
  const heading = 0.7;
  const floods = {
    directions: (me) => me.steer({ heading, sprint: true }),
    repeats: (me) => me.steer({ heading, sprint: true }, 1),
    clicks: (me) => me.move({ x: 10.5 + 85 * Math.cos(heading), z: 10.5 + 85 * Math.sin(heading) }, true),
    "clicks and directions": (me, count) => floods[count % 2 ? "clicks" : "directions"](me),
    "stops and directions": (me, count) => (count % 9 ? floods.directions(me) : me.stop()),
  };
  for (const [name, send] of Object.entries(floods)) {
    it(`in ${name} covers no more ground than an honest client`, () => {
      for (const everyMs of [1, 3, 7, 50]) {
        const [honest, flooder] = [driver(), driver()];
        for (const { me } of [honest, flooder]) me.hold({ heading, sprint: true }, 1000);
        honest.me.hold({ heading, sprint: true }, 2100);
        for (let count = 1; count <= 2100 / everyMs; count++, flooder.run(everyMs)) send(flooder.me, count);
        const [fair, flooded] = [honest, flooder].map(({ me }) => gap(me.pose(), at(10, 10)));
        assert.ok(flooded <= fair + 0.005, `${flooded} m against ${fair} m, every ${everyMs} ms`);
      }
    });
  }
});
