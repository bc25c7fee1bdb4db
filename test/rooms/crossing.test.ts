import assert from "node:assert/strict";
import { distance } from "../../src/world/geometry.ts";
import {
  assertAt,
  borderland,
  CRYPT,
  endOf,
  eventsOf,
  horse,
  inOneProcessAndTwo,
  linkTo,
  NORTH_EAST,
  NORTH_WEST,
  processOf,
  roomsOwning,
  runUntil,
  SLOW,
  SOUTH_EAST,
  seenBy,
  untilBetweenRooms,
} from "../support/borderland.ts";
import { at } from "../support/route-worlds.ts";

const FRAME_MS = 25;
const DIAGONAL = Math.PI / 4;
const byClick = (me) => me.moveTo(at(70, 70), { sprint: true });
const byKey = (me) => me.steer({ heading: DIAGONAL, sprint: true });
const corner = { from: at(-12, -12), watchFrom: at(3, -3), speed: 4.5, ms: 5000, endsIn: SOUTH_EAST };
const gallop = { ...corner, from: at(-40, -40), rides: true, speed: 13.5, ms: 3500 };
const crypt = { from: at(18, 30), watchFrom: at(27, 27), speed: 4.5, ms: 5000, endsIn: CRYPT };
const RUNS = {
  "runs through a corner by click": { ...corner, go: byClick },
  "runs through a corner by key": { ...corner, go: byKey },
  "gallops through a corner by click": { ...gallop, go: byClick },
  "gallops through a corner by key": { ...gallop, go: byKey },
  "runs down into the crypt by name": { ...crypt, go: (me) => me.travelTo("tomb", { sprint: true }) },
  "runs down into the crypt by key": { ...crypt, go: (me) => me.steer({ heading: 0, sprint: true }) },
};

