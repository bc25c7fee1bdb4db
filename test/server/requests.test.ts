import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { distance } from "footfall/client";
import { BEHIND_WALL, join, joinStock, recordingLog, SPAWN, servers, until } from "../support/served.ts";

const ON_WORKERS = { search: { inlineBudget: 0, threads: 1, maxWaitMs: 5000 } };
const NEARBY = { x: 3.5, z: 2.5 };

describe("requests over a socket", () => {
  const serve = servers();

  it("walks a route that a worker found, and shows it to another player", async () => {
    const server = await serve(ON_WORKERS);
    const [ada, bo] = [await join(server), await join(server, "Bo")];
    const { outcome, pose } = await ada.moveTo(BEHIND_WALL, { sprint: true });
    assert.deepEqual([outcome, pose.x, pose.z], ["arrived", BEHIND_WALL.x, BEHIND_WALL.z]);
    const [seen] = bo.others();
    assert.equal(seen.name, "Ada");
    await until(() => distance(seen.pose(), BEHIND_WALL) === 0);
  });

  it("answers at once, without waiting for a tick", async () => {
    const { room, received } = await joinStock(await serve({ tickMs: 500 }));
    room.send("move", { id: 1, ...NEARBY });
    room.send("ping", 7);
    await until(() => received("pong").length > 0);
    const { id, x, y, z, floor, speed, time, plan } = received("plan").at(-1);
    assert.deepEqual({ id, x, y, z, floor, speed }, { id: 1, ...SPAWN, y: 0, floor: 0, speed: 0 });
    assert.ok(time <= received("pong")[0][1] && plan.length > 0);
  });

  it("never follows a goal that was replaced during its search", async () => {
    const { room, outcomeOf, approvedIds } = await joinStock(await serve(ON_WORKERS));
    room.send("move", { id: 1, ...BEHIND_WALL });
    room.send("move", { id: 2, ...NEARBY });
    assert.equal((await outcomeOf(1)).outcome, "replaced");
    const { outcome, pose } = await outcomeOf(2);
    assert.deepEqual([outcome, pose.x, pose.z, approvedIds()], ["arrived", NEARBY.x, NEARBY.z, [2]]);
  });

  it("never follows a goal that was stopped during its search", async () => {
    const server = await serve(ON_WORKERS);
    const [client, other] = [await joinStock(server), await joinStock(server)];
    client.room.send("move", { id: 1, ...BEHIND_WALL });
    client.room.send("stop", { id: 2 });
    assert.equal((await client.outcomeOf(1)).outcome, "stopped");
    // The one worker answers in turn, so by then the first result is back.
    other.room.send("move", { id: 1, ...BEHIND_WALL });
    await until(() => other.approvedIds().length > 0);
    const { pose } = await server.character(client.id);
    assert.deepEqual([pose.x, pose.z, client.approvedIds()], [SPAWN.x, SPAWN.z, [2]]);
  });

  it("orders ids across the wrap, and ignores stale ones", async () => {
    const { room, outcomeOf, received } = await joinStock(await serve());
    const last = 2 ** 32 - 1;
    room.send("move", { id: last, x: 20, z: 2.5 });
    room.send("move", { id: 0, ...NEARBY });
    room.send("stop", { id: last });
    room.send("move", { id: 0, x: 30, z: 2.5 });
    assert.equal((await outcomeOf(0)).pose.x, NEARBY.x);
    const endings = received("outcome").map(({ id, outcome }) => `${id} ${outcome}`);
    assert.deepEqual(endings, [`${last} replaced`, "0 arrived"]);
  });

  it("ends each of a burst of 100 clicks once, searches seldom, and walks to the last", async () => {
    const { room, outcomeOf, received } = await joinStock(await serve(ON_WORKERS));
    for (let id = 1; id <= 100; id++) room.send("move", { id, x: 2.5 + id / 100, z: 4.5, sprint: true });
    assert.equal((await outcomeOf(100)).pose.x, 3.5);
    const expected = Array.from({ length: 100 }, (_, index) => `${index + 1} ${index < 99 ? "replaced" : "arrived"}`);
    const endings = received("outcome").map(({ id, outcome }) => `${id} ${outcome}`);
    assert.deepEqual(endings.sort(), expected.sort());
    assert.ok(received("plan").length < 5);
  });

  it("keeps a player of the library connected however fast it clicks", async () => {
    const me = await join(await serve());
    const results = await Promise.all(Array.from({ length: 2000 }, () => me.moveTo(NEARBY)));
    assert.equal(results.pop().outcome, "arrived");
    assert.deepEqual(new Set(results.map(({ outcome }) => outcome)), new Set(["replaced"]));
  });

  it("answers busy when the queue is full, and serves the same goal later", async () => {
    const server = await serve({ search: { ...ON_WORKERS.search, maxWaiting: 1 } });
    const players = await Promise.all(Array.from({ length: 8 }, () => join(server)));
    const results = await Promise.all(players.map((player) => player.moveTo(BEHIND_WALL, { sprint: true })));
    assert.deepEqual(new Set(results.map(({ outcome }) => outcome)), new Set(["arrived", "busy"]));
    const turnedAway = players[results.findIndex(({ outcome }) => outcome === "busy")];
    assert.equal(distance(turnedAway.pose(), SPAWN), 0);
    assert.equal((await turnedAway.moveTo(BEHIND_WALL, { sprint: true })).outcome, "arrived");
  });

  it("stops a walker just before an obstacle that appears after approval, for good", async () => {
    const server = await serve();
    const me = await join(server);
    me.once("plan", () => server.world.setBlocked({ x: 5, z: 2 }, true));
    const { outcome, pose } = await me.moveTo({ x: 9.5, z: 2.5 });
    assert.equal(outcome, "blocked");
    assert.ok(pose.x > 4.65 && pose.x < 4.7, `stopped at ${pose.x}`);
    server.world.setBlocked({ x: 5, z: 2 }, false);
    await sleep(450);
    assert.equal((await server.character(me.id)).pose.x, pose.x);
    assert.ok(distance(me.pose(), pose) < 0.01);
  });

  it("rejects impossible goals without touching the plan, and logs them once for each player, on whichever connection", async () => {
    const { log, lines } = recordingLog();
    const server = await serve({ log });
    const [ada, bo] = [await join(server), await join(server, "Bo")];
    const walk = ada.moveTo({ x: 4.5, z: 2.5 });
    for (const x of [Number.NaN, Infinity, -1, 1e300]) {
      for (const player of [ada, bo]) {
        const { outcome, reason } = await player.moveTo({ x, z: 1 });
        assert.deepEqual([outcome, reason], ["rejected", "invalid-goal"]);
      }
    }
    assert.equal((await walk).outcome, "arrived");
    const again = await join(server, "Bo", { token: bo.token });
    assert.equal((await again.moveTo({ x: -1, z: 1 })).outcome, "rejected");
    assert.deepEqual(
      lines.map(({ character }) => character),
      [ada.id, bo.id],
    );
  });

  it("sends progress on every tick of a walk, only to a player who asks for it", async () => {
    const server = await serve({ tickMs: 50 });
    const players = [await join(server, "Ada", { progress: true }), await join(server, "Bo")];
    const [asked, unasked] = players.map((player) => {
      const poses = [];
      player.on("progress", (pose) => poses.push(pose));
      return poses;
    });
    await Promise.all(players.map((player) => player.moveTo({ x: 4.5, z: 2.5 })));
    await sleep(150);
    assert.ok(asked.length >= 5, `${asked.length} reports`);
    assert.ok(asked.every(({ x }, index) => index === 0 || x > asked[index - 1].x));
    assert.deepEqual([asked.at(-1).x, unasked], [4.5, []]);
  });
});
