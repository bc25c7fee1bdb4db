import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { openSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { connectPostgres } from "../../src/storage/postgres.ts";
import { logIn, post, until } from "../support/served.ts";
import { clusters, Deployment } from "../support/server-process.ts";
import { find, startRedis, temporaryFolder } from "../support/services.ts";

const WEST = { x: 126, z: 120 };
const EAST = { x: 138, z: 120 };
/** Longer than a lease. */
const OUTAGE_MS = 6000;

const runsTo = async (me, goal) => assert.equal((await me.moveTo(goal, { sprint: true })).outcome, "arrived");
const untilFailing = (server, checks) => until(async () => (await server.failing()) === checks);
const statusOf = async ({ url }, path) => (await fetch(url + path)).status;
const joinStatus = async (server, { token }) => (await post(server, "/matchmake/join/region", { token })).status;
const coinsOf = (server, players) =>
  Promise.all(players.map(async ({ id }) => (await server.call("read", id)).fields.coins));
const outageOf = (service) => [`${service}: a service is failing`, `${service}: a service is working again`];

describe("an outage", function () {
  this.timeout(90_000);

  describe("in a cluster", () => {
    const newCluster = clusters();

    /** Ada is in one process, and Bo in the other. */
    async function playing() {
      const cluster = await newCluster();
      const [west, east] = await cluster.start({}, {});
      await cluster.assign(west, "0,0");
      await cluster.assign(east, "1,0");
      return { cluster, west, east, ada: await cluster.join(west, WEST), bo: await cluster.join(east, EAST) };
    }

    async function assertWhole({ west, east, ada, bo }) {
      for (const server of [west, east]) await untilFailing(server, "");
      await until(async () => (await ada.moveTo(EAST, { sprint: true })).outcome === "arrived");
      await until(async () => (await east.metric("footfall_players")) === 2);
      assert.equal(await west.metric("footfall_players"), 0);
      await until(() => [ada, bo].every((me) => [...me.others()].length === 1));
      await west.call("pay", ada.id, bo.id);
      assert.deepEqual(await coinsOf(east, [ada, bo]), [-1, 1]);
    }

    it("of Redis is reported; players go on in their rooms, and each exists once afterwards", async () => {
      const game = await playing();
      const { cluster, west, ada } = game;
      ada.on("reconnecting", () => assert.fail("a player was cut off"));
      // Frozen, it leaves its connections open, which is the harder to notice.
      cluster.redis.signal("SIGSTOP");
      await untilFailing(west, "redis");
      assert.deepEqual([await statusOf(west, "/healthz"), await statusOf(west, "/readyz")], [200, 503]);
      assert.equal(await joinStatus(west, await logIn(west)), 503);
      await runsTo(ada, EAST);
      assert.equal(ada.room.key, "world/0,0");

      await cluster.redis.stop();
      cluster.redis = await startRedis(cluster.redis.port);
      await assertWhole(game);
      assert.deepEqual(
        west.logged().filter((line) => !line.startsWith("Redis failed")),
        outageOf("redis"),
      );
    });

    it("of PostgreSQL is reported once; play halts, and goes on with nothing lost or doubled", async () => {
      const game = await playing();
      const { cluster, west, ada, bo } = game;
      await cluster.postgres.stop();
      await untilFailing(west, "database,lease");
      const refusal = await post(west, "/login", { name: "Cy" });
      assert.deepEqual([refusal.status, await statusOf(west, "/healthz")], [503, 200]);
      assert.match((await refusal.json()).error, /database is not available/);
      await assert.rejects(west.call("pay", ada.id, bo.id));
      await sleep(OUTAGE_MS / 2);
      await cluster.postgres.startAgain();
      await assertWhole(game);
      assert.deepEqual(west.logged(), outageOf("database"));
    });

    it("is not made of a rush of queries: the lease does not queue behind them", async () => {
      const cluster = await newCluster();
      const [server] = await cluster.start({ leaseMs: 3000 });
      const blocker = await connectPostgres(cluster.services.databaseUrl);
      await blocker.query("BEGIN; LOCK TABLE access");
      const logins = Array.from({ length: 40 }, () => logIn(server));
      for (const end = Date.now() + 2700; Date.now() < end; await sleep(100))
        assert.doesNotMatch(await server.failing(), /lease/);
      await Promise.all([blocker.close(), ...logins]);
    });
  });

  describe("of a single server's disk, which is full,", () => {
    let game;
    afterEach(() => game.stop());

    it("is reported; players go on, newcomers and trades are refused, and all is saved once there is room", async () => {
      const data = temporaryFolder();
      const logFile = join(data, "log");
      game = new Deployment({ data });
      const [server] = await game.start({ stdout: openSync(logFile, "a") });
      const limitFiles = (bytes) =>
        execFileSync(find("prlimit", "util-linux"), [`--pid=${server.child.pid}`, `--fsize=${bytes}:`]);
      const [ada, bo] = [await game.join(server, WEST), await game.join(server, EAST)];
      const cutOffs = [];
      ada.on("reconnecting", ({ reason }) => cutOffs.push(reason));

      // The log has room for the news of it, and not for the rejections below.
      limitFiles(200);
      await untilFailing(server, "database");
      await server.call("update", ada.id, { coins: 70 });
      await server.call("setDoor", "storeroom-door", { open: true });
      assert.equal(await joinStatus(server, await logIn(server)), 503);
      await assert.rejects(server.call("pay", ada.id, bo.id), /Nothing was changed/);
      for (const me of [ada, bo]) assert.equal((await me.moveTo({ x: -900, z: 0 })).outcome, "rejected");
      await Promise.all([runsTo(ada, EAST).then(() => runsTo(ada, { ...EAST, z: 121 })), sleep(OUTAGE_MS)]);
      await runsTo(ada, EAST);
      assert.deepEqual([cutOffs, await server.failing()], [[], "database"]);

      limitFiles("unlimited");
      await untilFailing(server, "");
      await until(() => ada.room.key === "world/1,0");
      await server.call("pay", ada.id, bo.id);
      assert.match(readFileSync(logFile, "utf8"), /disk I\/O error.*a service is failing.*a service is working again/s);
      server.signal("SIGKILL");
      await server.exit;
      const [next] = await game.start({});
      assert.deepEqual([await coinsOf(next, [ada, bo]), (await next.call("edits")).length], [[69, 1], 1]);
    });
  });
});
