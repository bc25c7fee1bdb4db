import assert from "node:assert/strict";
import { createServer } from "node:http";
import { Servers } from "../../src/sdk/servers.ts";
import { systemClock } from "../../src/sdk/system-clock.ts";
import { listen } from "../../src/server/listen.ts";

describe("asking a game's servers", () => {
  const running = [];
  let asked;
  afterEach(() => running.splice(0).map((server) => server.close().closeAllConnections()));

  /** Each is a status to answer with, or `dead`, `frozen`, or `full`: a 503 of the game's own. */
  async function serversThatAre(...kinds) {
    asked = [];
    const hosts = [];
    for (const kind of kinds) {
      const server = createServer((request, response) => {
        asked.push(kind);
        if (kind === "dead") request.socket.destroy();
        else if (kind === "full") response.writeHead(503, { "content-type": "application/json" }).end("{}");
        else if (kind !== "frozen") response.writeHead(kind).end();
      });
      running.push(server);
      hosts.push(`127.0.0.1:${await listen(server, 0, "127.0.0.1")}`);
    }
    const servers = new Servers(new URL(`http://${hosts[0]}`), systemClock);
    for (const host of hosts.toReversed()) servers.learn(host);
    return async (withinMs = 20_000) => (await servers.fetch("file", {}, withinMs)).status;
  }

  it("passes over the dead, the frozen and the failing, and goes straight to the one that answered next time", async () => {
    const ask = await serversThatAre("dead", "frozen", 503, 200, 201);
    assert.deepEqual([await ask(), await ask(), asked], [200, 200, ["dead", "frozen", 503, 200, 200]]);
  });

  it("takes a refusal for an answer", async () => {
    const ask = await serversThatAre(401, 200);
    assert.deepEqual([await ask(), asked], [401, [401]]);
  });

  it("does not wait out a frozen one when the game has said what is wrong", async () => {
    assert.equal(await (await serversThatAre("frozen", "full"))(600_000), 503);
    assert.equal(await (await serversThatAre("full", "frozen"))(600_000), 503);
  });

  it("asks the rest before taking the game's word for a failure, and keeps that word if they are dead", async () => {
    assert.equal(await (await serversThatAre("full", 200))(), 200);
    assert.equal(await (await serversThatAre("full", "dead"))(), 503);
  });

  it("gives the last failure when none is of use", async () => {
    assert.equal(await (await serversThatAre("dead", 503))(), 503);
    await assert.rejects((await serversThatAre(503, "frozen"))(200), { name: "TimeoutError" });
  });
});
