import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { distance } from "footfall/client";
import { stanceAt } from "../../src/movement/plan.ts";
import { until } from "../support/served.ts";
import { Deployment } from "../support/server-process.ts";
import { startPostgres } from "../support/services.ts";

const MAX_SLIP_M = 0.05;
const FRAME_MS = 16;
const LINK = { latencyMs: 200, roomIdleMs: 600_000 };
const [NORTH_WEST, SOUTH_EAST] = [
  { x: 117, z: 117 },
  { x: 139, z: 139 },
];

/** Waits for the clock to be set well, since a slip is judged by it. */
const settled = (me) => until(() => me.serverClock.samples.length >= 16);

/** What a player draws of a character, with the world's time that it is drawn for. None if the machine stalled meanwhile. */
function frameOf(viewer, id) {
  const isOwn = viewer.id === id;
  const timeNow = () => (isOwn ? viewer.own.drawTime() : viewer.serverClock.now());
  const drawn = [viewer.self, ...viewer.others()].filter((character) => character.id === id);
  const [time, pose] = [timeNow(), drawn[0]?.pose()];
  return { time, pose, count: drawn.length, isTimed: timeNow() - time < 1 };
}

/** Draws the runner for each viewer until `isOver`, and holds every frame against where the runner should be then. */
async function judge(runner, watchers, expectedAt, isOver) {
  const rooms = [runner.room.key];
  const troubles = [];
  const note = ({ reason }) => troubles.push(reason);
  runner.on("reconnecting", note);
  let judged = 0;
  for (; !isOver(); await sleep(FRAME_MS)) {
    if (rooms.at(-1) !== runner.room.key) rooms.push(runner.room.key);
    assert.deepEqual(troubles, []);
    for (const viewer of [runner, ...watchers]) {
      const { time, pose, count, isTimed } = frameOf(viewer, runner.id);
      assert.equal(count, 1, `${viewer.name} sees the runner ${count} times at ${JSON.stringify(runner.pose())}`);
      const expected = isTimed && expectedAt(time);
      if (!expected) continue;
      const slip = distance(pose, expected);
      assert.ok(slip < MAX_SLIP_M, `${viewer.name} sees a slip of ${slip} m at ${JSON.stringify(pose)}`);
      judged++;
    }
  }
  runner.off("reconnecting", note);
  assert.ok(judged > 30, `only ${judged} frames were judged`);
  return rooms.map((key) => key.replace("world/", ""));
}

const nextRoute = (me) =>
  new Promise((resolve) => me.on("plan", () => me.own.approved.segments.length > 0 && resolve(me.own.approved)));

/** The first answer holds the whole route, so any pause or slip on the way shows against it. */
async function judgeRoute(runner, watchers, request, isOver = () => false) {
  const [plan, startedAt] = [await nextRoute(runner), runner.serverClock.now()];
  let result;
  void request.then((ending) => (result = ending));
  // Until then, the start is still on its way to the watchers, or being blended in.
  const expectedAt = (time) => time > startedAt + 1000 && stanceAt(plan, time);
  const rooms = await judge(runner, watchers, expectedAt, () => result || isOver());
  return { rooms, outcome: result?.outcome };
}

