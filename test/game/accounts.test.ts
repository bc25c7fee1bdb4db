import assert from "node:assert/strict";
import { once } from "node:events";
import { Refusal } from "footfall";
import { connect } from "footfall/client";
import { FakeClock } from "../../sim/cluster/fake-clock.ts";
import { Tokens } from "../../src/server/tokens.ts";
import { join, post, recordingLog, servers, until } from "../support/served.ts";

const secret = "a secret of at least thirty-two characters";

function authenticate({ user, password }) {
  if (user === "unpaid") throw new Refusal("Your subscription has ended.");
  if (user === "broken") throw new Error("the accounts database is down");
  return password === "right" ? { id: `account-${user}`, name: user } : undefined;
}

const logIn = (server, user = "ada", password = "right") =>
  connect(server.url, { credentials: { user, password }, rejoinMs: 0 });
const resume = (server, token) => connect(server.url, { token, rejoinMs: 0 });
const endOf = (player) => new Promise((resolve) => player.once("disconnect", resolve));

describe("accounts", () => {
  const serve = servers();

  it("give the same character at every login, and nobody else gets in", async () => {
    const { lines, log } = recordingLog();
    const server = await serve({ authenticate, log, fields: { synced: { level: 1 } } });
    const first = await logIn(server);
    await server.update("account-ada", { level: 2 });
    await first.leave();
    const again = await logIn(server);
    assert.deepEqual([again.id, again.name, again.self.fields], ["account-ada", "ada", { level: 2 }]);

    await assert.rejects(join(server), { status: 401, message: /no guests/ });
    await assert.rejects(logIn(server, "ada", "wrong"), { status: 401, message: /not accepted/ });
    await assert.rejects(logIn(server, "unpaid"), { status: 401, message: "Your subscription has ended." });
    await assert.rejects(logIn(server, "broken"), { status: 500, message: "The server failed." });
    assert.deepEqual(
      lines.map(({ err }) => err.message),
      ["the accounts database is down"],
    );
  });

  it("can stand beside guests, whose tokens stop working when guests are turned off", async () => {
    const { token } = await join(await serve({ authenticate, guests: true, secret }));
    await assert.rejects(resume(await serve({ authenticate, secret }), token), { status: 401, message: /no guests/ });
  });

  it("have tokens that expire, unlike a guest's", async () => {
    const clock = new FakeClock();
    const tokens = new Tokens(secret, clock);
    const signed = await Promise.all([60_000, undefined].map((life) => tokens.sign({ id: "a", name: "A" }, life)));
    const validity = () => Promise.all(signed.map(async (token) => (await tokens.verify(token)) !== undefined));
    clock.jump(59_999);
    assert.deepEqual(await validity(), [true, true]);
    clock.jump(1);
    assert.deepEqual(await validity(), [false, true]);

    const server = await serve({ authenticate, tokenLifeMs: 1 });
    const { token } = await until(async () => {
      const response = await post(server, "/login", { credentials: { user: "ada", password: "right" } });
      return response.ok && response.json();
    });
    await until(async () => (await post(server, "/matchmake/join/region", { token })).status === 401);
  });

  it("can be logged out everywhere, and banned", async () => {
    const server = await serve({ authenticate });
    const first = await logIn(server);
    const [revoked] = await Promise.all([endOf(first), server.revoke(first.id)]);
    assert.deepEqual(revoked, { reason: "kicked", message: "You have been logged out." });
    await assert.rejects(resume(server, first.token), { status: 401, message: /revoked/ });

    const second = await logIn(server);
    const [banned] = await Promise.all([endOf(second), server.ban(second.id)]);
    assert.equal(banned.message, "You have been banned.");
    await assert.rejects(logIn(server), { status: 401, message: /banned/ });
    assert.equal((await post(server, "/matchmake/join/region", { token: second.token })).status, 401);
    await server.ban(second.id, false);
    assert.equal((await resume(server, second.token)).id, second.id);
  });

  it("cannot be a server-driven character", async () => {
    const server = await serve({ authenticate });
    server.spawn({ id: "account-ada", name: "Ada", at: "spawn" });
    await assert.rejects(logIn(server), { status: 401, message: /driven by the server/ });
  });

  it("are not waited for once the signal to connect is aborted", async () => {
    const abort = new AbortController();
    const server = await serve({
      authenticate: async () => {
        abort.abort(new Error("Too slow."));
        return undefined;
      },
    });
    await assert.rejects(connect(server.url, { credentials: {}, signal: abort.signal }), /Too slow/);
  });
});

describe("a game on a real server", () => {
  const serve = servers();

  it("has its own routes, which know whose token they are given and survive their own errors", async () => {
    const { lines, log } = recordingLog();
    const server = await serve({
      log,
      fields: { private: { gold: 7 } },
      routes(router, game) {
        router.get("/broken", async () => assert.fail("a fault in a route"));
        router.get("/purse", async (request, response) => {
          const who = await game.identify(request.get("x-token"));
          response.status(who ? 200 : 401).json(who ? (await game.read(who.id)).fields : {});
        });
      },
    });
    const me = await join(server);
    const get = (path, headers = {}) => fetch(server.url + path, { headers });
    assert.deepEqual([(await get("/broken")).status, lines[0].err.message], [500, "a fault in a route"]);
    assert.deepEqual(await (await get("/purse", { "x-token": me.token })).json(), { gold: 7 });
    await server.revoke(me.id);
    for (const headers of [{}, { "x-token": me.token }]) assert.equal((await get("/purse", headers)).status, 401);
  });

  it("greets a player who listens only after `connect`, and answers an action", async () => {
    const server = await serve({
      onJoin: (character) => character.send("welcome", { name: character.name }),
      actions: { roll: { run: () => [4, 2] } },
    });
    const me = await join(server);
    assert.deepEqual(await once(me, "message"), ["welcome", { name: "Ada" }]);
    assert.deepEqual(await me.act("roll"), { done: true, result: [4, 2] });
  });

  it("logs a rejection that game code forgot to await, and plays on", async () => {
    const mochas = process.listeners("unhandledRejection");
    process.removeAllListeners("unhandledRejection");
    try {
      const { lines, log } = recordingLog();
      const server = await serve({ log, onJoin: (_, game) => void game.send("nobody", "hello") });
      const me = await join(server);
      assert.match((await until(() => lines[0])).err.message, /No character with the id "nobody"/);
      assert.equal((await me.moveTo({ x: 3, z: 2.5 })).outcome, "arrived");
      await server.close();
      assert.equal(process.listenerCount("unhandledRejection"), 0);
    } finally {
      for (const listener of mochas) process.on("unhandledRejection", listener);
    }
  });

  it("is refused at the start if its rules are wrong", async () => {
    await assert.rejects(serve({ actions: { shoot: { range: 100, run() {} } } }), /actions.shoot.range/);
    await assert.rejects(serve({ actions: { shoot: { cooldown: 1, run() {} } } }), /"cooldown"/);
  });
});
