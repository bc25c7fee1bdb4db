import assert from "node:assert/strict";
import { PROTOCOL_VERSION } from "../../src/protocol/messages.ts";
import { join, logIn, post, servers } from "../support/served.ts";

const JOIN = "/matchmake/join/region";

describe("a client of another protocol version", () => {
  const serve = servers();
  const realFetch = fetch;
  afterEach(() => {
    globalThis.fetch = realFetch;
  });

  /** From now on, the SDK names the version after the one that it would. */
  function speakAnotherVersion() {
    const next = (_, version) => `"protocol":${Number(version) + 1}`;
    globalThis.fetch = (url, init) => realFetch(url, { ...init, body: init?.body?.replace(/"protocol":(\d+)/, next) });
  }

  it("is told to reload, and which version the server speaks, at a login and at a join", async () => {
    const server = await serve();
    const { token } = await logIn(server);
    for (const path of ["/login", JOIN]) {
      const response = await post(server, path, { token, protocol: PROTOCOL_VERSION + 1 });
      const { error, protocol } = await response.json();
      assert.deepEqual([response.status, protocol, /Reload/.test(error)], [426, PROTOCOL_VERSION, true]);
    }
  });

  it("is refused by `connect`", async () => {
    const server = await serve();
    speakAnotherVersion();
    await assert.rejects(join(server), { name: "RefusedError", status: 426, message: /Reload/ });
  });

  it("is disconnected as outdated when it rejoins after an upgrade", async () => {
    const options = { secret: "the same before and after the upgrade" };
    const server = await serve(options);
    const me = await join(server, "Ada", { rejoinMs: 30_000 });
    const told = new Promise((resolve) => me.once("disconnect", resolve));
    speakAnotherVersion();
    await serve({ ...options, port: server.port });
    const { reason, message } = await told;
    assert.deepEqual([reason, /Reload/.test(message)], ["outdated", true]);
  });
});
