import assert from "node:assert/strict";
import { eventsOf } from "../support/borderland.ts";
import { play } from "../support/games.ts";

describe("two logins that both resume after a kill has lost the word of the second", () => {
  it("end with the second alone in the game", async () => {
    const sim = await play({}, { processes: 1 });
    const first = await sim.join("me", { link: { roundTripMs: 50 } });
    await sim.run(5000);
    sim.linkOf(first).freeze(10_000);
    sim.linkOf(first).cut();
    const second = await sim.join("me", { link: { roundTripMs: 50 } });
    const events = eventsOf(first);
    sim.linkOf(second).freeze(15_000);
    sim.processes[0].kill();
    await sim.until(sim.replaceProcess());
    await sim.run(25_000);
    assert.deepEqual([events.at(-1), second.isInGame], ["disconnect replaced", true]);
  });
});
