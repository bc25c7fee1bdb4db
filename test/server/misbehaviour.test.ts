import assert from "node:assert/strict";
import { once } from "node:events";
import { request } from "node:http";
import { Protocol } from "@colyseus/sdk";
import { join, joinStock, recordingLog, SPAWN, servers, until } from "../support/served.ts";

const MOVE = [Protocol.ROOM_DATA, 0xa4, ...Buffer.from("move")];
const sends = (type, message) => (room) => room.send(type, message);
const frame = (bytes) => (room) => room.connection.send(Uint8Array.from(bytes));

const OFFENCES = {
  "a goal that is text": sends("move", { id: 1, x: "3", z: 3 }),
  "a negative id": sends("stop", { id: -1 }),
  "an id beyond 32 bits": sends("stop", { id: 2 ** 32 }),
  "no body": sends("move"),
  "a push stronger than a key's": sends("steer", { id: 1, forward: 5 }),
  "an overlong name": sends("travel", { id: 1, place: "x".repeat(300) }),
  "an unknown type": sends("teleport", { x: 9, z: 9 }),
  "a type that every object has": sends("constructor", {}),
  "the type __proto__": sends("__proto__", {}),
  "an empty frame": frame([]),
  "an unknown code": frame([99, 1, 2]),
  "a type longer than its frame": frame([Protocol.ROOM_DATA, 0xdb, 0xff, 0xff, 0xff, 0x7f]),
  "a body cut short": frame([...MOVE, 0x83, 0xa2]),
  "a list longer than its frame": frame([...MOVE, 0xdd, 0x7f, 0xff, 0xff, 0xff]),
  "deep nesting": frame([...MOVE, ...Array(2000).fill(0x91), 0]),
  "an oversized frame": sends("stop", { id: 1, padding: "x".repeat(3000) }),
  "a flood": (room) => {
    for (let count = 0; count < 1000; count++) room.send("ping", count);
  },
};

describe("a client that misbehaves", () => {
  const serve = servers();

  it("loses its own connection, and costs others nothing, not even a line of the log", async () => {
    const { log, lines } = recordingLog();
    const server = await serve({ log });
    const bystander = await join(server);
    for (const [offence, commit] of Object.entries(OFFENCES)) {
      const offender = await joinStock(server);
      commit(offender.room);
      await until(() => offender.closeCode).catch(() => assert.fail(`still connected after ${offence}`));
      assert.equal((await bystander.stop()).outcome, "stopped", offence);
      assert.deepEqual(lines, [], offence);
    }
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
