import assert from "node:assert/strict";
import { simulate } from "../../sim/cluster/simulation.ts";
import {
  assertAt,
  borderland,
  CRYPT,
  chair,
  endOf,
  eventsOf,
  inOneProcessAndTwo,
  NORTH_EAST,
  NORTH_WEST,
  processOf,
  roomsOwning,
  runUntil,
  SLOW,
  SOUTH_EAST,
} from "../support/borderland.ts";
import { at } from "../support/route-worlds.ts";

const runningRooms = (sim) => sim.processes.flatMap(({ rooms }) => rooms.map(({ tract }) => tract.key));

inOneProcessAndTwo("a room", (start) => {
  it("starts once for 100 clients who come while it is slow to", async () => {
    const sim = await start(borderland(), { keepsLogs: false });
    Object.assign(sim.faults, { roomStartMs: 3000, storeDelayMs: 20, busDelayMs: 20 });
    const players = Array.from({ length: 100 }, (_, index) => sim.connect(`player ${index}`, { link: SLOW }));
    await sim.until(Promise.all(players.map(({ ready }) => ready)));
    assert.deepEqual(sim.counts.roomsStarted, [NORTH_WEST]);
    assert.equal(sim.ownersOf("player 0")[0].room.roster.residents.size, 100);
  });

  it("ends when it has been idle, and gives up its claim", async () => {
    const sim = await start(borderland(), { roomIdleMs: 5000 });
    const me = await sim.join("me", { at: at(20, 30) });
    await sim.until(me.travelTo("tomb"));
    assert.deepEqual(runningRooms(sim).sort(), [CRYPT, SOUTH_EAST]);
    await sim.run(15_000);
    assert.deepEqual(runningRooms(sim), [CRYPT]);
    void me.leave();
    await sim.run(8000);
    assert.deepEqual([runningRooms(sim), await sim.database.query("SELECT * FROM rooms")], [[], []]);
  });

  it("can be joined at any moment of its ending", async () => {
    const starts = new Set();
    for (let delayMs = 0; delayMs < 1600; delayMs += 80) {
      const sim = await start(borderland(), { roomIdleMs: 1000 });
      void (await sim.join("first")).leave();
      Object.assign(sim.faults, { storeDelayMs: 100, busDelayMs: 50 });
      await sim.run(500 + delayMs);
      const me = await sim.join("me", { link: SLOW });
      const events = eventsOf(me);
      assert.equal(await endOf(sim, me.moveTo(at(-30, -30))), "arrived");
      assert.deepEqual([runningRooms(sim), events], [[NORTH_WEST], []]);
      starts.add(sim.counts.roomsStarted.length);
    }
    assert.deepEqual([...starts].sort(), [1, 2]);
  });
});

inOneProcessAndTwo("a player's connection", (start) => {
  it("finds the character in place for 30 s after it drops, and saved after that", async () => {
    const sim = await start();
    const me = await sim.join("me", { rejoinMs: 0 });
    const walk = me.moveTo(at(-70, -20));
    await sim.run(2000);
    sim.linkOf(me).cut();
    const [place, [{ resident }]] = [sim.truePose("me"), sim.ownersOf("me")];
    assert.equal(await endOf(sim, walk), "disconnected");
    await sim.run(29_500);
    const again = await sim.join("me", { rejoinMs: 0 });
    assert.ok(sim.ownersOf("me")[0].resident === resident);
    assertAt(again.pose(), place);
    sim.linkOf(again).cut();
    await sim.run(30_500);
    assert.deepEqual(roomsOwning(sim, "me"), []);
    assertAt((await sim.join("me")).pose(), place);
  });

  it("is told when a second login takes the character over, seat and all", async () => {
    const sim = await start(borderland({ things: [chair("chair", at(-22, -20))] }));
    const first = await sim.join("me");
    const events = eventsOf(first);
    await sim.until(first.interact("chair"));
    const second = await sim.join("me");
    await sim.run(100);
    assert.deepEqual(
      [events, second.self.posture, roomsOwning(sim, "me")],
      [["disconnect replaced"], "sitting", [NORTH_WEST]],
    );
  });

  it("does not take the character back from a login made while it was down", async () => {
    const sim = await start();
    const first = await sim.join("me");
    const events = eventsOf(first);
    sim.linkOf(first).freeze(2000);
    sim.linkOf(first).cut();
    await sim.run(100);
    const laterEvents = eventsOf(await sim.join("me"));
    await sim.run(4000);
    assert.deepEqual([events, laterEvents], [["reconnecting lost", "disconnect replaced"], []]);
  });

  it("resumes after dropping again at any moment of resuming", async () => {
    for (let delayMs = 300; delayMs < 1000; delayMs += 50) {
      const sim = await start();
      const me = await sim.join("me", { link: SLOW });
      sim.linkOf(me).cut();
      await sim.run(delayMs);
      sim.linkOf(me).cut();
      await sim.run(6000);
      assert.equal(await endOf(sim, me.moveTo(at(-22, -22))), "arrived");
    }
  });

  it("resumes if it drops between a room's welcome and its state", async () => {
    const sim = await start();
    const me = await sim.join("me", { link: SLOW });
    const client = sim.linkOf(me);
    const enter = client.enter.bind(client);
    client.enter = async (seat) => Object.assign(await enter(seat), { sendState: () => {} });
    await sim.until(sim.game.teleport("me", at(60, -60)));
    await runUntil(sim, () => me.room.key === NORTH_EAST);
    [...client.links].at(-1).cut();
    await sim.run(0);
    assert.equal(await endOf(sim, me.moveTo(at(62, -60))), "arrived");
  });

  it("is given up within 7 s of falling silent, at whatever moment", async () => {
    for (let delayMs = 0; delayMs < 2300; delayMs += 100) {
      const sim = await start();
      const me = await sim.join("me", { link: SLOW });
      const events = eventsOf(me);
      await sim.run(5000);
      void me.steer({ heading: Math.PI });
      await sim.run(delayMs);
      processOf(sim, NORTH_WEST).pause(60_000);
      await runUntil(sim, () => events.length > 0, 7000);
    }
  });
});

describe("a request that meets a fault in the server", () => {
  it("ends as busy when its handler throws", async () => {
    const sim = await simulate(borderland());
    const me = await sim.join("me");
    sim.processes[0].atlas.wayTo = () => assert.fail(sim.fault());
    assert.equal(await endOf(sim, me.travelTo("tomb")), "busy");
    assert.equal(await endOf(sim, me.moveTo(at(-22, -22))), "arrived");
  });

  it("ends as busy when its search throws, at once or after waiting its turn", async () => {
    const world = borderland();
    const sim = await simulate(world);
    const me = await sim.join("me");
    world.navigator.route = () => assert.fail(sim.fault());
    assert.deepEqual(
      [await endOf(sim, me.moveTo(at(-22, -22))), await endOf(sim, me.moveTo(at(-24, -24)))],
      ["busy", "busy"],
    );
  });
});

describe("placement", () => {
  async function areTogether(spreadAbove) {
    const sim = await simulate(borderland(), { processes: 3, spreadAbove });
    await sim.join("west", { at: at(-40, -40) });
    await sim.run(2500);
    await sim.join("east", { at: at(40, -40) });
    return processOf(sim, NORTH_WEST) === processOf(sim, NORTH_EAST);
  }

  it("prefers a neighbour's process", async () => assert.equal(await areTogether(2), true));
  it("prefers an empty process to a neighbour's that is full", async () => assert.equal(await areTogether(1), false));
});
