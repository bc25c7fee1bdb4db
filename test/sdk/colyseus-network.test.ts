import assert from "node:assert/strict";
import { Close } from "../../src/protocol/messages.ts";
import { ColyseusNetwork } from "../../src/sdk/colyseus-network.ts";
import { logIn, post, servers } from "../support/served.ts";

describe("connecting to a room", () => {
  const serve = servers();

  it("waits longer each time that it has given up, until it gets in", async () => {
    const server = await serve();
    const { token } = await logIn(server);
    const timers = [];
    const clock = { now: () => 0, at: (time, fire) => timers.push({ time, fire }) && (() => {}) };
    const network = new ColyseusNetwork(new URL(server.url), { token }, clock);
    const limits = [];
    for (const isSlow of [true, true, true, false, true]) {
      const seat = await (await post(server, "/matchmake/join/region", { token })).json();
      const entering = network.enter(seat);
      const { time, fire } = timers.at(-1);
      limits.push(time);
      if (isSlow) fire();
      await (isSlow ? assert.rejects(entering, /in time/) : (await entering).close(Close.left));
    }
    assert.deepEqual(limits, [3000, 6000, 12_000, 12_000, 3000]);
  });
});
