import assert from "node:assert/strict";
import { assertNear, assertWithin, EAST, eastward, FRAME_MS, SOUTH, stage, steps } from "../support/screen.ts";

const steersOf = (link) => link.sent.filter(({ type }) => type === "steer");

describe("held keys", () => {
  it("are sent at once when they change, and otherwise once a second with the same id", async () => {
    const { sim, me, link } = await stage();
    const start = sim.clock.now();
    for (let time = 0; time < 3500; time += 10) {
      void me.steer(time < 2200 ? EAST : { ...SOUTH, sprint: time >= 2210 });
      await sim.run(10);
    }
    const sent = steersOf(link).map(({ time, message }) => `${message.id} at ${Math.round(time - start)}`);
    assert.deepEqual(sent, ["1 at 0", "1 at 1000", "1 at 2000", "2 at 2200", "3 at 2210", "3 at 3210"]);
  });

  it("send ten changes a second from a stick, the last among them, and none for a tremble", async () => {
    const { sim, me, link } = await stage();
    for (let frame = 0; frame <= 240; frame++) {
      void me.steer({ heading: 0.1 + Math.min(frame, 120) / 100 + (frame % 2) / 1000 });
      await sim.run(FRAME_MS);
    }
    assertWithin(new Set(steersOf(link).map(({ message }) => message.id)).size, 18, 21);
    assertWithin(sim.truePose("me").heading, 1.28, 1.32);
  });

  it("are no longer repeated after a stop", async () => {
    const { sim, me, link } = await stage();
    const held = me.steer(EAST);
    await sim.run(500);
    void me.stop();
    await sim.run(5000);
    assert.deepEqual([(await held).outcome, steersOf(link).length], ["stopped", 1]);
  });

  it("expire 3 s after the last one heard, and can be pressed again", async () => {
    const { sim, me, link } = await stage();
    const held = me.steer(EAST);
    link.freeze(6000);
    const { outcome, reason, pose } = await sim.until(held);
    assert.deepEqual([outcome, reason], ["stopped", "expired"]);
    assertWithin(pose.x - 10.5, 8.24, 8.26);
    assertNear(me.pose(), pose);
    void me.steer(EAST);
    await sim.run(1000);
    assert.equal(sim.truePose("me").speed, 3);
  });

  for (const [roundTripMs, prediction] of [
    [250, true],
    [250, false],
    [800, true],
  ]) {
    it(`move evenly on every screen at ${roundTripMs} ms with jitter, prediction ${prediction}`, async () => {
      const { me, film } = await stage({ roundTripMs, jitter: 0.2, prediction });
      void me.steer(EAST);
      film(2000);
      const frames = film(20_000);
      for (const step of ["own", "seen"].flatMap((view) => steps(frames, view, eastward))) {
        // A clock that is being corrected runs a tenth faster or slower.
        assertWithin(step, 0.044, 0.056);
      }
    });
  }

  for (const fps of [30, 60, 144]) {
    it(`never step back on a straight walk and stop at ${fps} frames a second`, async () => {
      for (const [seed, roundTripMs] of [20, 150, 250, 250, 250, 800].entries()) {
        for (const prediction of [true, false]) {
          const { me, film, look } = await stage({ seed, roundTripMs, jitter: 0.2, prediction, frameMs: 1000 / fps });
          for (let walk = 0; walk < 8; walk++) {
            void (walk % 2 === 0 ? me.steer(EAST) : me.moveTo({ x: 110, z: 10.5 }));
            const frames = film(roundTripMs + 400 + 130 * walk);
            void me.stop();
            frames.push(...film(2 * roundTripMs + 500));
            assertWithin(Math.min(...steps(frames, "own", eastward)), -0.001, 0);
            assertNear(look().own, look().truth);
          }
        }
      }
    });
  }

  it("halt the picture where it is when released, however short the tap", async () => {
    for (const tapMs of [50, 100, 150, 300]) {
      const { me, film } = await stage({ roundTripMs: 250, jitter: 0.2 });
      void me.steer(EAST);
      film(tapMs);
      void me.stop();
      assert.equal(Math.max(...steps(film(180), "own")), 0);
    }
  });

  it("ease to the confirmed spot without interrupting an attack begun since the release", async () => {
    const { sim, me, film } = await stage({ roundTripMs: 250, jitter: 0.2 });
    void me.steer(EAST);
    film(1000);
    const stopped = me.stop();
    film(100);
    void me.act("attack", { target: "watcher" });
    for (let frame = 1; frame < 30; frame++) {
      assertWithin(steps(film(FRAME_MS), "own")[0], 0, 0.02);
      assertWithin(me.self.action().elapsedMs / (frame * FRAME_MS), 0.89, 1.11);
    }
    assertNear(me.pose(), (await sim.until(stopped)).pose);
  });

  it("carry a client that lies about time and floods input no further than an honest one", async () => {
    const { sim, me, watcher } = await stage({ roundTripMs: 100 });
    const cheat = sim.linkOf(watcher);
    const keys = { heading: 0, forward: 1, turn: 0, sprint: true };
    void me.steer(keys);
    for (let id = 1; id <= 2000; id++) {
      const time = sim.clock.now() + (id % 2 === 0 ? 1e6 : -1e6);
      cheat.send("steer", { id, ...keys, time, roundTripMs: 5000, speed: 50 });
      cheat.send("ping", time);
      sim.clock.runSync(3.7);
    }
    const honest = sim.truePose("me").x;
    assertWithin(honest, 40, 45);
    assertWithin(sim.truePose("watcher").x, 20, honest);
  });
});
