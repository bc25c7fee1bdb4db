import assert from "node:assert/strict";
import { simulate } from "../../sim/cluster/simulation.ts";
import { endTimeOf, stanceAt } from "../../src/movement/plan.ts";
import { staysUntil } from "../../src/rooms/agenda.ts";
import { distance } from "../../src/world/geometry.ts";
import { seededRandom } from "../../src/world/random.ts";
import { borderland, horse } from "../support/borderland.ts";
import { at } from "../support/route-worlds.ts";

describe("the time until a character needs looking at", () => {
  it("is never later than it goes further than allowed or changes surface, on foot, on keys and mounted", async () => {
    const random = seededRandom(1);
    let checks = 0;
    for (const isMounted of [false, true]) {
      const sim = await simulate(borderland({ things: [horse(at(26, 30))] }));
      const me = await sim.join("me", { at: at(25, 30) });
      if (isMounted) await sim.until(me.interact("horse"));
      for (let order = 0; order < 60; order++) {
        if (order % 3 === 0) void me.steer({ heading: 6 * random() - 3, sprint: true });
        else if (order % 3 === 1 && !isMounted) void me.travelTo("tomb", { sprint: true });
        else void me.moveTo(at(15 + 20 * random(), 20 + 20 * random()), { sprint: true });
        await sim.run(300 + 1000 * random());
        const [{ resident } = {}] = sim.ownersOf("me");
        if (!resident) continue;
        const [{ plan }, now, metres] = [resident, Math.floor(sim.clock.now()), 12 * random()];
        const here = stanceAt(plan, now);
        for (let time = now; time < Math.min(staysUntil(plan, now, metres), endTimeOf(plan) + 50); time += 10) {
          const there = stanceAt(plan, time);
          assert.ok(distance(here, there) <= metres + 0.02 && there.surface === here.surface);
          checks++;
        }
      }
    }
    assert.ok(checks > 5000);
  });
});
