import assert from "node:assert/strict";
import { distance } from "../../src/world/geometry.ts";
import {
  assertAt,
  borderland,
  chair,
  endOf,
  horse,
  inOneProcessAndTwo,
  NORTH_EAST,
  NORTH_WEST,
  processOf,
  roomsOwning,
  SLOW,
  seenBy,
} from "../support/borderland.ts";
import { at, door, rect } from "../support/route-worlds.ts";

const doorsOf = (sim, id) => new Set(sim.processes.map(({ worlds }) => worlds[0].terrain.door(id).open));

inOneProcessAndTwo("sight across borders", (start) => {
  it("shows everyone within 32 m once and in place, round a corner too", async () => {
    const sim = await start();
    const starts = [at(-25, -25), at(25, -25), at(-25, 25), at(20, 20), at(-3, -40), at(40, 3)];
    const players = [];
    for (const spot of starts) players.push(await sim.join(`player ${players.length}`, { at: spot, link: SLOW }));
    for (const [index, { x, z }] of starts.entries()) void players[index].moveTo({ x: -x, z: -z }, { sprint: true });
    await sim.run(1000);
    let pairs = 0;
    for (let frame = 0; frame < 300; frame++) {
      await sim.run(50);
      for (const me of players) {
        for (const { id } of players) {
          const truth = sim.truePose(id);
          if (id === me.id || distance(truth, me.pose()) > 32) continue;
          assert.equal(seenBy(me, id).length, 1, `${me.id} does not see ${id}`);
          assertAt(seenBy(me, id)[0].pose(), truth, 0.05);
          pairs++;
        }
      }
    }
    assert.ok(pairs > 2000 && sim.counts.handovers >= 6);
  });

  it("reaches 32 m from someone who stands past the border", async () => {
    const sim = await start();
    const me = await sim.join("me", { at: at(-2, -60) });
    await sim.until(me.moveTo(at(3, -60)));
    await sim.join("far", { at: at(35, -60) });
    await sim.run(500);
    assert.deepEqual([me.room.key, seenBy(me, "far").length], [NORTH_WEST, 1]);
  });

  it("shows a galloping rider by the time that it is 32 m from someone past the border", async () => {
    const sim = await start(borderland({ things: [horse(at(75, -60), Math.PI)] }));
    const me = await sim.join("me", { at: at(-2, -60) });
    const rider = await sim.join("rider", { at: at(76, -60) });
    await sim.until(Promise.all([me.moveTo(at(3, -60)), rider.interact("horse")]));
    assert.equal(seenBy(me, "rider").length, 0);
    void rider.moveTo(at(10, -60), { sprint: true });
    while (distance(sim.truePose("rider"), me.pose()) > 32) await sim.run(10);
    assert.deepEqual([me.room.key, seenBy(me, "rider").length], [NORTH_WEST, 1]);
  });

  it("sends a neighbour's characters only to those who are near that neighbour", async () => {
    const sim = await start();
    const [near, far] = [await sim.join("near", { at: at(-20, -70) }), await sim.join("far", { at: at(-70, -70) })];
    await sim.join("across", { at: at(5, -70) });
    await sim.run(500);
    const seen = () => [near, far].map((me) => [...me.others()].map(({ id }) => id).sort());
    assert.deepEqual(seen(), [["across", "far"], ["near"]]);
    await sim.until(Promise.all([near.moveTo(at(-70, -70)), far.moveTo(at(-20, -70))]), 60_000);
    assert.deepEqual(seen(), [["far"], ["across", "near"]]);
  });

  it("keeps showing someone whose handover is slow, to watchers in all four rooms", async () => {
    const sim = await start();
    const runner = await sim.join("runner", { at: at(-3, -12) });
    const watchers = [];
    for (const spot of [at(-5, -5), at(5, -5), at(-5, 5), at(5, 5)])
      watchers.push(await sim.join(`watcher ${watchers.length}`, { at: spot }));
    await sim.run(500);
    const query = sim.database.query.bind(sim.database);
    sim.database.query = async (sql, values) => {
      await new Promise((resolve) => sim.clock.at(sim.clock.now() + (sql.includes("epoch + 1") ? 900 : 0), resolve));
      return query(sql, values);
    };
    void runner.moveTo(at(15, -12), { sprint: true });
    for (let frame = 0; frame < 100; frame++) {
      await sim.run(50);
      for (const watcher of watchers) assert.equal(seenBy(watcher, "runner").length, 1);
    }
    assert.equal(runner.room.key, NORTH_EAST);
  });

  it("drops someone who leaves the game, at once", async () => {
    const sim = await start();
    const [me, other] = [await sim.join("me", { at: at(-5, -60) }), await sim.join("other", { at: at(5, -60) })];
    await sim.run(500);
    assert.equal(seenBy(me, "other").length, 1);
    void other.leave();
    await sim.run(500);
    assert.equal(seenBy(me, "other").length, 0);
  });

  it("drops those whom only the last room showed", async () => {
    const sim = await start();
    const me = await sim.join("me", { at: at(-70, -70) });
    await sim.join("other", { at: at(-72, -70) });
    await sim.run(500);
    assert.equal(seenBy(me, "other").length, 1);
    await sim.until(sim.game.teleport("me", at(70, 70)));
    await sim.run(6000);
    assert.equal(seenBy(me, "other").length, 0);
  });

  it("recovers from lost messages", async () => {
    const sim = await start();
    const [me, other] = [await sim.join("me", { at: at(-5, -60) }), await sim.join("other", { at: at(5, -60) })];
    sim.faults.busLoss = 1;
    await sim.until(other.moveTo(at(8, -60)));
    sim.faults.busLoss = 0;
    await sim.run(2800);
    assertAt(seenBy(me, "other")[0].pose(), at(8, -60));
  });
});

