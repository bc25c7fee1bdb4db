import assert from "node:assert/strict";
import { once } from "node:events";
import { setImmediate as nextTurn } from "node:timers/promises";
import { WebSocket, WebSocketServer } from "ws";
import { FrameWriter } from "../../src/rooms/frame-writer.ts";
import { pingOnlyIfQuiet } from "../../src/rooms/heartbeat.ts";
import { until } from "../support/served.ts";

describe("a room's socket", () => {
  let server;
  afterEach(() => {
    for (const socket of server.clients) socket.terminate();
    server.close();
  });

  async function linked() {
    server = new WebSocketServer({ port: 0, host: "127.0.0.1" });
    await once(server, "listening");
    const reader = new WebSocket(`ws://127.0.0.1:${server.address().port}`);
    const [[ref]] = await Promise.all([once(server, "connection"), once(reader, "open")]);
    const received = [];
    reader.on("message", (data) => received.push(data));
    return { client: { ref }, reader, received };
  }

  it("delivers every frame whole and in order through a kernel buffer that fills and drains", async () => {
    const { client, reader, received } = await linked();
    new FrameWriter(client);
    const sent = [];
    for (let round = 0; round < 2; round++) {
      reader.pause();
      while (client.ref.bufferedAmount < 200_000) {
        sent.push(Buffer.alloc([70_001, 125, 126, 9000][sent.length % 4], sent.length));
        client.raw(sent.at(-1));
        if (sent.length % 3 === 0) client.ref.ping();
        await nextTurn();
      }
      reader.resume();
      await until(() => received.length === sent.length);
    }
    assert.ok(received.every((frame, index) => frame.equals(sent[index])));
  });

  it("sends what is waiting before it closes", async () => {
    const { client, reader, received } = await linked();
    new FrameWriter(client);
    client.raw(Buffer.from("goodbye"));
    client.ref.close(4103);
    const [code] = await once(reader, "close");
    assert.deepEqual([String(received), code], ["goodbye", 4103]);
  });

  it("writes nothing to the connection that inherits its descriptor", async () => {
    const first = await linked();
    const writer = new FrameWriter(first.client);
    const second = new WebSocket(first.reader.url);
    first.client.ref._socket.destroy();
    const [[heir]] = await Promise.all([once(server, "connection"), once(second, "open")]);
    writer.descriptor = heir._socket._handle.fd;
    first.client.raw(Buffer.from("secret"));
    await nextTurn();
    heir.send("own");
    assert.equal(String((await once(second, "message"))[0]), "own");
  });

  it("is pinged only if it has been quiet since the last time", async () => {
    const { client, reader } = await linked();
    pingOnlyIfQuiet(client);
    let pings = 0;
    reader.on("ping", () => pings++);
    reader.send("still here");
    await once(client.ref, "message");
    client.ref.pingCount = 1;
    client.ref.ping();
    assert.equal(client.ref.pingCount, 0);
    client.ref.ping();
    await once(client.ref, "pong");
    assert.equal(pings, 1);
  });
});
