import assert from "node:assert/strict";
import { defineGame } from "footfall";
import { runUntil } from "../support/borderland.ts";
import { play, resultOf } from "../support/games.ts";
import { at } from "../support/route-worlds.ts";

const rules = defineGame({
  fields: { synced: { gold: 100 } },
  actions: { pay: { run: ({ target }) => target.update({ gold: target.fields.gold - 10 }) } },
});

describe("a connection that was waiting for a crossing", () => {
  it("does not repeat its requests when the character is loaded there by a later login", async () => {
    const sim = await play(rules);
    const me = await sim.join("me", { at: at(-3, -60) });
    void me.moveTo(at(30, -60), { sprint: true });
    await runUntil(sim, () => sim.linkOf(me).links.size === 2 && sim.truePose("me").x > 2);
    assert.equal(await resultOf(sim, me.act("pay")), "done");
    sim.linkOf(me).freeze(10_000);
    await sim.until(sim.game.kick("me"));
    const again = await sim.join("me");
    await sim.run(1000);
    assert.equal(again.self.fields.gold, 90);
  });
});
