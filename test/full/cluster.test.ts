import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { distance } from "footfall/client";
import { getAsOperator, joinStock, until } from "../support/served.ts";
import { clusters, startProcess } from "../support/server-process.ts";
import { freePort, startRedis } from "../support/services.ts";
import { filled, tiles, writeMap } from "../support/tiled-fixtures.ts";

const WEST = { x: 120, z: 120 };
const EAST = { x: 136, z: 120 };

const monitor = async (server, path = "") => (await getAsOperator(server, `/monitor/api${path}`)).json();
const next = (me, event) => new Promise((resolve) => me.once(event, resolve));
const isOpen = (me, door) => me.terrain.door(door).open;

async function assertArrives(me, goal, room) {
  assert.equal((await me.moveTo(goal, { sprint: true })).outcome, "arrived");
  await until(() => me.room.key === `world/${room}`);
}

describe("a cluster", function () {
  this.timeout(60_000);
  const newCluster = clusters();

  /** One process has the west of the square, and the other the east. */
  async function westAndEast(westOptions = {}, eastOptions = {}) {
    const cluster = await newCluster();
    const [west, east] = await cluster.start(westOptions, eastOptions);
    await cluster.assign(west, "0,0");
    await cluster.assign(east, "1,0");
    return { cluster, west, east };
  }

  it("gives one room to a hundred players who enter a cold region through both processes", async () => {
    const cluster = await newCluster();
    const servers = await cluster.start({ spawn: { x: 196, z: 174 } }, { spawn: { x: 196, z: 174 } });
    const players = await Promise.all(Array.from({ length: 100 }, (_, index) => cluster.join(servers[index % 2])));
    await until(() => players.every((me) => [...me.others()].length === 99));
    const { rooms } = await monitor(servers[0]);
    assert.deepEqual(
      rooms.map(({ metadata, clients }) => [metadata.key, clients]),
      [["world/1,1", 100]],
    );
  });

  it("keeps neighbouring rooms in one process while that has few players", async () => {
    const cluster = await newCluster();
    const [server] = await cluster.start({}, {});
    await cluster.teleport(await cluster.join(server, EAST), "meadow");
    const rooms = await cluster.query("SELECT process FROM rooms");
    assert.deepEqual([rooms.length, new Set(rooms.map(({ process }) => process)).size], [3, 1]);
  });

  it("spreads rooms when told to, and shows those of every living process in the monitor", async () => {
    const cluster = await newCluster();
    const servers = await cluster.start({ spreadAbove: 0 }, { spreadAbove: 0 });
    const above = await cluster.join(servers[0]);
    await cluster.renewals();
    const below = await cluster.join(servers[0], "crypt-2");
    for (const server of servers) {
      const rooms = (await monitor(server)).rooms.sort((a, b) => b.name.localeCompare(a.name));
      assert.deepEqual(
        rooms.map(({ name, metadata }) => `${name} ${metadata.key}`),
        ["region world/0,0", "dungeon world/#crypt"],
      );
      assert.notEqual(rooms[0].processId, rooms[1].processId);
      for (const [index, me] of [above, below].entries()) {
        const { state } = await monitor(server, `/room?roomId=${rooms[index].roomId}`);
        assert.ok(distance(state.characters[me.id], me.pose()) < 0.01);
      }
    }
    await Promise.all([above.leave(), below.leave()]);
    servers[0].signal("SIGKILL");
    await until(async () => (await monitor(servers[1])).rooms.length === 1);
  });

  for (const signal of ["SIGKILL", "SIGSTOP"]) {
    it(`has players moving again within 10 s of ${signal}, each of them once`, async () => {
      const { cluster, west, east } = await westAndEast();
      // The first loses its room and the address that it was given; the second its room; the third that address.
      const [both, roomless, stranded] = [
        await cluster.join(east, EAST),
        await cluster.join(west, EAST),
        await cluster.join(east, WEST),
      ];
      await cluster.assign(west, "0,1");
      await assertArrives(both, { x: 137, z: 121 }, "1,0");
      await sleep(3000);

      east.signal(signal);
      const struckAt = performance.now();
      const recoveries = [both, roomless].map(async (me) => {
        const stoodAt = me.pose();
        await next(me, "reconnected");
        assert.ok(distance(me.pose(), stoodAt) < 0.01);
        void me.moveTo({ x: 140, z: 122 });
        await until(() => distance(me.pose(), stoodAt) > 0.05);
        return performance.now() - struckAt;
      });
      await assertArrives(stranded, { x: 121, z: 137 }, "0,1");
      for (const ms of await Promise.all(recoveries)) assert.ok(ms < 10_000, `it took ${ms} ms`);

      if (signal === "SIGSTOP") {
        east.signal("SIGCONT");
        await until(() => /given up for dead/.test(east.output));
        await until(async () => (await cluster.query("SELECT id FROM processes")).length === 2);
        assert.equal(await east.metric("footfall_players"), 0);
        await cluster.join(east).then((me) => me.leave());
      }
      await until(async () => (await west.metric("footfall_players")) === 3);
      await until(() => [both, roomless, stranded].every((me) => [...me.others()].length === 2));
    });
  }

  it("loses nothing when a process is told to stop, and its players go on in another", async () => {
    const { cluster, west, east } = await westAndEast();
    const me = await cluster.join(east, WEST);
    void me.moveTo({ x: 100, z: 120 }, { sprint: true });
    await until(() => me.pose().x < 118);
    await west.call("update", me.id, { coins: 70 });
    await west.call("setDoor", "storeroom-door", { open: true });
    const [lastSeen, toldAt, told, back] = [
      me.pose(),
      performance.now(),
      next(me, "reconnecting"),
      next(me, "reconnected"),
    ];
    west.signal("SIGTERM");
    assert.deepEqual([await told, await west.exit, west.output], [{ reason: "shutdown" }, 0, ""]);
    await back;
    assert.ok(performance.now() - toldAt < 4000, "it is sooner than a lease would end");
    const { pose, fields } = await east.call("character", me.id);
    assert.ok(pose.x <= lastSeen.x + 0.05 && pose.x > 110);
    await until(() => isOpen(me, "storeroom-door"));
    assert.equal(fields.coins, 70);
  });

  it("stops within its limit even when neither Redis nor PostgreSQL answers", async () => {
    const cluster = await newCluster();
    const [server] = await cluster.start({ stopWithinMs: 500 });
    await cluster.join(server, undefined, { rejoinMs: 0 });
    cluster.redis.signal("SIGSTOP");
    await cluster.postgres.stop();
    server.signal("SIGTERM");
    const code = await Promise.race([server.exit, sleep(5000, "still running", { ref: false })]);
    await cluster.postgres.startAgain();
    assert.equal(code, 0);
    assert.match(server.output, /stopped before everything was saved/);
  });

  it("goes on after Redis and PostgreSQL have been away", async () => {
    const { cluster, west, east } = await westAndEast();
    const [me, leaver] = [await cluster.join(west, { x: 126, z: 120 }), await cluster.join(west)];
    await Promise.all([cluster.redis.stop(), cluster.postgres.stop()]);
    await leaver.leave();
    await sleep(2000);
    [cluster.redis] = await Promise.all([startRedis(cluster.redis.port), cluster.postgres.startAgain()]);
    await until(async () => (await monitor(east)).rooms?.length === 1);
    await assertArrives(me, EAST, "1,0");
    assert.deepEqual([await west.metric("footfall_players"), await east.metric("footfall_players")], [0, 1]);
    assert.doesNotMatch(west.output + east.output, /Unhandled/);
  });

  it("has one world clock, though the machines' clocks are minutes apart", async () => {
    const { cluster, west, east } = await westAndEast({ clockShiftMs: 300_000 }, { clockShiftMs: -420_000 });
    const me = await cluster.join(west, { x: 126, z: 120 });
    // The database is on this machine, and its clock is not shifted.
    const isOnTime = ({ serverClock }) => Math.abs(serverClock.now() - Date.now()) < 10;
    await until(() => isOnTime(me));
    await assertArrives(me, EAST, "1,0");
    const other = await cluster.join(east, EAST);
    await until(() => isOnTime(other) && isOnTime(me));
    assert.ok(west.output === "" && east.output === "");
  });

  it("serves a stock Colyseus client through a process that does not have its room", async () => {
    const { east } = await westAndEast();
    const { room } = await joinStock(east);
    assert.equal(await east.metric("footfall_players"), 0);
    await room.leave();
  });

  it("keeps the edits of two games on one Redis apart", async () => {
    const cluster = await newCluster();
    const [first, second] = await cluster.start({}, {});
    const stranger = await startProcess({ ...cluster.services, databaseUrl: await cluster.postgres.newDatabase() });
    cluster.processes.push(stranger);
    await first.call("setDoor", "storeroom-door", { open: true });
    await until(async () => (await second.call("edits")).length === 1);
    assert.deepEqual(await stranger.call("edits"), []);
  });

  it("refuses a process with other maps or of another version, and one that lacks a service, each in one line", async () => {
    const cluster = await newCluster();
    await cluster.start({ leaseMs: 3000 });
    const port = await freePort();
    const cases = [
      [{ map: writeMap([tiles("floor", filled(4, 4))]), leaseMs: 3000 }, "Another Footfall process .* maps"],
      [{ version: "0.0.1", leaseMs: 3000 }, "Another Footfall process .* version"],
      [{ redisUrl: `redis://:hush@127.0.0.1:${port}` }, `Cannot reach Redis at 127.0.0.1:${port}: .*ECONNREFUSED`],
      [{ redisUrl: `${cluster.redis.url}/99` }, "Cannot reach Redis .* out of range"],
      [{ databaseUrl: `postgres://me:hush@localhost:${port}/game` }, `PostgreSQL at localhost:${port}: .*ECONNREFUSED`],
      [{ databaseUrl: `${cluster.services.databaseUrl}x` }, "PostgreSQL at .* does not exist"],
    ];
    const refusals = cases.map(([options, cause]) =>
      assert.rejects(startProcess({ ...cluster.services, ...options }), ({ message }) => {
        assert.match(message, new RegExp(`^.*${cause}.*\n$`));
        return !message.includes("hush");
      }),
    );
    await Promise.all(refusals);
  });
});