inOneProcessAndTwo("a crossing", (start, processes) => {
  for (const [name, { from, watchFrom, rides, go, speed, ms, endsIn }] of Object.entries(RUNS)) {
    for (const prediction of [true, false]) {
      it(`${name} with no pause, slip or blink, ${prediction ? "with" : "without"} prediction`, async () => {
        const sim = await start(borderland({ things: rides ? [horse(from, DIAGONAL)] : [] }));
        Object.assign(sim.faults, { storeDelayMs: 5, busDelayMs: 5 });
        const me = await sim.join("me", { at: from, prediction, link: SLOW, clockOffsetMs: 12_345 });
        const watcher = await sim.join("watcher", { at: watchFrom, link: SLOW });
        const events = eventsOf(me);
        if (rides) await sim.until(me.interact("horse"));
        await sim.run(4000);
        void go(me);
        await sim.run(400 + (1000 * speed) / 6);
        const firstRoom = me.room.key;
        assert.notEqual(firstRoom, endsIn);

        let before = me.pose();
        let slip = 0;
        for (let time = 0; time < ms; time += FRAME_MS) {
          await sim.run(FRAME_MS);
          const [own, truth, seen] = [me.pose(), sim.truePose("me"), seenBy(watcher, "me")];
          slip += distance(before, own) - (speed * FRAME_MS) / 1000;
          assert.ok(Math.abs(slip) <= 0.05, `slipped ${slip} m at ${own.x},${own.z}`);
          before = own;
          if (own.floor === 0 && distance(own, watchFrom) <= 32) assert.equal(seen.length, 1);
          if (truth && seen.length > 0) assertAt(seen[0].pose(), truth, 0.05);
        }
        assert.deepEqual([me.room.key, events, me.self.mount], [endsIn, [], rides ? "horse" : undefined]);
        assert.equal(sim.counts.takenBack, 0);
        assert.equal(sim.processes.filter(({ rooms }) => rooms.length > 0).length, processes);
      });
    }
  }

  /** A runner who is about 1.9 s from being handed east. */
  async function approach(faults = { storeDelayMs: 40, busDelayMs: 40 }) {
    const sim = await start();
    const me = await sim.join("me", { at: at(-3, -60), link: SLOW });
    Object.assign(sim.faults, faults);
    return { sim, me, events: eventsOf(me), run: me.moveTo(at(30, -60), { sprint: true }) };
  }

  it("acts once on a click or a stop, at whatever moment it is sent", async () => {
    const moments = new Set();
    for (let delayMs = 0; delayMs < 2800; delayMs += delayMs < 1700 ? 340 : 55) {
      for (const isStop of [true, false]) {
        const { sim, me, run, events } = await approach();
        await sim.run(delayMs);
        const request = isStop ? me.stop() : me.moveTo(at(8, -57), { sprint: true });
        await sim.run(100);
        moments.add(roomsOwning(sim, "me").join());
        const { outcome, pose } = await sim.until(request);
        await sim.run(500);
        const ends = [(await run).outcome, outcome];
        assert.deepEqual([ends, events], [isStop ? ["stopped", "stopped"] : ["replaced", "arrived"], []]);
        assertAt(me.pose(), isStop ? pose : at(8, -57));
        const isAnswer = ({ type, message }) => type === "plan" && message.id === 2 && !message.welcome;
        assert.equal(sim.linkOf(me).received.filter(isAnswer).length, 1);
      }
    }
    assert.deepEqual([...moments].sort(), ["", NORTH_WEST, NORTH_EAST]);
  });

  it("keeps health and pace", async () => {
    const { sim, me, run } = await approach();
    await sim.until(Promise.all([sim.game.update("me", { health: 70 }), sim.game.setSpeed("me", 2)]));
    assert.equal(await endOf(sim, run), "arrived");
    const [{ room, resident }] = sim.ownersOf("me");
    assert.deepEqual([room.tract.key, me.self.fields.health, resident.speedFactor], [NORTH_EAST, 70, 2]);
  });

  it("does not happen to someone who paces along or across a border", async () => {
    const sim = await start();
    const me = await sim.join("me", { at: at(-3, -60), link: SLOW });
    for (let leg = 0; leg < 10; leg++) {
      assert.equal(await endOf(sim, me.moveTo(at(leg % 2 ? -3 : 2, -60 + 3 * leg), { sprint: true })), "arrived");
    }
    assert.equal(sim.counts.handovers, 0);
  });

  it("never lets render time run backward", async () => {
    const { sim, me } = await approach();
    for (let [frame, x] = [0, -Infinity]; frame < 300; frame++) {
      await sim.run(16);
      assert.ok(me.pose().x >= x);
      x = me.pose().x;
    }
    assert.equal(me.room.key, NORTH_EAST);
  });

  it("goes on when the store's answer to the taking is lost", async () => {
    const { sim, run, events } = await approach({});
    const query = sim.database.query.bind(sim.database);
    let lost = 0;
    sim.database.query = async (sql, values) => {
      const rows = await query(sql, values);
      if (sql.includes("epoch = epoch + 1") && lost++ === 0) throw sim.fault();
      return rows;
    };
    assert.deepEqual([await endOf(sim, run), events, roomsOwning(sim, "me")], ["arrived", [], [NORTH_EAST]]);
    assert.equal(lost, 2);
  });

  it("gets the player through again if the new link breaks at the last moment", async () => {
    const { sim, me, run, events } = await approach();
    await untilBetweenRooms(sim, "me");
    linkTo(sim, me, NORTH_EAST).cut();
    assert.deepEqual([await endOf(sim, run), events, me.room.key], ["arrived", [], NORTH_EAST]);
  });

  it("repeats an outcome that went down with the old link", async () => {
    const { sim, me, run, events } = await approach();
    await runUntil(sim, () => sim.truePose("me").x > 2.5);
    const old = linkTo(sim, me, NORTH_WEST);
    old.peer.send = () => {};
    const next = me.moveTo(at(20, -60), { sprint: true });
    await runUntil(sim, () => me.room.key === NORTH_EAST);
    old.cut();
    assert.deepEqual([await endOf(sim, run), await endOf(sim, next), events], ["replaced", "arrived", []]);
  });

  it("resumes after every link has dropped in the middle of it", async () => {
    const { sim, me, run, events } = await approach();
    await untilBetweenRooms(sim, "me");
    sim.linkOf(me).cut();
    assert.equal(await endOf(sim, run), "disconnected");
    assert.equal(await endOf(sim, me.moveTo(at(10, -50))), "arrived");
    assert.deepEqual([events, roomsOwning(sim, "me")], [["reconnecting lost"], [NORTH_EAST]]);
  });

  it("leaves one character after a second login at any moment", async () => {
    for (let delayMs = 1500; delayMs < 2600; delayMs += 70) {
      const { sim, events } = await approach();
      await sim.run(delayMs);
      const second = await sim.join("me");
      const laterEvents = eventsOf(second);
      await sim.run(6000);
      assert.equal(await endOf(sim, second.moveTo(at(10, -58))), "arrived");
      assert.deepEqual([events.at(-1), laterEvents, roomsOwning(sim, "me")], ["disconnect replaced", [], [NORTH_EAST]]);
    }
  });

  it("takes the character out of the game if its player leaves in the middle of it", async () => {
    const { sim, me } = await approach({ storeDelayMs: 200 });
    await untilBetweenRooms(sim, "me");
    sim.linkOf(me).conditions = { roundTripMs: 0 };
    void me.leave();
    await sim.run(2000);
    assert.deepEqual([sim.counts.handovers, roomsOwning(sim, "me")], [1, []]);
  });

  it("is followed by a player who is sent on before getting through", async () => {
    const sim = await start();
    const me = await sim.join("me", { link: SLOW });
    const events = eventsOf(me);
    await sim.until(sim.game.teleport("me", at(60, -60)));
    await sim.until(sim.game.teleport("me", "tomb"));
    await sim.run(8000);
    assert.deepEqual([me.room.key, events], [CRYPT, []]);
  });

  if (processes === 1) return;

  it("is recovered from within 8 s when the new room is killed before the player gets through", async () => {
    const sim = await start();
    const me = await sim.join("me", { link: SLOW });
    await sim.until(sim.game.teleport("me", at(60, -60)));
    processOf(sim, NORTH_EAST).kill();
    await runUntil(sim, () => me.room.key === NORTH_EAST, 8000);
    assertAt(me.pose(), at(60, -60));
  });

  it("is taken back from a room that does not answer, and made later", async () => {
    const { sim, me, events, run } = await approach();
    await runUntil(sim, () => linkTo(sim, me, NORTH_EAST)?.bytesReceived > 0);
    processOf(sim, NORTH_EAST).pause(3500);
    assert.equal(await endOf(sim, run), "arrived");
    await sim.run(2000);
    assert.deepEqual([sim.counts.takenBack, roomsOwning(sim, "me"), events], [1, [NORTH_EAST], []]);
  });
});
