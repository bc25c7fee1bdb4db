import assert from "node:assert/strict";
import { once } from "node:events";
import { connect } from "node:net";
import { addressLimits, NewcomerQuota } from "../../src/server/address-limits.ts";
import { askForSeat, openSocket, pathOf, reserveSeat } from "../support/raw-client.ts";
import { join, logIn, post, servers, until } from "../support/served.ts";

const via = (chain) => ({ "x-forwarded-for": chain });
const keepsPlaying = async (player) => assert.equal((await player.moveTo({ x: 3, z: 2.5 })).outcome, "arrived");

/** Opens a socket with each chain of addresses, and gives 101 or the refusal's status. */
async function upgradeStatuses(server, chains) {
  const statuses = [];
  for (const chain of chains) {
    const { token } = await logIn(server);
    const seat = await (await askForSeat(server, token, via(`127.0.1.${statuses.length}`))).json();
    const socket = await openSocket(server, pathOf(seat), { headers: via(chain) });
    statuses.push(typeof socket === "number" ? socket : 101);
  }
  return statuses;
}

describe("a flood from one address", () => {
  const serve = servers();

  it("of guests takes only its share of the room and the queue, while others get in", async () => {
    const server = await serve({ trustProxy: 1, connectionsPerAddress: 3, crowdedAbove: 5 });
    const bystander = await join(server);
    const statuses = [];
    for (let count = 0; count < 10; count++) {
      const { token } = await (await post(server, "/login", {}, via("127.0.0.2"))).json();
      statuses.push((await askForSeat(server, token, via("127.0.0.2"))).status);
    }
    assert.deepEqual(statuses, [200, 200, 200, ...Array(7).fill(429)]);
    await keepsPlaying(await join(server, "Bo", { signal: AbortSignal.timeout(10_000) }));
    await keepsPlaying(bystander);
  });

  it("of logins is refused, while others log in", async () => {
    const server = await serve({ trustProxy: 1, loginsPerMinute: 5 });
    const answers = await Promise.all(Array.from({ length: 50 }, () => post(server, "/login", {}, via("127.0.0.2"))));
    assert.equal(answers.filter(({ ok }) => ok).length, 5);
    await keepsPlaying(await join(server));
  });

  it("of requests is refused, even from someone in the queue, while others are answered", async () => {
    const settings = { trustProxy: 1, connectionsPerAddress: 1, loadTest: false };
    const server = await serve({ ...settings, maxPlayers: 1 });
    const bystander = await join(server);
    const { token } = await logIn(server);
    let answered = 0;
    while (answered < 1000 && (await askForSeat(server, token, via("127.0.0.2"))).status === 503) answered++;
    assert.equal(answered, addressLimits(settings).requestsPerMinute);
    assert.equal((await post(server, "/login", {})).status, 200);
    await keepsPlaying(bystander);
  });

  it("of idle connections is cut at its limit, while others connect", async function () {
    // Elsewhere the loopback interface has only one address.
    if (process.platform !== "linux") this.skip();
    const settings = { connectionsPerAddress: 2, loadTest: false };
    const server = await serve(settings);
    const dial = () => connect({ host: "127.0.0.1", port: server.port, localAddress: "127.0.0.2" });
    const sockets = Array.from({ length: 100 }, () =>
      dial()
        .on("error", () => {})
        .resume(),
    );
    const open = () => sockets.filter((socket) => !socket.destroyed).length;
    await until(() => open() === addressLimits(settings).tcpSockets);
    await keepsPlaying(await join(server));
    assert.equal(open(), addressLimits(settings).tcpSockets);
    for (const socket of sockets) socket.destroy();
  });

  it("of WebSockets is refused until it closes one", async () => {
    const server = await serve({ connectionsPerAddress: 1 });
    const { token } = await logIn(server);
    const first = await openSocket(server, pathOf(await reserveSeat(server, token)));
    const path = pathOf(await reserveSeat(server, token));
    assert.equal(await openSocket(server, path), 429);
    first.close();
    await once(first, "close");
    await until(async () => (await openSocket(server, path)) !== 429);
  });

  it("is let through in a load test", async () => {
    const server = await serve({ connectionsPerAddress: 1, loadTest: true });
    assert.deepEqual(await upgradeStatuses(server, ["127.0.0.2", "127.0.0.2"]), [101, 101]);
  });

  it("is forgotten a minute after each character last asked", () => {
    const quota = new NewcomerQuota(2);
    const admits = (id, seconds) => quota.admits("127.0.0.2", id, seconds * 1000);
    assert.deepEqual(
      [admits("ada", 0), admits("bo", 1), admits("cy", 2), admits("ada", 50)],
      [true, true, false, true],
    );
    assert.deepEqual([admits("cy", 61), admits("di", 62), admits("di", 110)], [true, false, true]);
  });
});

describe("a client's address", () => {
  const serve = servers();

  it("is read from as many proxies as there are said to be, for a WebSocket too", async () => {
    const server = await serve({ trustProxy: 1, connectionsPerAddress: 1 });
    const chains = ["127.0.0.2", "127.0.0.3", "127.0.0.4, 127.0.0.2", "::ffff:127.0.0.3"];
    assert.deepEqual(await upgradeStatuses(server, chains), [101, 101, 429, 429]);
  });

  it("is one for a whole IPv6 network", async () => {
    const server = await serve({ trustProxy: 1, connectionsPerAddress: 1 });
    const chains = ["2001:db8:1::1", "2001:db8:1::2", "2001:db8:2::1"];
    assert.deepEqual(await upgradeStatuses(server, chains), [101, 429, 101]);
  });

  it("cannot be claimed in a header where there is no proxy", async () => {
    const server = await serve({ connectionsPerAddress: 1, loginsPerMinute: 2 });
    const claiming = (address) => ({ ...via(address), "x-real-ip": address, forwarded: `for=${address}` });
    const [ada, bo] = [await logIn(server), await logIn(server)];
    assert.equal((await post(server, "/login", {}, claiming("127.0.0.2"))).status, 429);
    await openSocket(server, pathOf(await reserveSeat(server, ada.token)));
    assert.equal((await askForSeat(server, bo.token, claiming("127.0.0.3"))).status, 429);
    const second = pathOf(await reserveSeat(server, ada.token));
    assert.equal(await openSocket(server, second, { headers: claiming("127.0.0.4") }), 429);
  });
});
