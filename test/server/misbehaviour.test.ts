import assert from "node:assert/strict";
import { subscribe, unsubscribe } from "node:diagnostics_channel";
import { once } from "node:events";
import { request } from "node:http";
import { connect } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { Protocol } from "@colyseus/sdk";
import { Packr } from "msgpackr";
import { z } from "zod";
import { MAX_INPUT_BYTES, MAX_MESSAGES_PER_SECOND } from "../../src/protocol/messages.ts";
import { MAX_BUFFERED_BYTES } from "../../src/rooms/frame-writer.ts";
import { MAX_FRAME_BYTES } from "../../src/server/gateway.ts";
import { joinRaw, openSocket, pathOf, reserveSeat } from "../support/raw-client.ts";
import { join, joinStock, recordingLog, SPAWN, servers, until } from "../support/served.ts";

const TICK_MS = 200;
const packr = new Packr({ structuredClone: true });
const headOf = (type) => [Protocol.ROOM_DATA, ...packr.pack(type)];
const frameOf = (type, message) => Uint8Array.from([...headOf(type), ...packr.pack(message)]);
const sends = (type, message) => (socket) => socket.send(frameOf(type, message));
const frame = (bytes) => (socket) => socket.send(Uint8Array.from(bytes));
const floods = (send) => (socket) => {
  for (let count = 0; count < 10 * MAX_MESSAGES_PER_SECOND; count++) send(socket, count);
};

const cycle = [];
cycle.push(cycle);
const doubled = (times) => (times === 0 ? [] : Array(2).fill(doubled(times - 1)));

const OFFENCES = {
  "a goal that is text": sends("move", { id: 1, x: "3", z: 3 }),
  "a negative id": sends("stop", { id: -1 }),
  "an id that is NaN": sends("stop", { id: Number.NaN }),
  "an id beyond 32 bits": sends("stop", { id: 2 ** 32 }),
  "no body": frame(headOf("move")),
  "a push stronger than a key's": sends("steer", { id: 1, forward: 5 }),
  "an overlong name": sends("travel", { id: 1, place: "x".repeat(300) }),
  "an input that holds itself": sends("act", { id: 1, action: "echo", input: cycle }),
  "an input that stands for a billion lists": sends("act", { id: 1, action: "echo", input: doubled(30) }),
  "an input that JSON cannot hold": sends("act", { id: 1, action: "echo", input: 1n }),
  "an unknown type": sends("teleport", { x: 9, z: 9 }),
  "a type that every object has": sends("constructor", {}),
  "the type __proto__": sends("__proto__", {}),
  "an empty frame": frame([]),
  "a frame of text": (socket) => socket.send("hello"),
  "an unknown code": frame([99, 1, 2]),
  "a type longer than its frame": frame([Protocol.ROOM_DATA, 0xdb, 0xff, 0xff, 0xff, 0x7f]),
  "a body cut short": frame(frameOf("stop", { id: 1 }).slice(0, -1)),
  "a list longer than its frame": frame([...headOf("move"), 0xdd, 0x7f, 0xff, 0xff, 0xff]),
  "deep nesting": frame([...headOf("move"), ...Array(2000).fill(0x91), 0]),
  "an oversized frame": sends("stop", { id: 1, padding: "x".repeat(MAX_FRAME_BYTES) }),
  "a frame that breaks off": (socket) => socket._socket.end(Uint8Array.of(0x82, 0xfe, 0x04, 0x00, 1, 2, 3, 4, 5)),
  "a message of endless empty fragments": floods((socket) => socket.send(new Uint8Array(), { fin: false })),
  "a flood of requests": floods((socket, id) => socket.send(frameOf("stop", { id }))),
  "a flood of WebSocket pings": floods((socket) => socket.ping()),
  "a flood of WebSocket pongs": floods((socket) => socket.pong()),
};

const actions = { echo: { input: z.unknown(), run: ({ input }) => input } };
const keepsPlaying = async (player) => assert.equal((await player.moveTo({ x: 3, z: 2.5 })).outcome, "arrived");

/** A raw client that has been sent all there is to send, with the server's end of its socket. */
async function joinWatched(server) {
  let serversEnd;
  const note = ({ socket }) => (serversEnd = socket);
  subscribe("net.server.socket", note);
  const socket = await joinRaw(server);
  unsubscribe("net.server.socket", note);
  await sleep(2 * TICK_MS);
  return { socket, serversEnd };
}

