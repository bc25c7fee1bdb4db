import assert from "node:assert/strict";
import { distance, wrapAngle } from "../../src/world/geometry.ts";
import { seededRandom } from "../../src/world/random.ts";
import { at, door, flight, level, openRows, randomRows, rect } from "../support/route-worlds.ts";
import {
  assertNear,
  assertWithin,
  EAST,
  FRAME_MS,
  isOnOpenGround,
  SOUTH,
  START,
  stage,
  steps,
  WEST,
  worldOf,
} from "../support/screen.ts";

const FAR_EAST = { x: 110, z: 10.5 };

describe("dead reckoning", () => {
  it("draws a walker where it is now, while it speeds up too, whatever the latency", async () => {
    for (const roundTripMs of [20, 250, 800]) {
      const { me, film } = await stage({ roundTripMs, prediction: false });
      void me.moveTo(FAR_EAST, { sprint: true });
      film(roundTripMs + 450);
      for (const { own, seen, truth } of film(25_000)) {
        assertNear(own, truth, 0.01);
        assertNear(seen, truth, 0.01);
      }
    }
  });

  it("blends late news in within 250 ms, without a jump", async () => {
    const { sim, me, watcher, film } = await stage({ roundTripMs: 300 });
    void me.steer(EAST);
    film(2000);
    const heard = () => sim.linkOf(watcher).state.characters.get("me").heading !== 0;
    void me.steer(WEST);
    while (!heard()) film(FRAME_MS);
    const frames = film(240);
    assertWithin(distance(frames[0].seen, frames[0].truth), 0.6, 2.2);
    assertWithin(Math.max(...steps(frames, "seen")), 0, 0.25);
    assertNear(frames.at(-1).seen, frames.at(-1).truth, 0.01);
  });

  it("turns a horse smoothly when the news of its turn comes late", async () => {
    const { sim, me, film } = await stage({ roundTripMs: 400 });
    await sim.until(me.interact("horse"));
    void me.steer(EAST);
    film(2000);
    void me.steer(SOUTH);
    const frames = film(2000);
    const turns = steps(frames, "seen", (from, to) => Math.abs(wrapAngle(to.heading - from.heading)));
    assertWithin(Math.max(...turns), 0.04, 0.15);
    assertWithin(frames.at(-1).seen.heading, 1.57, 1.571);
  });

  it("halts at the end of the approved stretch when the link stalls, and then catches up", async () => {
    const { sim, me, watcher, film } = await stage();
    void me.steer(EAST);
    const before = film(2000).at(-1);
    sim.linkOf(watcher).stall(3500);
    const stalled = film(3400).at(-1);
    assert.equal(stalled.seen.speed, 0);
    assertWithin(stalled.seen.x - before.truth.x, 1.5, 4.5);
    const after = film(500).at(-1);
    assertNear(after.seen, after.truth, 0.01);
  });

  for (const frozenMs of [200, 500, 1000]) {
    for (const first of ["news", "frame"]) {
      it(`is simply right after ${frozenMs} ms frozen, when the ${first} comes first`, async () => {
        const { sim, me, watcher, film, look } = await stage({ roundTripMs: 20 });
        void me.steer(EAST);
        film(1000);
        // So that the news of the turn is among what waits.
        sim.clock.runSync(180 - ((sim.clock.now() - sim.linkOf(watcher).state.characters.get("me").time) % 200) + 200);
        look();
        void me.steer(SOUTH);
        sim.linkOf(watcher).freeze(frozenMs);
        sim.clock.runSync(frozenMs - 0.01);
        if (first === "frame") look();
        sim.clock.runSync(1);
        for (const { seen, truth } of film(1000)) assertNear(seen, truth, 0.01);
      });
    }

    it(`loses none of one's own distance in ${frozenMs} ms frozen`, async () => {
      const { sim, me, link, film } = await stage();
      void me.steer(EAST);
      const before = film(1500).at(-1);
      link.freeze(frozenMs);
      sim.clock.runSync(frozenMs);
      const frames = film(2000);
      assertNear(frames[0].own, { x: before.own.x + 0.003 * frozenMs, z: START.z }, 0.01);
      for (const step of steps(frames, "own")) assertWithin(step, 0.048, 0.052);
    });
  }

  it("is simply right after ten minutes in a hidden tab", async () => {
    const { sim, me, watcher, film } = await stage();
    sim.linkOf(watcher).freeze(600_000);
    for (let leg = 0; leg < 60; leg++) {
      void me.moveTo({ x: leg % 2 === 0 ? 110 : 1, z: leg });
      sim.clock.runSync(10_000);
    }
    for (const { seen, truth } of film(3000)) assertNear(seen, truth, 0.01);
    assert.equal(sim.truePose("me").speed, 3);
  });

  it("does not blend a teleport, even a short one", async () => {
    const { sim, me, film } = await stage();
    void me.steer(EAST);
    film(1000);
    void me.steer(WEST);
    film(330);
    const to = { x: 12, z: 12 };
    await sim.game.teleport("me", to);
    for (const frame of film(1000)) {
      for (const pose of [frame.own, frame.seen]) assert.ok(pose.z === START.z || distance(pose, to) === 0);
    }
    assertNear(me.pose(), to);
  });
});

