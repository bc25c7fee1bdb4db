import assert from "node:assert/strict";
import { getAsOperator, joinStock, servers } from "../support/served.ts";

describe("the monitor", () => {
  const serve = servers();

  it("shows a room whose state is more than a socket takes at once", async () => {
    const server = await serve();
    const { room } = await joinStock(server);
    for (let x = 0; x < 64; x++) {
      for (let z = 10; z < 30; z++) server.world.setBlocked({ x, z }, true);
    }
    const text = await (await getAsOperator(server, `/monitor/api/room?roomId=${room.roomId}`)).text();
    assert.ok(text.length > 128 * 1024, `only ${text.length} bytes`);
    assert.equal(Object.keys(JSON.parse(text).state.edits).length, 64 * 20);
  });
});
