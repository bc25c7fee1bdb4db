import assert from "node:assert/strict";
import { test } from "node:test";
import { createServer, loadWorlds } from "footfall";
import { connect } from "footfall/client";
import { game } from "../game.ts";

test("a player walks to the well and digs up a coin", async (t) => {
  const server = await createServer({ ...game, world: await loadWorlds("maps"), port: 0 });
  const me = await connect(server.url, { name: "Ada" });
  t.after(() => me.leave().then(() => server.close()));

  assert.equal((await me.travelTo("well", { sprint: true })).outcome, "arrived");
  assert.deepEqual(await me.act("dig"), { done: true });
  assert.deepEqual(await me.act("dig"), { done: false, reason: "too-soon" });
  assert.equal((await server.character(me.id))?.fields.coins, 1);
});
