// Faults that only bad timing shows, each cut down to the moment that matters.
import assert from "node:assert/strict";
import { angleBetween } from "../../sim/checker/motion.ts";
import { DEFAULT_GAITS } from "../../src/movement/gait.ts";
import { placedPlan } from "../../src/movement/plan-edits.ts";
import { Prediction } from "../../src/sdk/display/prediction.ts";
import { worldOf } from "../support/arena.ts";
import {
  borderland,
  chair,
  endOf,
  inOneProcessAndTwo,
  NORTH_EAST,
  NORTH_WEST,
  processOf,
  SOUTH_EAST,
  seenBy,
  untilBetweenRooms,
} from "../support/borderland.ts";
import { play } from "../support/games.ts";
import { at, door, flight, level, openRows, rect } from "../support/route-worlds.ts";

inOneProcessAndTwo("a click and a stop that wait for a handover together", (start) => {
  it("leave the player facing as the server has it", async () => {
    const sim = await start();
    const me = await sim.join("me", { at: at(-3, -60) });
    sim.faults.storeDelayMs = 100;
    void me.moveTo(at(70, -60));
    await untilBetweenRooms(sim, "me");
    void me.moveTo(at(5, -40));
    await sim.until(me.stop());
    await sim.run(1000);
    assert.ok(angleBetween(sim.truePose("me").heading, 0) > 1);
    assert.ok(angleBetween(me.pose().heading, sim.truePose("me").heading) < 0.01);
  });
});

describe("a sitter whose teleport fails", () => {
  it("comes back standing if the seat has been taken meanwhile", async () => {
    const sim = await play({}, { world: borderland({ things: [chair("chair", at(-20, -60))] }) });
    const [me, rival] = [await sim.join("me", { at: at(-21, -60) }), await sim.join("rival", { at: at(-19, -60) })];
    await sim.join("far", { at: at(60, -60) });
    assert.equal(await endOf(sim, me.interact("chair")), "arrived");
    processOf(sim, NORTH_EAST).pause(3000);
    const teleport = sim.game.teleport("me", at(60, -60)).catch(() => "failed");
    await untilBetweenRooms(sim, "me");
    assert.equal(await endOf(sim, rival.interact("chair")), "arrived");
    assert.equal(await sim.until(teleport), "failed");
    await sim.run(500);
    assert.deepEqual([me.self.posture, rival.self.posture], ["standing", "sitting"]);
  });
});

describe("someone at the top of the stairs between two dungeon floors", () => {
  it("is seen from the foot of the entrance, which is still the region's", async () => {
    const floor = (number) => ({
      ...level(openRows(30, 10), { floor: number, baseHeight: 3 * number }),
      dungeon: "pit",
    });
    const flights = [flight(rect(4, 4, 6, 2), "west", 1, 0), flight(rect(20, 4, 6, 1), "west", 2, 1)];
    const sim = await play({}, { world: worldOf([level(openRows(40, 10)), floor(-1), floor(-2)], { flights }) });
    const me = await sim.join("me", { at: at(1, 4) });
    await sim.join("below", { at: at(21, 4, 4) });
    await sim.until(sim.game.moveTo("me", at(11, 4, 1)));
    await sim.run(8000);
    assert.deepEqual([me.room.key, me.pose().floor], [SOUTH_EAST, -1]);
    const [seen] = seenBy(me, "below").map((other) => other.pose());
    assert.deepEqual(seen, sim.truePose("below"));
  });
});

describe("processes whose clocks differ", () => {
  it("hand over a character whose plan starts in the taker's future", async () => {
    const takerIsBehind = new Set();
    for (let seed = 1; seed <= 6; seed++) {
      const world = borderland({ things: [door("door", rect(0, -60))] });
      const sim = await play({}, { world, seed, clockSkewMs: 400 });
      const me = await sim.join("me", { at: at(-1, -60) });
      assert.equal(await endOf(sim, me.interact("door")), "arrived");
      await sim.run(1000);
      takerIsBehind.add(processOf(sim, NORTH_EAST).clock.now() < processOf(sim, NORTH_WEST).clock.now());
    }
    assert.equal(takerIsBehind.size, 2);
  });
});

describe("a wall that is put up against someone who is between two rooms", () => {
  it("moves the body clear by a jump, which no client will blend", async () => {
    const sim = await play({}, { processes: 1 });
    const me = await sim.join("me", { at: { x: -3, z: -59.9, surface: 0 } });
    sim.faults.storeDelayMs = 100;
    const walk = me.moveTo({ x: 30, z: -60.2 });
    const [{ resident }] = sim.ownersOf("me");
    const { jumps } = resident;
    await untilBetweenRooms(sim, "me");
    sim.processes[0].worlds[0].setBlocked(rect(0, -61, 20, 1), true);
    assert.equal(await endOf(sim, walk), "blocked");
    assert.ok(sim.truePose("me").z > -59.7);
    assert.equal(sim.ownersOf("me")[0].resident.jumps, jumps + 1);
  });
});

describe("a simulated supervisor", () => {
  it("lets time pass between its tries while the store is away", async () => {
    const sim = await play({}, { processes: 1 });
    sim.faults.storeFailure = 1;
    const replacement = sim.replaceProcess();
    await sim.run(2000);
    sim.faults.storeFailure = 0;
    assert.ok((await sim.until(replacement)).isActing);
  });
});

describe("keys that were held when a frozen page lost its link", () => {
  it("are not repeated, though the repeat falls due before the page has seen their outcome", async () => {
    const sim = await play({}, { processes: 1 });
    const me = await sim.join("me");
    const link = sim.linkOf(me);
    const steering = me.steer({ heading: Math.PI });
    await sim.run(500);
    link.freeze(2000);
    link.cut();
    assert.equal(await endOf(sim, steering), "disconnected");
    assert.equal(await endOf(sim, me.moveTo(at(10, -20))), "arrived");
    assert.equal(link.sent.filter(({ type }) => type === "steer").length, 1);
  });
});

describe("an unanswered request for a thing on the map that a player has just left", () => {
  it("is not predicted", () => {
    const { terrain, navigator } = borderland({ hasCrypt: false });
    const prediction = new Prediction({ terrain, navigator, editedAt: 0 });
    const approved = placedPlan(terrain, at(0, 0), 0, 0);
    const target = { kind: "thing", thing: chair("throne", at(5, 5, 4)) };
    prediction.add(1, { kind: "goal", goal: { target, sprint: false } }, 100, 100);
    assert.deepEqual(prediction.expected(approved, DEFAULT_GAITS.foot), approved);
  });
});