describe("corrections", () => {
  /** Changes course often, on a link so poor that most of what is drawn is a correction. */
  async function wander(options, act, check) {
    const scene = await stage({ roundTripMs: 400, jitter: 0.5, ...options });
    const random = seededRandom(options.seed);
    for (let move = 0; move < 60; move++) {
      act(scene.me, random);
      check(scene.film(100 + 700 * random()), scene);
    }
    void scene.me.stop();
    const { own, seen, truth } = scene.film(1500).at(-1);
    for (const pose of [own, seen]) assertNear(pose, truth);
  }

  const anyMove = (width, depth) => (me, random) => {
    const [choice, sprint] = [random(), random() < 0.5];
    if (choice < 0.1) void me.stop();
    else if (choice < 0.5) void me.moveTo({ x: random() * width, z: random() * depth }, { sprint });
    else void me.steer({ heading: (Math.floor(random() * 8) * Math.PI) / 4, sprint });
  };

  function assertOnOpenGround(frames, { world }) {
    for (const pose of frames.flatMap(({ own, seen }) => [own, seen])) {
      assert.ok(isOnOpenGround(world, pose), `in a wall at ${JSON.stringify(pose)}`);
    }
  }

  it("go round corners, never through them", async () => {
    for (let seed = 1; seed <= 10; seed++) {
      const world = worldOf([level(randomRows(seededRandom(seed), 16, 16, 0.15))]);
      await wander({ seed, world, at: world.spawnSpot(seededRandom(seed)) }, anyMove(16, 16), assertOnOpenGround);
    }
  });

  it("change height and floor only by the stairs", async () => {
    const floorsSeen = new Set();
    for (let seed = 1; seed <= 10; seed++) {
      const levels = [level(openRows(8, 2)), level(openRows(8, 2), { floor: 1, baseHeight: 2 })];
      const world = worldOf(levels, [flight(rect(2, 0, 3, 2), "east", 0, 1)]);
      await wander({ seed, world, at: at(0, 0) }, anyMove(8, 2), (frames, scene) => {
        assertOnOpenGround(frames, scene);
        for (const view of ["own", "seen"]) {
          steps(frames, view, (from, to) => {
            floorsSeen.add(to.floor);
            assertWithin(Math.abs(to.y - from.y), 0, (distance(from, to) * 2) / 3 + 1e-6);
            if (from.floor !== to.floor) assertWithin(to.x, 2, 5);
          });
        }
      });
    }
    assert.deepEqual([...floorsSeen].sort(), [0, 1]);
  });

  it("never show anyone in a door that the client knows is closed", async () => {
    for (let seed = 1; seed <= 60; seed++) {
      const world = worldOf([level(["...#...", ".......", "...#..."])], [], [door("door", rect(3, 1))]);
      const { me, watcher, film } = await stage({ seed, world, at: at(1, 1), roundTripMs: 400, jitter: 0.5 });
      const random = seededRandom(seed);
      for (let frame = 0; frame < 1500; frame++) {
        if (random() < 0.03) world.setDoor("door", { open: !world.terrain.door("door").open });
        if (random() < 0.03) void [() => me.stop(), () => me.steer(EAST), () => me.steer(WEST)][frame % 3]();
        const { own, seen } = film(FRAME_MS)[1];
        assert.ok(isOnOpenGround(me, own), `seed ${seed}: drew itself at ${own.x}`);
        assert.ok(isOnOpenGround(watcher, seen), `seed ${seed}: saw the other at ${seen.x}`);
      }
    }
  });

  it("hold a walker at a closed door before the server has said so", async () => {
    const world = worldOf([level(["........."])], [], [door("door", rect(5, 0), { open: true })]);
    const { me, film } = await stage({ world, at: at(0, 0), roundTripMs: 400 });
    void me.moveTo(at(8, 0));
    film(500);
    world.setDoor("door", { open: false });
    const frames = film(3000);
    for (const view of ["own", "seen"]) assertWithin(Math.max(...frames.map((frame) => frame[view].x)), 4.68, 4.7);
  });
});