inOneProcessAndTwo("things across a border", (start, processes) => {
  async function neighbours(things) {
    const sim = await start(borderland({ things }));
    Object.assign(sim.faults, { storeDelayMs: 5, busDelayMs: 20 });
    const west = await sim.join("west", { at: at(-2, -60), link: SLOW });
    const east = await sim.join("east", { at: at(2, -60), link: SLOW });
    await sim.run(1500);
    return { sim, west, east };
  }
  const gate = (options = {}) => ({ ...door("gate", rect(0, -58), { open: true }), ...options });

  it("gives a chair to exactly one of two who claim it from different rooms", async () => {
    const { sim, west, east } = await neighbours([chair("chair", at(0, -55))]);
    const claims = [west.interact("chair"), east.interact("chair")];
    const ends = [await endOf(sim, claims[0]), await endOf(sim, claims[1])];
    assert.deepEqual(ends.sort(), ["arrived", "rejected occupied"]);
  });

  it("seats and mounts someone from the next room", async () => {
    const { sim, west, east } = await neighbours([chair("chair", at(0, -55)), horse(at(-1, -65))]);
    assert.deepEqual(
      [await endOf(sim, west.interact("chair")), await endOf(sim, east.interact("horse"))],
      ["arrived", "arrived"],
    );
    await sim.run(1000);
    assert.deepEqual([seenBy(east, "west")[0].posture, seenBy(west, "east")[0].mount], ["sitting", "horse"]);
  });

  it("lets two rooms close each other's doors at once", async () => {
    const doors = [door("in-west", rect(-1, -55), { open: true }), door("in-east", rect(0, -65), { open: true })];
    const { sim, west, east } = await neighbours(doors);
    const uses = [west.interact("in-east"), east.interact("in-west")];
    assert.deepEqual([await endOf(sim, uses[0]), await endOf(sim, uses[1])], ["arrived", "arrived"]);
    await sim.run(500);
    for (const { id } of doors) {
      assert.deepEqual(
        [doorsOf(sim, id), west.terrain.door(id).open, east.terrain.door(id).open],
        [new Set([false]), false, false],
      );
    }
  });

  it("does not close a door on a neighbour's body, and closes it by itself once that has gone", async () => {
    const { sim, west, east } = await neighbours([gate({ closeAfterMs: 8000 })]);
    await sim.until(west.moveTo(at(0, -58)));
    assert.deepEqual(roomsOwning(sim, "west"), [NORTH_WEST]);
    assert.equal(await endOf(sim, east.interact("gate")), "rejected in-the-way");
    await sim.run(10_000);
    assert.deepEqual(doorsOf(sim, "gate"), new Set([true]));
    await sim.until(west.moveTo(at(-2, -58)));
    await sim.run(500);
    assert.deepEqual(doorsOf(sim, "gate"), new Set([false]));
  });

  it("lets a neighbour's runner through or stops it short, whenever the door is closed", async () => {
    const ends = new Set();
    for (let delayMs = 0; delayMs < 2200; delayMs += 130) {
      const { sim, west } = await neighbours([gate()]);
      await sim.until(west.moveTo(at(-4, -58)));
      const [{ resident }] = sim.ownersOf("west");
      const { jumps } = resident;
      const run = west.moveTo(at(3, -58), { sprint: true });
      await sim.run(delayMs);
      const closed = await sim.until(sim.game.setDoor("gate", { open: false }));
      ends.add(`${closed ? "closed" : "open"} ${await endOf(sim, run)}`);
      assert.equal(resident.jumps, jumps, "was pushed out of the door");
    }
    assert.deepEqual([...ends].sort(), ["closed arrived", "closed blocked", "open arrived"]);
  });

  if (processes === 1) return;

  it("keeps a door open while the neighbour is silent", async () => {
    const { sim, east } = await neighbours([gate()]);
    processOf(sim, NORTH_WEST).pause(2500);
    assert.equal(await endOf(sim, east.interact("gate")), "rejected in-the-way");
    await sim.run(2500);
    assert.deepEqual([await endOf(sim, east.interact("gate")), east.room.key], ["arrived", NORTH_EAST]);
  });
});
