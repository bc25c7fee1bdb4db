// Faults that only bad timing shows, each cut down to the moment that matters.
import assert from "node:assert/strict";
import { angleBetween } from "../../sim/checker/motion.ts";
import {
  borderland,
  chair,
  endOf,
  inOneProcessAndTwo,
  NORTH_EAST,
  processOf,
  untilBetweenRooms,
} from "../support/borderland.ts";
import { play } from "../support/games.ts";
import { at } from "../support/route-worlds.ts";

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
