import assert from "node:assert/strict";
import { FakeClock } from "../../sim/cluster/fake-clock.ts";
import { keepBeat } from "../../src/rooms/beat.ts";

describe("rooms' ticks", () => {
  it("are spread over the period, and are so again after a stall has made them all late", () => {
    const clock = new FakeClock();
    let stalledUntil = 0;
    const stalling = {
      now: () => clock.now(),
      at: (time, callback) => clock.at(time, () => clock.at(Math.max(clock.now(), stalledUntil), callback)),
    };
    const times = [];
    for (let room = 0; room < 20; room++) keepBeat(stalling, 200, room, () => times.push(clock.now()));
    stalledUntil = clock.now() + 500;
    clock.runSync(1000);
    times.length = 0;
    clock.runSync(1000);
    assert.equal(times.length, 100);
    assert.ok(times.slice(1).every((time, index) => time - times[index] >= 5));
  });

  it("come less often while they are late", () => {
    const clock = new FakeClock();
    const lagging = { now: () => clock.now(), at: (time, callback) => clock.at(time + 25, callback) };
    const times = [];
    keepBeat(lagging, 200, 0, () => times.push(clock.now()));
    clock.runSync(2000);
    assert.deepEqual(new Set(times.slice(1).map((time, index) => time - times[index])), new Set([250]));
  });

  it("stop when told to, from within a tick too", () => {
    const clock = new FakeClock();
    let ticks = 0;
    const stop = keepBeat(clock, 200, 1, () => ++ticks === 3 && stop());
    clock.runSync(2000);
    assert.equal(ticks, 3);
  });
});
