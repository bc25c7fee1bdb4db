import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { simulateLink } from "footfall";
import { oneWayDelayMs } from "../../src/server/link-simulator.ts";
import { listen } from "../../src/server/listen.ts";
import { seededRandom } from "../../src/world/random.ts";
import { join, servers, until } from "../support/served.ts";

describe("the link simulator", () => {
  const serve = servers();
  let cleanup;
  beforeEach(() => {
    cleanup = new AsyncDisposableStack();
  });
  afterEach(() => cleanup.disposeAsync());

  async function linkTo(onConnection, conditions) {
    const target = createServer({ allowHalfOpen: true, noDelay: true }, onConnection);
    cleanup.defer(() => void target.close());
    const link = await simulateLink({ targetPort: await listen(target, 0, "127.0.0.1"), ...conditions });
    cleanup.defer(() => link.close());
    const socket = connect({ port: link.port, host: "127.0.0.1", noDelay: true });
    await once(socket, "connect");
    return { link, socket };
  }

  const linkToEcho = (conditions) => linkTo((socket) => socket.on("error", () => {}).pipe(socket), conditions);

  async function echoMs(socket) {
    const start = performance.now();
    socket.write("?");
    await once(socket, "data");
    return performance.now() - start;
  }

  it("delays by the round trip, which can be changed", async () => {
    const { link, socket } = await linkToEcho({ roundTripMs: 40 });
    assert.ok((await echoMs(socket)) >= 40);
    link.conditions.roundTripMs = 150;
    assert.ok((await echoMs(socket)) >= 150);
  });

  it("spreads delays evenly within the jitter, and makes a loss a long one", () => {
    const random = seededRandom(1);
    const conditions = { roundTripMs: 200, jitter: 0.2, loss: 0.1 };
    const delays = Array.from({ length: 5000 }, () => oneWayDelayMs(conditions, random));
    const { passed, lost } = Object.groupBy(delays, (delay) => (delay <= 120 ? "passed" : "lost"));
    assert.deepEqual([Math.min(...passed), Math.max(...passed)].map(Math.round), [80, 120]);
    assert.ok(Math.min(...lost) >= 480 && Math.abs(lost.length - 500) < 60);
  });

  it("keeps every byte, in order, through jitter, loss and a full window", async () => {
    const { socket } = await linkToEcho({ roundTripMs: 10, jitter: 1, loss: 0.05 });
    const sent = randomBytes(2 ** 21);
    assert.ok(sent.equals(await buffer(socket.end(sent))));
  });

  it("lets nothing through in a stall, not even what was on its way, and then all of it", async () => {
    const arrivals = [];
    const note = (target) => target.on("data", (chunk) => arrivals.push({ chunk, at: performance.now() }));
    const { link, socket } = await linkTo(note, { roundTripMs: 400 });
    socket.write("a");
    await sleep(30);
    const start = performance.now();
    link.stall(400);
    socket.write("b");
    await until(() => arrivals.map(({ chunk }) => chunk).join("") === "ab");
    assert.ok(arrivals[0].at - start >= 400);
  });

  it("breaks open connections when cut, and takes new ones", async () => {
    const { link, socket } = await linkToEcho({ roundTripMs: 0 });
    await echoMs(socket);
    link.cut();
    await once(socket, "close");
    assert.equal(String(await buffer(connect(link.port, "127.0.0.1").end("again"))), "again");
  });

  it("refuses conditions that no link has", async () => {
    for (const wrong of [{ roundTripMs: Number.NaN }, { roundTripMs: -1 }, { jitter: 20 }, { loss: 5 }]) {
      const message = new RegExp(Object.keys(wrong)[0]);
      await assert.rejects(linkToEcho({ roundTripMs: 10, ...wrong }), { name: "RangeError", message });
    }
  });

  it("stands in front of a server that is given a latency, and passes on its goodbye", async () => {
    const server = await serve({ latencyMs: 120 });
    const me = await join(server);
    assert.ok(me.diagnostics().roundTripMs >= 120);
    const told = new Promise((resolve) => me.once("disconnect", resolve));
    await server.close();
    assert.deepEqual(await told, { reason: "shutdown" });
  });
});
