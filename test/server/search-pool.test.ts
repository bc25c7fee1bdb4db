import assert from "node:assert/strict";
import { once } from "node:events";
import { Navigator } from "../../src/navigation/navigator.ts";
import { SearchPool } from "../../src/server/search-pool.ts";
import { seededRandom } from "../../src/world/random.ts";
import { Terrain } from "../../src/world/terrain.ts";
import { at, door, flight, level, openRows, rect, terrainOf } from "../support/route-worlds.ts";

const CLICK = { from: at(0, 0), to: at(6, 0), medium: "land" };
const JOURNEY = { from: at(0, 0), to: at(6, 0, 1), medium: "land" };
const never = () => new AbortController().signal;
const setGate = (terrain, open) => terrain.apply({ kind: "door", id: "gate", open, locked: false });

describe("the search pool", () => {
  let terrain;
  let pool;
  let workers;
  const noteWorker = (worker) => workers.push(worker);

  async function start(options = {}) {
    pool = new SearchPool([terrain], { threads: 1, maxWaitMs: 20_000, ...options });
    await pool.ready();
  }

  beforeEach(() => {
    const ground = level(["...#...", ".......", "...#...", "...#..."]);
    terrain = terrainOf(
      [ground, level(openRows(7, 4), { floor: 1 })],
      [flight(rect(1, 3), "east", 0, 1)],
      [door("gate", rect(3, 1), { open: true })],
    );
    workers = [];
    process.on("worker", noteWorker);
  });

  afterEach(async () => {
    process.off("worker", noteWorker);
    await pool.close();
  });

  it("finds the same routes as the calling thread", async () => {
    await start();
    for (const query of [CLICK, JOURNEY]) {
      assert.deepEqual(await pool.serviceFor(terrain).search(query, never()), new Navigator(terrain).route(query));
    }
  });

  it("shows every thread the edits made before a search, and before the pool", async () => {
    setGate(terrain, false);
    await start({ threads: 2 });
    for (const open of [false, true, false]) {
      if (terrain.door("gate").open !== open) setGate(terrain, open);
      const routes = await Promise.all([
        pool.serviceFor(terrain).search(CLICK, never()),
        pool.serviceFor(terrain).search(CLICK, never()),
      ]);
      for (const route of routes) assert.equal(route.outcome, open ? "arrived" : "partial");
    }
  });

  it("serves several maps on one thread, each with its own edits", async () => {
    const twin = new Terrain(terrain.blueprint);
    pool = new SearchPool([terrain, twin], { threads: 1, maxWaitMs: 20_000 });
    await pool.ready();
    setGate(twin, false);
    setGate(terrain, true);
    const routes = await Promise.all([terrain, twin].map((map) => pool.serviceFor(map).search(CLICK, never())));
    assert.deepEqual([routes.map((route) => route.outcome), workers.length], [["arrived", "partial"], 1]);
    assert.throws(() => pool.serviceFor(new Terrain(terrain.blueprint)), /not given this terrain/);
  });

  it("keeps the order of many overlapping edits", async () => {
    await start();
    for (let width = 1; width <= 600; width++) {
      terrain.apply({ kind: "solid", surface: 0, area: rect(4, 1, width), solid: width % 2 === 1 });
    }
    assert.equal((await pool.serviceFor(terrain).search(CLICK, never())).outcome, "arrived");
    terrain.apply({ kind: "solid", surface: 0, area: rect(4, 1, 599), solid: true });
    assert.equal((await pool.serviceFor(terrain).search(CLICK, never())).reason, "no-route");
  });

  it("rebuilds landmarks that an edit has spoilt", async () => {
    const random = seededRandom(1);
    const woodland = (depth) =>
      openRows(200, depth).map((row) => row.replace(/./g, () => (random() < 0.05 ? "#" : ".")));
    const clearing = openRows(200, 3);
    terrain = terrainOf([
      level([...clearing, ...woodland(97), "#".repeat(190).padEnd(200, "."), ...woodland(96), ...clearing]),
    ]);
    const query = { from: at(1, 1), to: at(1, 198), medium: "land", budget: 10_000 };
    await start({ threads: 2 });
    terrain.apply({ kind: "solid", surface: 0, area: rect(189, 100), solid: false });
    assert.equal(new Navigator(terrain).route(query).reason, "search-limit");
    let route;
    for (const end = Date.now() + 10_000; route?.outcome !== "arrived" && Date.now() < end; ) {
      route = await pool.serviceFor(terrain).search(query, never());
    }
    assert.equal(route.outcome, "arrived");
  });

  it("answers busy past 128 waiting searches", async () => {
    await start();
    const searches = Array.from({ length: 131 }, () => pool.serviceFor(terrain).search(CLICK, never()));
    assert.equal(pool.waiting, 128);
    const refused = (await Promise.all(searches)).flatMap((result, index) => (result === "busy" ? [index] : []));
    assert.deepEqual(refused, [129, 130]);
    assert.equal(pool.waiting, 0);
  });

  it("answers busy when a search has waited too long", async () => {
    // No thread starts within a millisecond.
    pool = new SearchPool([terrain], { threads: 1, maxWaitMs: 1 });
    assert.equal(await pool.serviceFor(terrain).search(CLICK, never()), "busy");
    assert.equal(pool.waiting, 0);
  });

  it("runs a click before the journeys that fill the queue", async () => {
    await start({ maxWaiting: 3 });
    const order = [];
    const search = async (name, query) =>
      order.push(
        await pool
          .serviceFor(terrain)
          .search(query, never())
          .then((r) => (r.outcome ? name : `${name} ${r}`)),
      );
    await Promise.all([...["a", "b", "c", "d"].map((name) => search(name, JOURNEY)), search("click", CLICK)]);
    assert.deepEqual(order, ["d busy", "a", "click", "b", "c"]);
  });

  it("keeps a thread free of journeys", async () => {
    await start({ threads: 2 });
    const searches = [
      pool.serviceFor(terrain).search(JOURNEY, never()),
      pool.serviceFor(terrain).search(JOURNEY, never()),
    ];
    assert.equal(pool.waiting, 1);
    searches.push(pool.serviceFor(terrain).search(CLICK, never()));
    assert.equal(pool.waiting, 1);
    for (const route of await Promise.all(searches)) assert.equal(route.outcome, "arrived");
  });

  it("answers busy to an abort, frees its place and keeps the worker", async () => {
    await start();
    const controller = new AbortController();
    const searches = [
      pool.serviceFor(terrain).search(CLICK, controller.signal),
      pool.serviceFor(terrain).search(CLICK, controller.signal),
    ];
    controller.abort();
    assert.equal(pool.waiting, 0);
    assert.deepEqual(await Promise.all([...searches, pool.serviceFor(terrain).search(CLICK, controller.signal)]), [
      "busy",
      "busy",
      "busy",
    ]);
    assert.equal((await pool.serviceFor(terrain).search(CLICK, never())).outcome, "arrived");
    assert.equal(workers.length, 1);
  });

  it("replaces a worker that dies while idle, edits and all", async () => {
    await start();
    setGate(terrain, false);
    await pool.serviceFor(terrain).search(CLICK, never());
    await workers[0].terminate();
    assert.equal((await pool.serviceFor(terrain).search(CLICK, never())).door, "gate");
  });

  it("answers busy for a worker that dies with a search, reports it and carries on", async () => {
    const errors = [];
    await start({ onError: (error) => errors.push(error) });
    setGate(terrain, false);
    const exited = once(workers[0], "exit");
    workers[0].terminate();
    // Holds this thread until the worker is surely gone, so that the search is sent to a dead one.
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 100);
    assert.equal(await pool.serviceFor(terrain).search(CLICK, never()), "busy");
    await exited;
    assert.equal(errors.length, 1);
    assert.equal((await pool.serviceFor(terrain).search(CLICK, never())).door, "gate");
  });

  it("answers busy to waiting and later searches once closed", async () => {
    await start();
    pool.serviceFor(terrain).search(CLICK, never());
    const waiting = pool.serviceFor(terrain).search(CLICK, never());
    await pool.close();
    assert.deepEqual([await waiting, await pool.serviceFor(terrain).search(CLICK, never())], ["busy", "busy"]);
    assert.equal(terrain.listenerCount("changed"), 0);
  });

  it("refuses to start without threads", async () => {
    await start();
    assert.throws(() => new SearchPool([terrain], { threads: 0 }), /at least 1, but got 0/);
  });
});