describe("a client that misbehaves", () => {
  const serve = servers();

  it("loses its own connection, and costs others nothing, not even a line of the log", async () => {
    const { log, lines } = recordingLog();
    const server = await serve({ log, actions });
    const bystander = await join(server);
    const offenders = new Map();
    for (const [offence, commit] of Object.entries(OFFENCES)) {
      offenders.set(offence, await joinRaw(server));
      commit(offenders.get(offence));
      assert.equal((await bystander.stop()).outcome, "stopped", offence);
      assert.deepEqual(lines, [], offence);
    }
    offenders.set("never confirming the join", await openSocket(server, pathOf(await reserveSeat(server))));
    const connected = () => [...offenders.keys()].filter((offence) => !offenders.get(offence).closeCode);
    await until(() => connected().length === 0).catch(() => assert.fail(`still connected after ${connected()}`));
    await keepsPlaying(bystander);
    assert.deepEqual(lines, []);
  });

  it("is not read any further once it floods, even if it will not hang up", async () => {
    const { socket, serversEnd } = await joinWatched(await serve());
    socket.pause();
    const padded = frameOf("stop", { id: 1, padding: "x".repeat(1000) });
    for (let count = 0; count < 5000; count++) socket.send(padded);
    await until(() => serversEnd.destroyed);
    assert.ok(serversEnd.bytesRead < 1000 * padded.length, `${serversEnd.bytesRead} bytes were read`);
    socket.terminate();
  });

  it("is dropped if it goes on asking and never reads the answers", async () => {
    const server = await serve({ actions: { recite: { run: () => "x".repeat(MAX_BUFFERED_BYTES / 8) } } });
    const bystander = await join(server);
    const { socket, serversEnd } = await joinWatched(server);
    socket.pause();
    for (let id = 1; id <= 1000 && !serversEnd.destroyed; id++) {
      socket.send(frameOf("act", { id, action: "recite" }));
      assert.ok(serversEnd.writableLength < 4 * MAX_BUFFERED_BYTES);
      await sleep(5);
    }
    assert.ok(serversEnd.destroyed);
    await keepsPlaying(bystander);
    socket.terminate();
  });

  it("is dropped if it never reads the answers to its WebSocket pings", async () => {
    const { socket, serversEnd } = await joinWatched(await serve());
    // Pongs are small, and would take minutes to fill the buffers.
    serversEnd.cork();
    serversEnd.write(Buffer.alloc(MAX_BUFFERED_BYTES));
    socket.ping();
    await until(() => socket.closeCode);
  });

  it("is only told `rejected` for a goal or a heading that is no number, and plays on", async () => {
    const { room, outcomeOf } = await joinStock(await serve());
    room.send("move", { id: 1, x: Number.NaN, z: 2 });
    room.send("move", { id: 2, x: 2, z: -Infinity });
    room.send("steer", { id: 3, heading: Number.NaN, forward: 1 });
    room.send("move", { id: 4, x: 3, z: 2.5 });
    const outcomes = await Promise.all([1, 2, 3, 4].map(async (id) => (await outcomeOf(id)).outcome));
    assert.deepEqual(outcomes, ["rejected", "rejected", "rejected", "arrived"]);
  });

  it("is not mistaken for one whose input is as large as is allowed", async () => {
    const me = await join(await serve({ actions }));
    const input = Array(MAX_INPUT_BYTES / 2 - 1).fill(0);
    assert.deepEqual(await me.act("echo", { input }), { done: true, result: input });
  });

  it("gets no line in the log for a request that makes no sense", async () => {
    const { log, lines } = recordingLog();
    const server = await serve({ log });
    const json = { method: "POST", headers: { "content-type": "application/json" } };
    const requests = [
      ["/matchmake/%E0", {}, 400],
      ["/login", { ...json, body: "[" }, 400],
      ["/login", { ...json, body: '{"token":{"toString":1}}' }, 401],
      ["/login", { method: "POST", headers: { ...json.headers, "content-encoding": "gzip" }, body: "{}" }, 400],
      ["/matchmake/join/region", { ...json, body: "[]" }, 401],
      ["/matchmake/join/region", { method: "POST" }, 401],
    ];
    for (const [path, init, status] of requests) {
      assert.equal((await fetch(server.url + path, init)).status, status, `${path} ${init.body}`);
    }
    assert.deepEqual(lines, []);
  });

  it("is cut off if it sends requests far ahead of the answers", async () => {
    const server = await serve({ routes: (router) => router.get("/never", () => {}) });
    const socket = connect(server.port, "127.0.0.1").on("error", () => {});
    socket.resume().write("GET /never HTTP/1.1\r\nHost: here\r\n\r\n".repeat(100));
    await until(() => socket.destroyed);
    await keepsPlaying(await join(server));
  });

  it("cannot say where it is", async () => {
    const { room, outcomeOf } = await joinStock(await serve());
    room.send("stop", { id: 1, x: 30, y: 5, z: 30, floor: 2, speed: 99, time: 0 });
    const { x, y, z, floor } = (await outcomeOf(1)).pose;
    assert.deepEqual({ x, y, z, floor }, { ...SPAWN, y: 0, floor: 0 });
  });

  it("is refused a socket whose address makes no sense", async () => {
    const server = await serve();
    const headers = {
      connection: "upgrade",
      upgrade: "websocket",
      "sec-websocket-version": "13",
      "sec-websocket-key": Buffer.alloc(16).toString("base64"),
    };
    const asking = request({ host: "127.0.0.1", port: server.port, path: "*:99999", headers }).end();
    const [{ statusCode }] = await Promise.race([once(asking, "response"), once(asking, "upgrade")]);
    assert.equal(statusCode, 401);
    assert.equal((await (await join(server)).stop()).outcome, "stopped");
  });
});

describe("game code that throws", () => {
  const serve = servers();

  const starts = { "in a handler": SPAWN, "in a timer, on arrival": { x: 5, z: 2.5 } };
  for (const [where, spawn] of Object.entries(starts)) {
    it(`${where} is logged, and the room goes on`, async () => {
      const { log, lines } = recordingLog();
      const server = await serve({ log, spawn });
      const me = await join(server);
      server.world.terrain.once("changing", () => {
        throw new Error("a fault in game code");
      });
      void me.interact("gate");
      await until(() => lines.some(({ err }) => err?.message === "a fault in game code"));
      assert.equal((await me.moveTo({ x: 3, z: 2.5 })).outcome, "arrived");
    });
  }
});
