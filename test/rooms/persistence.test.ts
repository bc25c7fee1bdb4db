import assert from "node:assert/strict";
import { isDeepStrictEqual } from "node:util";
import { simulate } from "../../sim/cluster/simulation.ts";
import { distance } from "../../src/world/geometry.ts";
import { seededRandom } from "../../src/world/random.ts";
import {
  assertAt,
  borderland,
  chair,
  endOf,
  horse,
  inOneProcessAndTwo,
  runUntil,
  SLOW,
  untilBetweenRooms,
} from "../support/borderland.ts";
import { at, below, door, rect } from "../support/route-worlds.ts";

const THINGS = [chair("chair", at(-22, -20)), horse(at(20, -20)), door("door", rect(-10, -10))];
const isBlocked = (world, spot) => world.route(at(-70, -70), spot).outcome !== "arrived";

/** Ends every process, and starts one in their place. */
async function restart(sim, how, worlds = undefined) {
  await sim.until(Promise.all(sim.processes.filter(({ isDead }) => !isDead).map((process) => process[how]())));
  return (await sim.until(sim.startProcess(worlds))).worlds[0];
}

inOneProcessAndTwo("a restart", (start) => {
  for (const [how, waitMs, lostM] of [
    ["stop", 0, 0.01],
    ["kill", 5000, 15],
  ]) {
    it(`after a ${how} keeps characters, seats, mounts, doors and edits`, async () => {
      const world = borderland({ things: THINGS });
      const sim = await start(world);
      const sitter = await sim.join("sitter");
      const rider = await sim.join("rider", { at: at(20, -20) });
      const walker = await sim.join("walker", { at: at(-5, 70) });
      const digger = await sim.join("digger", { at: at(50, 30, 1) });
      sim.faults.storeDelayMs = 50;
      void walker.moveTo(at(-75, 10));
      await sim.run(9000);
      await sim.until(Promise.all([sitter.interact("chair"), rider.interact("horse"), sim.game.setSpeed("rider", 2)]));
      await sim.until(sim.game.setDoor("door", { open: true, locked: true }));
      await sim.until(sim.game.update("digger", { health: 70 }));
      world.setBlocked(at(-40, -40), true);
      world.setHeight(at(-50, -50), 0.5);
      await sim.run(waitMs);
      const walkedTo = sim.truePose("walker");

      const after = await restart(sim, how);
      await runUntil(sim, () => [sitter, rider, walker, digger].every(({ id }) => sim.ownersOf(id).length === 1));
      await sim.run(1000);
      assertAt(walker.pose(), walkedTo, lostM);
      assert.deepEqual(
        [sitter.self.posture, rider.self.mount, digger.self.fields.health, digger.pose().floor],
        ["sitting", "horse", 70, -1],
      );
      assert.equal(sim.ownersOf("rider")[0].resident.speedFactor, 2);
      const { open, locked } = sitter.terrain.door("door");
      assert.deepEqual(
        [open, locked, isBlocked(after, at(-40, -40)), after.terrain.locate(at(-50, -50)).y],
        [true, true, true, 0.5],
      );
    });
  }

  it("after a stop keeps whole a character that was between two rooms", async () => {
    const sim = await start();
    const me = await sim.join("me", { at: at(-3, -60), link: SLOW });
    sim.faults.roomStartMs = 60_000;
    void me.moveTo(at(30, -60), { sprint: true });
    await untilBetweenRooms(sim, "me");
    const place = me.pose();
    sim.faults.roomStartMs = 0;
    await restart(sim, "stop");
    await runUntil(sim, () => sim.ownersOf("me").length === 1);
    assertAt(sim.truePose("me"), place, 0.05);
  });
});

