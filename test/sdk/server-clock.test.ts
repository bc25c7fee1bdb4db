import assert from "node:assert/strict";
import { FakeClock } from "../../sim/cluster/fake-clock.ts";
import { CLIENT_PING_INTERVAL_MS, ServerClock } from "../../src/sdk/server-clock.ts";
import { oneWayDelayMs } from "../../src/server/link-simulator.ts";
import { seededRandom } from "../../src/world/random.ts";
import { assertWithin } from "../support/screen.ts";

function pinging(conditions, seed = 1, intervalMs = undefined) {
  const local = new FakeClock();
  const random = seededRandom(seed);
  const link = { ...conditions, offsetMs: 5000, extraUpMs: 0, pings: 0 };
  const send = (sentAt) => {
    link.pings++;
    const arrival = sentAt + oneWayDelayMs(link, random) + link.extraUpMs;
    const serverTime = arrival + link.offsetMs;
    local.at(arrival + oneWayDelayMs(link, random), () => clock.onPong([sentAt, serverTime]));
  };
  const clock = new ServerClock(local, send, intervalMs);
  clock.ping();
  local.runSync(10_000);
  const errorMs = () => clock.now() - local.now() - link.offsetMs;
  /** Gives the worst error meanwhile. */
  function run(ms) {
    let worstMs = 0;
    for (let elapsed = 0; elapsed < ms; elapsed += 10) {
      const before = [clock.now(), clock.earliestArrival()];
      local.runSync(10);
      assert.ok(clock.now() > before[0] && clock.earliestArrival() > before[1], "time ran backward");
      worstMs = Math.max(worstMs, Math.abs(errorMs()));
    }
    return worstMs;
  }
  return { clock, link, run, errorMs, serverTime: () => local.now() + link.offsetMs };
}

describe("a client's clock", () => {
  it("finds the server's time and the round trip through jitter and loss", () => {
    for (let seed = 1; seed <= 20; seed++) {
      const { clock, run } = pinging({ roundTripMs: 250, jitter: 0.2, loss: 0.03 }, seed);
      assertWithin(run(60_000), 0, 10);
      assertWithin(clock.roundTripMs, 225, 275);
    }
  });

  it("pings seldom once it is settled", () => {
    const { link, run } = pinging({ roundTripMs: 150, jitter: 0.2 });
    link.pings = 0;
    run(60_000);
    assertWithin(link.pings, 25, 35);
  });

  it("pings every 10 s while answers agree with it, and within 2 s of one that does not", () => {
    const { clock, link, run, serverTime } = pinging({ roundTripMs: 100 }, 1, CLIENT_PING_INTERVAL_MS);
    const ask = (id) => {
      clock.onRequest(id);
      run(link.roundTripMs);
      clock.onAnswer(id, serverTime() - link.roundTripMs / 2);
    };
    link.pings = 0;
    for (let second = 0; second < 54; second++) {
      run(900);
      ask(second);
    }
    assert.equal(link.pings, 6);
    link.roundTripMs = 300;
    run(900);
    ask(54);
    run(3000);
    assert.equal(Math.round(clock.roundTripMs), 300);
  });

  it("follows a small change in the link from answers alone", () => {
    const { clock, link, run, serverTime } = pinging({ roundTripMs: 90 }, 1, 3_600_000);
    for (let id = 1; id <= 32; id++) {
      run(300);
      clock.onRequest(id);
      run(100);
      clock.onAnswer(id, serverTime() - 50);
    }
    assert.deepEqual([Math.round(clock.roundTripMs), link.pings], [100, 16]);
  });

  it("does not keep pinging quickly on a link that never settles", () => {
    const { link, run } = pinging({ roundTripMs: 10 });
    link.pings = 0;
    for (let step = 0; step < 600; step++) {
      link.roundTripMs = step % 2 === 0 ? 10 : 80;
      run(200);
    }
    assertWithin(link.pings, 60, 100);
  });

  for (const [before, after] of [
    [20, 400],
    [400, 20],
    [250, 150],
    [150, 800],
  ]) {
    it(`follows a round trip that goes from ${before} to ${after} ms`, () => {
      const { clock, link, run } = pinging({ roundTripMs: before, jitter: 0.2 });
      link.roundTripMs = after;
      assertWithin(run(10_000), 0, after / 10 + 10);
      assertWithin(clock.roundTripMs, after * 0.85, after * 1.15);
    });
  }

  it("catches up soon after the device has slept", () => {
    const { link, run, errorMs } = pinging({ roundTripMs: 100, jitter: 0.2 });
    link.offsetMs += 600_000;
    run(3000);
    assertWithin(errorMs(), -10, 10);
  });

  it("slows down, and never steps back, when it finds itself ahead", () => {
    const { link, run, errorMs } = pinging({ roundTripMs: 100 });
    link.offsetMs -= 300;
    run(7000);
    assertWithin(errorMs(), -1, 1);
  });

  it("is not misled by a long stall, and goes on after a ping is lost", () => {
    const { clock, link, run } = pinging({ roundTripMs: 100 });
    link.extraUpMs = 40_000;
    run(35_000);
    Object.assign(link, { extraUpMs: 0, roundTripMs: 200 });
    assertWithin(run(45_000), 0, 1);
    assert.equal(Math.round(clock.roundTripMs), 200);
  });
});
