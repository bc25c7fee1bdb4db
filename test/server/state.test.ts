import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { getAsOperator, join, joinSlowReader, joinStock, servers, until } from "../support/served.ts";

describe("the room's state", () => {
  const serve = servers();

  async function positionsSeenOnAWalk(options) {
    const server = await serve(options);
    const [me, { room }] = [await join(server), await joinStock(server)];
    const seen = new Set();
    room.onStateChange((state) => seen.add(state.characters.get(me.id).x));
    await me.moveTo({ x: 6.5, z: 2.5 });
    await until(() => seen.has(6.5));
    return [...seen].filter((x) => x > 2.5 && x < 6.5);
  }

  it("is written only as a short walk starts and ends", async () => {
    assert.ok((await positionsSeenOnAWalk()).length <= 1);
  });

  it("gives a stock client a position stream when poses are refreshed on every tick", async () => {
    const seen = await positionsSeenOnAWalk({ poseRefreshMs: 200 });
    assert.ok(seen.length >= 5, `saw ${seen}`);
    assert.deepEqual(seen, seen.toSorted());
  });

  it("is the same for those who joined between two patches as for everyone", async () => {
    const server = await serve({ tickMs: 20 });
    const walkers = await Promise.all(Array.from({ length: 20 }, (_, index) => join(server, `Walker ${index}`)));
    const clients = [];
    for (const [index, walker] of walkers.slice(0, 8).entries()) {
      await walker.moveTo({ x: 2.6 + index / 50, z: 2.5 });
      clients.push(await joinStock(server));
    }
    await walkers[0].leave();
    await until(() => clients.every(({ room }) => room.state.characters.size === 27));
    for (const { room } of clients) assert.deepEqual(room.state.toJSON(), clients[0].room.state.toJSON());
  });

  it("holds no token", async () => {
    const server = await serve();
    const [me, stock] = [await join(server), await joinStock(server)];
    const state = JSON.stringify(stock.room.state);
    assert.match(state, /"Ada"/);
    for (const part of [me.token, stock.token].flatMap((token) => token.split("."))) assert.ok(!state.includes(part));
  });

  it("shows the monitor the poses of that instant", async () => {
    const server = await serve();
    const { id, room } = await joinStock(server);
    room.send("move", { id: 1, x: 60, z: 2.5 });
    await sleep(700);
    const before = await server.character(id);
    const { state } = await (await getAsOperator(server, `/monitor/api/room?roomId=${room.roomId}`)).json();
    const after = await server.character(id);
    const { x } = state.characters[id];
    assert.ok(x > 3 && x >= before.pose.x - 0.001 && x <= after.pose.x + 0.001, `${x} is not ${before.pose.x}`);
  });

  it("reaches a slow reader uncorrupted", async () => {
    const server = await serve({ tickMs: 10, poseRefreshMs: 10 });
    const [me, quick, slow] = [await join(server), await joinStock(server), await joinSlowReader(server)];
    const [expected, seen] = [quick, slow].map(({ room }) => {
      const positions = new Set();
      room.onStateChange((state) => positions.add(state.characters.get(me.id).x));
      return positions;
    });
    slow.socket.cork();
    await me.moveTo({ x: 3.5, z: 2.5 });
    await until(() => expected.has(3.5));
    assert.ok(seen.size <= 1 && expected.size > 5);
    slow.socket.uncork();
    await until(() => seen.has(3.5));
    const onTheWay = (positions) => [...positions].filter((x) => x > 2.5);
    assert.deepEqual(onTheWay(seen), onTheWay(expected));
  });

  it("drops a reader that falls a megabyte behind, and nobody else", async () => {
    const server = await serve({ tickMs: 10 });
    const [quick, slow] = [await joinStock(server), await joinSlowReader(server)];
    slow.socket.cork();
    for (let round = 0; !slow.socket.destroyed; round++) {
      assert.ok(slow.socket.writableLength < 2 ** 21, "the socket holds two megabytes");
      for (let x = 0; x < 64; x++) for (let z = 16; z < 32; z++) server.world.setBlocked({ x, z }, round % 2 === 0);
      await sleep(15);
    }
    quick.room.send("stop", { id: 1 });
    assert.equal((await quick.outcomeOf(1)).outcome, "stopped");
  });
});