describe("a changed map", () => {
  it("moves characters off ground that has gone", async () => {
    const sim = await simulate([borderland(), borderland({ name: "isle" })]);
    const [walled, digger, exile] = [
      await sim.join("walled", { at: at(-10, -10) }),
      await sim.join("digger", { at: at(50, 30, 1) }),
      await sim.join("exile"),
    ];
    await sim.until(sim.game.teleport("exile", { map: "isle", x: 50, z: 50 }));
    await sim.run(1000);
    await restart(sim, "stop", [borderland({ hasCrypt: false, things: [door("wall", rect(-10, -10))] })]);
    await sim.run(3000);
    const moved = distance(walled.pose(), at(-10, -10));
    assert.ok(moved > 0.8 && moved < 1.1, `moved ${moved} m`);
    assert.equal(walled.terrain.things.has("wall"), true);
    assertAt(digger.pose(), at(50, 30));
    assertAt(exile.pose(), at(-20, -20));
    assert.deepEqual([digger.pose().floor, exile.room.map], [0, "world"]);
  });

  it("leaves someone standing whose chair has been moved away", async () => {
    const sim = await simulate(borderland({ things: THINGS }));
    const me = await sim.join("me");
    await sim.until(me.interact("chair"));
    await restart(sim, "stop", [borderland({ things: [chair("chair", at(60, 60))] })]);
    await sim.run(3000);
    assertAt(me.pose(), at(-22, -20));
    assert.deepEqual([me.self.posture, await endOf(sim, me.moveTo(at(-25, -20)))], ["standing", "arrived"]);
  });

  it("sets aside the state of what it lacks, until that comes back", async () => {
    const world = borderland({ things: THINGS });
    const sim = await simulate(world);
    world.setDoor("door", { open: true });
    world.setBlocked(at(50, 30, 1), true);
    assert.equal((await restart(sim, "stop", [borderland({ hasCrypt: false })])).terrain.edits.size, 0);
    assert.deepEqual(new Set(sim.setAside.map(({ edit }) => edit.kind)), new Set(["door", "solid"]));
    const restored = await restart(sim, "stop");
    assert.deepEqual([restored.terrain.door("door").open, isBlocked(restored, at(50, 30, 1))], [true, true]);
  });
});

describe("edits in several processes", () => {
  const shapeOf = ({ worlds: [{ terrain }] }) => [
    terrain.surfaces[0].cells,
    terrain.surfaces[0].heights,
    terrain.door("door").open,
  ];

  it("converge when the bus loses and reorders them, and when they are made at one instant", async () => {
    for (let seed = 1; seed <= 8; seed++) {
      const sim = await simulate(borderland({ things: THINGS }), { processes: 3, seed });
      Object.assign(sim.faults, { busLoss: 0.3, busDelayMs: 400, storeDelayMs: 100, storeFailure: 0.1 });
      const random = seededRandom(seed);
      for (let step = 0; step < 15; step++) {
        const area = () => rect(below(random, 2), step, 1 + below(random, 2), 2);
        const edit = [
          (world) => world.setBlocked(area(), random() < 0.5),
          (world) => world.setHeight(area(), below(random, 4) / 8),
          (world) => world.setDoor("door", { open: random() < 0.5 }),
        ][below(random, 3)];
        for (const { worlds } of sim.processes) edit(worlds[0]);
        await sim.run(200 * random());
      }
      sim.faults.storeFailure = 0;
      await sim.run(4000);
      await sim.until(sim.startProcess());
      for (const process of sim.processes.slice(1))
        assert.ok(isDeepStrictEqual(shapeOf(process), shapeOf(sim.processes[0])), `seed ${seed}`);
    }
  });

  it("are saved by those who heard of them, if their maker dies first", async () => {
    const sim = await simulate(borderland({ things: THINGS }), { processes: 2 });
    sim.faults.storeDelayMs = 50;
    sim.processes[0].worlds[0].setDoor("door", { open: true });
    sim.processes[0].kill();
    await sim.run(8000);
    assert.equal((await restart(sim, "kill")).terrain.door("door").open, true);
  });

  it("reach the others when the bus has lost them and the save lands late", async () => {
    const sim = await simulate(borderland({ things: THINGS }), { processes: 2 });
    Object.assign(sim.faults, { busLoss: 1, storeDelayMs: 50 });
    sim.processes[0].worlds[0].setDoor("door", { open: true });
    await sim.run(0);
    sim.processes[0].pause(10_000);
    await sim.run(13_000);
    assert.equal(sim.processes[1].worlds[0].terrain.door("door").open, true);
  });
});
