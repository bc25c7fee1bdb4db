import assert from "node:assert/strict";
import { distance } from "../../src/world/geometry.ts";
import { at, level } from "../support/route-worlds.ts";
import {
  assertNear,
  assertWithin,
  EAST,
  eastward,
  FRAME_MS,
  SOUTH,
  START,
  stage,
  steps,
  WEST,
  worldOf,
} from "../support/screen.ts";

const FAR_EAST = { x: 110, z: 10.5 };
const INPUTS = { click: (me) => me.moveTo(FAR_EAST), key: (me) => me.steer(EAST) };
/** Ground covered from rest in the 500 ms that prediction may run. */
const PREDICTED_M = 0.75;

describe("prediction", () => {
  for (const [name, give] of Object.entries(INPUTS)) {
    it(`starts on the frame after a ${name}`, async () => {
      for (const roundTripMs of [20, 250, 800]) {
        const { me, film } = await stage({ roundTripMs, jitter: 0.2 });
        void give(me);
        assertWithin(steps(film(FRAME_MS), "own", eastward)[0], 0.0005, 0.02);
      }
    });

    it(`when off, moves nothing before a ${name} is approved`, async () => {
      const { me, film } = await stage({ prediction: false });
      void give(me);
      assert.equal(Math.max(...steps(film(185), "own")), 0);
      assert.ok(film(100).at(-1).own.x > START.x);
    });

    it(`runs 500 ms ahead of a late answer to a ${name}, waits, and then goes where the server says`, async () => {
      const { me, link, film } = await stage();
      link.stall(2000);
      void give(me);
      const waiting = film(2000).at(-1);
      assertWithin(waiting.own.x - START.x, PREDICTED_M - 0.02, PREDICTED_M);
      assert.deepEqual([waiting.own.speed, waiting.truth.x], [0, START.x]);
      const frames = film(1500);
      assertWithin(Math.max(...steps(frames, "own")), 0, 0.07);
      assertWithin(frames.at(-1).own.x - frames.at(-1).truth.x, 0.28, 0.31);
    });

    it(`runs no further when the answer to a ${name} is cut off, and decides no outcome`, async () => {
      const { sim, me, link } = await stage();
      const result = give(me);
      link.cut();
      const { outcome, pose } = await sim.until(result);
      await sim.run(5000);
      assert.deepEqual([outcome, pose.x], ["disconnected", START.x]);
      assertWithin(me.pose().x - START.x, 0, PREDICTED_M);
    });
  }

  it("starts a horse's turn on the spot on the next frame", async () => {
    const { sim, me, film } = await stage({ roundTripMs: 250, jitter: 0.2 });
    await sim.until(me.interact("horse"));
    film(500);
    void me.moveTo({ x: START.x, z: START.z + 1 });
    assertWithin(film(FRAME_MS)[1].own.heading, 0.01, 0.05);
  });

  it("faces a wall on the next frame, though there is nowhere to go", async () => {
    const { me, film } = await stage({ at: { x: 0.312, z: 5, surface: 0 }, roundTripMs: 250, jitter: 0.2 });
    void me.steer(WEST);
    assertWithin(Math.abs(film(FRAME_MS)[1].own.heading), 3.14, 3.15);
  });

  it("turns evenly under a held turn key", async () => {
    const { me, film } = await stage({ roundTripMs: 250, jitter: 0.2 });
    void me.steer({ forward: 0, turn: -1 });
    for (const turn of steps(film(1000), "own", (from, to) => from.heading - to.heading))
      assertWithin(turn, 0.03, 0.07);
  });

  it("draws one's character where it will be when an input arrives", async () => {
    const { me, film } = await stage({ roundTripMs: 400 });
    void me.moveTo(FAR_EAST);
    film(1000);
    for (const { own, truth } of film(1000)) assertWithin(own.x - truth.x, 0.59, 0.605);
  });

  it("needs no correction on a steady link, with several inputs unanswered and walls about", async () => {
    const world = worldOf([level(["........", "..##....", "...#..#.", "........", "........"])]);
    const { me, film } = await stage({ world, at: at(0, 0), roundTripMs: 400 });
    const corrections = [];
    me.on("plan", () => corrections.push(me.diagnostics().correctionM));
    for (const move of [EAST, at(4, 2), SOUTH, at(7, 4), at(0, 2), WEST, EAST, at(5, 0), SOUTH]) {
      void ("heading" in move ? me.steer(move) : me.moveTo(move));
      film(move === SOUTH ? 900 : 170);
    }
    assert.ok(corrections.length >= 9);
    assertWithin(Math.max(...corrections), 0, 0.015);
  });

  it("reports as a correction all the way that the picture has to go after a stop", async () => {
    const { me, film } = await stage({ roundTripMs: 250, jitter: 0.2 });
    void me.steer(EAST);
    film(1500);
    void me.stop();
    const frames = film(1000);
    const easedM = distance(frames[0].own, frames.at(-1).own);
    assertWithin(easedM, 0.01, 0.2);
    assertWithin(me.diagnostics().correctionM, easedM - 0.002, easedM + 0.002);
  });

  it("replays an input no earlier than the answer to the one before it", async () => {
    const { me, link, film } = await stage({ roundTripMs: 100 });
    link.stall(400);
    void me.steer(EAST);
    film(100);
    link.stall(1000);
    void me.steer(SOUTH);
    film(100);
    link.stall(0);
    // The first answer says that the walk began only at 450 ms, so the turn cannot have come before.
    assertWithin(film(800).at(-1).own.z - START.z, 0, 0.2);
  });

  it("goes at most 500 ms beyond the approved stretch when the link stalls under held keys", async () => {
    const { me, link, film } = await stage();
    void me.steer(EAST);
    film(2000);
    link.stall(10_000);
    const { own } = film(2500).at(-1);
    assert.equal(own.speed, 0);
    assertWithin(own.x - me.diagnostics().serverPose.x, 1.49, 1.51);
    void me.steer(SOUTH);
    assertNear(film(1000).at(-1).own, own);
  });

  it("is dropped at once when the request is refused", async () => {
    const { sim, me, film } = await stage({ roundTripMs: 400 });
    void me.steer(EAST);
    sim.clock.runSync(1);
    const frames = film(150);
    assert.ok(frames.at(-1).own.x > START.x);
    const [{ room, resident }] = sim.ownersOf("me");
    room.area.fall(resident);
    const { outcome } = await sim.until(me.steer(SOUTH));
    assert.equal(outcome, "rejected");
    for (const { own } of film(300)) assertNear(own, START);
  });

  it("settles again when the latency changes in mid-walk, and never steps back meanwhile", async () => {
    const { me, link, film } = await stage({ roundTripMs: 40 });
    void me.steer(EAST);
    film(1000);
    for (const roundTripMs of [400, 60]) {
      link.conditions = { roundTripMs };
      const frames = film(10_000);
      assertWithin(Math.min(...steps(frames, "own", eastward)), 0.04, 0.051);
      const leadMs = (frames.at(-1).own.x - frames.at(-1).truth.x) / 0.003;
      assertWithin(leadMs, roundTripMs / 2 - 5, roundTripMs / 2 + 2);
    }
  });

  it("can be switched off in play", async () => {
    const { me, film } = await stage();
    void me.steer(EAST);
    film(1000);
    me.prediction = false;
    for (const { own, truth } of film(500)) assertNear(own, truth, 0.01);
  });
});
