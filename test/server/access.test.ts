import assert from "node:assert/strict";
import { subscribe, unsubscribe } from "node:diagnostics_channel";
import { mkdtempDisposableSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { Client } from "@colyseus/sdk";
import { distance } from "footfall/client";
import { SignJWT, UnsecuredJWT } from "jose";
import { Close } from "../../src/protocol/messages.ts";
import { Tokens } from "../../src/server/tokens.ts";
import { askForSeat, openSocket, pathOf, reserveSeat } from "../support/raw-client.ts";
import { getAsOperator, join, joinStock, logIn, post, servers, until } from "../support/served.ts";

const roomsOf = async (server) => (await (await getAsOperator(server, "/monitor/api")).json()).rooms;

describe("access to the server", () => {
  const serve = servers();

  it("is for this machine alone by default", async () => {
    const addresses = new Set();
    const note = ({ server }) => addresses.add(server.address().address);
    subscribe("tracing:net.server.listen:asyncEnd", note);
    const { url, port } = await serve();
    await serve({ latencyMs: 10 });
    unsubscribe("tracing:net.server.listen:asyncEnd", note);
    assert.deepEqual([url, [...addresses]], [`http://127.0.0.1:${port}`, ["127.0.0.1"]]);
  });

  it("gives a guest a token that names the character and nothing that the guest slipped in", async () => {
    const server = await serve();
    const { id, token } = await (await post(server, "/login", { name: " Ada ", id: "bo", admin: true })).json();
    const claims = JSON.parse(Buffer.from(token.split(".")[1], "base64url").toString());
    assert.deepEqual(claims, { name: "Ada", sub: id, iat: claims.iat });
    assert.notEqual(id, "bo");
    const me = await join(server, "Eve", { token });
    assert.deepEqual([me.id, me.name], [id, "Ada"]);
  });

  it("refuses forged and missing tokens, at login and at the room", async () => {
    const server = await serve();
    const [ada, bo] = [await logIn(server), await logIn(server, "Bo")];
    const claims = { sub: ada.id, name: "Ada" };
    const forgeries = [
      bo.token.split(".").with(1, ada.token.split(".")[1]).join("."),
      new UnsecuredJWT(claims).encode(),
      await new SignJWT(claims).setProtectedHeader({ alg: "HS256" }).sign(Buffer.alloc(32)),
      "nonsense",
      claims,
    ];
    for (const token of forgeries) {
      await assert.rejects(join(server, "Eve", { token }), { name: "RefusedError", status: 401 });
    }
    for (const token of [...forgeries, undefined]) {
      await assert.rejects(new Client(server.url).joinOrCreate("region", { token }), /token/);
    }
  });

  it("refuses a token that has expired, at login and at the room, and leaves its character alone", async () => {
    const secret = "s".repeat(32);
    const server = await serve({ secret });
    const ada = await join(server);
    const issuedAgo = (ms) => new Tokens(secret, { now: () => Date.now() - ms }).sign(ada, 60_000);
    assert.equal((await post(server, "/login", { token: await issuedAgo(30_000) })).status, 200);
    const token = await issuedAgo(90_000);
    assert.equal((await post(server, "/login", { token })).status, 401);
    assert.equal((await askForSeat(server, token)).status, 401);
    assert.equal((await ada.stop()).outcome, "stopped");
  });

  it("opens a socket only to a seat that is waiting, so a used or made-up one gets its thief nothing", async () => {
    const server = await serve();
    const [owner, other] = [await joinStock(server), await reserveSeat(server)];
    const { roomId, sessionId, reconnectionToken } = owner.room;
    const used = pathOf({ ...other, sessionId });
    const paths = [
      used,
      `${used}&reconnectionToken=${reconnectionToken.split(":").at(-1)}`,
      pathOf({ ...other, roomId: "elsewhere" }),
      pathOf({ ...other, roomId: "constructor" }),
      pathOf({ ...other, sessionId: "__proto__" }),
      `/${other.processId}/${roomId}`,
      "/",
    ];
    for (const path of paths) assert.equal(await openSocket(server, path), 401, path);
    owner.room.send("stop", { id: 1 });
    assert.equal((await owner.outcomeOf(1)).outcome, "stopped");
  });

  it("gives a character back to its token's holder if a thief got to the seat first", async () => {
    const server = await serve();
    const { token } = await logIn(server);
    const seat = await reserveSeat(server, token);
    const thief = await new Client(server.url).consumeSeatReservation(seat);
    thief.reconnection.enabled = false;
    const told = [];
    thief.onMessage("*", (_type, message) => told.push(message));
    const dropped = new Promise((resolve) => thief.onLeave(resolve));
    await until(() => told.length > 1);
    assert.equal(await openSocket(server, pathOf(seat)), 401);
    const owner = await join(server, "Ada", { token });
    assert.equal(await dropped, Close.replaced);
    assert.ok(!JSON.stringify([seat, told, thief.state]).includes(token.split(".")[2]));
    assert.equal((await owner.moveTo({ x: 3, z: 2.5 })).outcome, "arrived");
  });

  it("honours its tokens after a restart only with the same data", async () => {
    using data = mkdtempDisposableSync(`${tmpdir()}/footfall-`);
    const { id, token } = await logIn(await serve({ data: data.path }));
    await assert.rejects(join(await serve(), "Ada", { token }), { status: 401 });
    const server = await serve({ data: data.path });
    assert.equal((await join(server, "Ada", { token })).id, id);
    assert.equal(statSync(`${data.path}/footfall.sqlite`).mode & 0o777, 0o600);
    await server.close();
  });

  it("hands a character to its second login where it stands, and tells the first why", async () => {
    const server = await serve();
    const first = await join(server);
    const told = new Promise((resolve) => first.once("disconnect", resolve));
    const walk = first.moveTo({ x: 60, z: 2.5 });
    await until(() => first.pose().x > 3);
    const second = await join(server, "Ada", { token: first.token });
    assert.deepEqual([await told, (await walk).outcome], [{ reason: "replaced" }, "disconnected"]);
    const { pose } = await server.character(first.id);
    assert.ok(pose.x > 3 && distance(second.pose(), pose) < 0.01);
    assert.deepEqual([...second.others()], []);
    assert.equal((await second.moveTo({ x: 4, z: 2.5 })).outcome, "arrived");
  });

  it("refuses bad names and bodies with the cause", async () => {
    const server = await serve();
    for (const name of ["", "x".repeat(25), "a\nb", "a\u202eb", 7]) {
      await assert.rejects(join(server, name), { status: 400, message: /A name has/ });
    }
    assert.equal((await post(server, "/login", "{")).status, 400);
    assert.equal((await post(server, "/login", { name: "x".repeat(20_000) })).status, 413);
  });

  it("limits logins per address, except for a load test", async () => {
    const statuses = async (server) => {
      const from = (index) => post(server, "/login", {}, { "x-forwarded-for": `127.0.0.${index}` });
      return [await from(2), await from(3), await from(4)].map(({ status }) => status);
    };
    assert.deepEqual(await statuses(await serve({ loginsPerMinute: 2 })), [200, 200, 429]);
    assert.deepEqual(await statuses(await serve({ loginsPerMinute: 2, loadTest: true })), [200, 200, 200]);
  });

  it("lets no client create or pick a room", async () => {
    const server = await serve();
    const { token, room } = await joinStock(server);
    const client = new Client(server.url);
    await assert.rejects(client.create("region", { token }), /server picks the room/);
    await assert.rejects(client.joinOrCreate("dungeon", { token }), /server picks the room/);
    await assert.rejects(client.joinById(room.roomId, { token }), /server picks the room/);
    assert.equal((await roomsOf(server)).length, 1);
  });

  it("wants the password for the monitor and the metrics", async () => {
    const server = await serve();
    for (const path of ["/monitor/", "/monitor/api", "/metrics"]) {
      const bare = await fetch(server.url + path);
      assert.match(bare.headers.get("www-authenticate"), /^Basic/);
      const [wrong, right] = [await getAsOperator(server, path, {}, ""), await getAsOperator(server, path)];
      assert.deepEqual([bare.status, wrong.status, right.status], [401, 401, 200]);
    }
    assert.equal(await (await fetch(`${server.url}/healthz`)).text(), "ok");
  });

  it("generates a new monitor password when none is set", async () => {
    const { monitorPassword: earlier } = await serve({ monitorPassword: undefined });
    const server = await serve({ monitorPassword: undefined });
    assert.equal((await getAsOperator(server, "/metrics", {}, earlier)).status, 401);
    assert.equal((await getAsOperator(server, "/metrics", {}, server.monitorPassword)).status, 200);
  });

  it("calls a room's method only for the monitor's own page", async () => {
    const server = await serve();
    const { room } = await joinStock(server);
    const call = `/monitor/api/room/call?roomId=${room.roomId}&method=getAvailableData&args=[]`;
    const statusWith = async (headers) => (await getAsOperator(server, call, headers)).status;
    assert.equal(await statusWith({ "sec-fetch-site": "same-origin" }), 200);
    assert.equal(await statusWith({ referer: `${server.url}/monitor/` }), 200);
    assert.equal(await statusWith({ "sec-fetch-site": "cross-site" }), 403);
    assert.equal(await statusWith({ referer: "http://elsewhere.test/" }), 403);
    assert.equal(await statusWith({}), 403);
  });

  it("has a room's players connect again, and play on, when the monitor disposes of it", async () => {
    const server = await serve();
    const [{ room }, me] = [await joinStock(server), await join(server, "Ada", { rejoinMs: 5000 })];
    const isBack = new Promise((resolve) => me.once("reconnected", resolve));
    const call = `/monitor/api/room/call?roomId=${room.roomId}&method=disconnect&args=[]`;
    await getAsOperator(server, call, { "sec-fetch-site": "same-origin" });
    await isBack;
    assert.equal((await me.moveTo({ x: 3.5, z: 2.5 })).outcome, "arrived");
  });

  it("lets no other origin read its answers", async () => {
    const server = await serve();
    const headers = { origin: "http://elsewhere.test" };
    const { token } = await logIn(server);
    const answers = [
      await post(server, "/login", {}, headers),
      await post(server, "/matchmake/joinOrCreate/region", { token }, headers),
      await fetch(`${server.url}/matchmake/joinOrCreate/region`, { method: "OPTIONS", headers }),
      await getAsOperator(server, "/monitor/api", headers),
    ];
    for (const answer of answers) assert.equal(answer.headers.get("access-control-allow-origin"), null);
  });
});
