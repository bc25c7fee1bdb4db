import assert from "node:assert/strict";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { distance } from "footfall/client";
import { until } from "../support/served.ts";
import { Deployment, startProcess } from "../support/server-process.ts";
import { temporaryFolder } from "../support/services.ts";

const CRATE = { kind: "solid", surface: 0, area: { x: 122, z: 122, width: 1, depth: 1 }, solid: true };

describe("a server with a data folder", () => {
  let game;
  beforeEach(() => {
    game = new Deployment({ data: temporaryFolder() });
  });
  afterEach(() => game.stop());

  function savedX() {
    using database = new DatabaseSync(join(game.services.data, "footfall.sqlite"), { readOnly: true });
    return JSON.parse(database.prepare("SELECT record FROM characters").get().record).x;
  }

  for (const signal of ["SIGTERM", "SIGKILL"]) {
    it(`has its tokens, characters, doors and edits after ${signal}, and its players come back by themselves`, async () => {
      const [first] = await game.start({});
      const me = await game.join(first, "inn-upstairs");
      await first.call("setDoor", "storeroom-door", { open: true });
      await first.call("edit", CRATE);
      await first.call("update", me.id, { coins: 70 });
      const { pose } = await me.moveTo({ x: 108, z: 98 });
      if (signal === "SIGKILL") await until(() => savedX() === pose.x);
      const back = new Promise((resolve) => me.once("reconnected", resolve));
      first.signal(signal);
      await first.exit;

      const [second] = await game.start({ port: first.port });
      await back;
      const now = await second.call("character", me.id);
      assert.deepEqual([distance(now.pose, pose) < 0.01, now.pose.floor, now.fields.coins], [true, 1, 70]);
      await until(() => me.terrain.door("storeroom-door").open);
      assert.equal((await second.call("edits")).length, 2);
      assert.deepEqual([...me.terrain.edits.values()].at(-1), CRATE);
      assert.equal((await game.join(second, undefined, { token: me.token })).id, me.id);
    });
  }

  it("keeps a second server out of it, in one line", async () => {
    const [first] = await game.start({});
    await assert.rejects(startProcess(game.services), { message: /^Another Footfall server is using .*\n$/ });
    assert.equal((await (await game.join(first)).moveTo({ x: 120, z: 120 })).outcome, "arrived");
  });
});
