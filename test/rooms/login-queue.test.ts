import assert from "node:assert/strict";
import { isPlaying, LATE_MS, LoginQueue, MAX_WAITING } from "../../src/rooms/login-queue.ts";

function queueWith(capacity, players) {
  const clock = { time: 0, now: () => clock.time };
  const limits = { maxPlayers: Infinity, crowdedAbove: Infinity, ...capacity };
  return { clock, players, queue: new LoginQueue(limits, clock, () => Object.entries(players)) };
}

describe("a process's login queue", () => {
  it("lets the place of someone who stops asking lapse", () => {
    const { queue, clock } = queueWith({ maxPlayers: 1 }, { square: 1 });
    const { retryMs } = queue.enter("ada", "square");
    queue.enter("bo", "square");
    clock.time = retryMs + LATE_MS;
    assert.equal(queue.keepPlace("bo").place, 2);
    clock.time += 1000;
    assert.equal(queue.keepPlace("bo").place, 1);
    assert.equal(queue.enter("ada", "square").place, 2);
  });

  it("frees a seat that is never taken", () => {
    const { queue, clock } = queueWith({ maxPlayers: 1 }, {});
    assert.equal(queue.enter("ada", "square"), undefined);
    clock.time = 14_000;
    assert.equal(queue.enter("bo", "square").place, 1);
    clock.time = 16_000;
    assert.equal(queue.enter("bo", "square"), undefined);
  });

  it("gives a full process's next space to the first whose room is not crowded", () => {
    const { queue, clock, players } = queueWith({ maxPlayers: 3, crowdedAbove: 2 }, { square: 2, field: 1 });
    const bound = Object.entries({ ada: "square", bo: "square", cy: "field", di: "wood" });
    const places = () => bound.map(([id, room]) => queue.enter(id, room)?.place);
    assert.deepEqual(places(), [1, 2, 1, 2]);
    players.field = 0;
    clock.time = 1000;
    assert.deepEqual(places(), [1, 2, undefined, 1]);
  });

  for (const limit of ["crowdedAbove", "maxPlayers"]) {
    it(`keeps a turn that has come when a player walks in past ${limit}, so that nobody slips back`, () => {
      const { queue, clock, players } = queueWith({ [limit]: 2 }, { square: 2 });
      for (const id of ["ada", "bo"]) queue.enter(id, "square");
      players.square = 1;
      clock.time = 1000;
      assert.equal(queue.keepPlace("bo").place, 1);
      players.square = 2;
      clock.time = 2000;
      assert.equal(queue.keepPlace("bo").place, 1);
      assert.equal(queue.enter("ada", "square"), undefined);
    });
  }

  it("tells nobody a higher number when another room stops being crowded, and keeps their order", () => {
    const { queue, clock, players } = queueWith({ maxPlayers: 4, crowdedAbove: 3 }, { square: 3, field: 1 });
    const bound = Object.entries({ ada: "square", bo: "square", cy: "wood" });
    const places = () => bound.map(([id, room]) => queue.enter(id, room)?.place);
    assert.deepEqual(places(), [1, 2, 1]);
    Object.assign(players, { square: 1, field: 3 });
    clock.time = 1000;
    assert.deepEqual(places(), [1, 2, 1]);
    players.field = 2;
    clock.time = 2000;
    assert.deepEqual(places(), [undefined, 1, 1]);
  });

  it("turns newcomers away once it is full, but not players", () => {
    const { queue } = queueWith({ maxPlayers: 1 }, { square: 1 });
    for (let id = 0; id < MAX_WAITING; id++) queue.enter(`${id}`, "square");
    assert.equal(queue.enter("late", "square"), "full");
    queue.seat("player", "square");
    assert.equal(queue.enter("player", "square"), undefined);
  });

  it("takes someone for a player who resumes after their process died, or soon after playing", () => {
    const day = 86_400_000;
    assert.equal(isPlaying({ isOrphaned: true, record: { playedAt: 0 } }, true, day), true);
    assert.equal(isPlaying({ record: { playedAt: 0 } }, true, 60_000), true);
    assert.equal(isPlaying({ record: { playedAt: 0 } }, false, 60_000), false);
    assert.equal(isPlaying({ record: { playedAt: 0 } }, true, day), false);
  });
});