for (const processCount of [1, 2]) {
  describe(`crossing at a round trip of 200 ms, in ${processCount === 1 ? "one process" : "two processes"}`, () => {
    let postgres;
    let game;
    let runner;
    let watchers;

    before(async function () {
      this.timeout(60_000);
      if (processCount === 1) {
        game = new Deployment();
        await game.start(LINK);
      } else {
        postgres = await startPostgres();
        game = await Deployment.onRedisAnd(postgres);
        const [first, second] = await game.start(LINK, LINK);
        await game.assign(first, "0,0", "1,0");
        await game.assign(second, "1,1", "0,1", "#crypt");
      }
      const spots = [NORTH_WEST, { x: 126, z: 122 }, { x: 131, z: 134 }];
      const joining = spots.map((spot) => game.join(game.processes[0], spot, { prediction: true }));
      [runner, ...watchers] = await Promise.all(joining);
      await Promise.all(game.players.map(settled));
    });
    after(() => game?.stop().then(() => postgres?.stop()));

    async function startAt(spot) {
      await game.teleport(runner, spot);
      const isSeen = (watcher) => distance(frameOf(watcher, runner.id).pose ?? { x: 0, z: 0 }, runner.pose()) < 0.01;
      await until(() => watchers.every(isSeen));
    }

    it("runs through the corner of four regions by a click", async () => {
      await startAt(NORTH_WEST);
      const { rooms, outcome } = await judgeRoute(runner, watchers, runner.moveTo(SOUTH_EAST, { sprint: true }));
      assert.deepEqual([rooms, outcome], [["0,0", "1,1"], "arrived"]);
    });

    it("runs through it by keys", async () => {
      await startAt({ x: 137, z: 137 });
      const held = runner.steer({ heading: (-3 * Math.PI) / 4, forward: 1, sprint: true });
      await until(() => runner.own.serverPose().x < 132);
      const { x, z, time, speed } = stanceAt(runner.own.approved, runner.serverClock.now());
      const along = (at) => (Math.SQRT1_2 * speed * (at - time)) / 1000;
      const expectedAt = (at) => ({ x: x - along(at), z: z - along(at) });
      const rooms = await judge(runner, watchers, expectedAt, () => runner.pose().x < 119);
      assert.ok(Math.abs(speed - 4.5) < 0.01);
      assert.deepEqual([rooms, (await runner.stop()).outcome], [["1,1", "0,0"], "stopped"]);
      await held;
    });

    it("takes every click and stop that is sent on the way, once", async () => {
      await startAt({ x: 122, z: 126 });
      const ended = async () =>
        (await Promise.all(game.processes.map((server) => server.metric("footfall_outcomes_total")))).reduce(
          (sum, count) => sum + count,
        );
      const before = await ended();
      const requests = [];
      // A stop costs the runner its speed, so there are fewer of them.
      for (let index = 1; runner.pose().z < 134; index++) {
        const isStop = index % 8 === 0;
        const request = isStop ? runner.stop() : runner.moveTo({ x: 122, z: 145 + (index % 2) }, { sprint: true });
        requests.push(request.then(({ outcome }) => ({ outcome, isStop })));
        await sleep(120);
      }
      const { pose } = await runner.stop();
      const results = await Promise.all(requests);
      const expected = results.map(({ isStop }, index) => ({
        outcome: isStop || (results[index + 1]?.isStop ?? true) ? "stopped" : "replaced",
        isStop,
      }));
      assert.deepEqual(results, expected);
      assert.equal((await ended()) - before, requests.length + 1);
      const now = await game.processes[0].call("character", runner.id);
      assert.deepEqual([now.room, distance(now.pose, pose) < 0.01], ["world/0,1", true]);
    });

    it("gallops through the corner", async () => {
      await game.teleport(runner, { x: 139.5, z: 115 });
      assert.equal((await runner.interact("horse")).outcome, "arrived");
      await startAt({ x: 113, z: 113 });
      const gallop = runner.moveTo({ x: 146, z: 146 }, { sprint: true });
      const { rooms, outcome } = await judgeRoute(runner, watchers, gallop);
      assert.deepEqual([rooms[0], rooms.at(-1), outcome, runner.self.mount], ["0,0", "1,1", "arrived", "horse"]);
      await runner.stand();
    });

    it("runs down into the crypt", async () => {
      await Promise.all([game.teleport(watchers[0], "graveyard"), game.teleport(watchers[1], "crypt-1")]);
      await startAt({ x: 150, z: 86 });
      const descent = runner.travelTo("crypt-2", { sprint: true });
      let arrivedAt = Infinity;
      runner.once("room", () => (arrivedAt = performance.now()));
      // From the graveyard, the crypt's floor is out of sight.
      const { rooms } = await judgeRoute(runner, [watchers[1]], descent, () => performance.now() > arrivedAt + 1000);
      assert.deepEqual([rooms, runner.pose().floor], [["1,0", "#crypt"], -1]);
    });
  });
}
