import assert from "node:assert/strict";
import { loadWorld } from "footfall";
import {
  assertAt,
  borderland,
  endOf,
  eventsOf,
  horse,
  inOneProcessAndTwo,
  processOf,
  runUntil,
  SLOW,
  seenBy,
} from "../support/borderland.ts";
import { at, rect } from "../support/route-worlds.ts";

const portal = (area, place, map = undefined) => ({ name: `to ${place}`, surface: 0, area, map, place });
const place = (name, x, z) => ({ name, ...at(x, z) });
const [GATE, QUAY, SUMMIT] = [at(-10, -20), at(20, -40), at(-50, 50)];

/** The town leads to the isle, and only the isle to the peak. */
const maps = () => [
  borderland({
    name: "town",
    things: [horse(at(-20, -20))],
    places: [place("square", -30, -30), place("near", -60, -60), place("far", 50, -60)],
    portals: [
      portal(rect(-10, -21, 1, 3), "quay", "isle"),
      portal(rect(-20, -30), "near"),
      portal(rect(-20, -10), "far"),
    ],
  }),
  borderland({
    name: "isle",
    places: [{ name: "quay", ...QUAY }],
    portals: [portal(rect(20, -50), "foot", "peak"), portal(rect(20, -40), "square", "town")],
  }),
  borderland({ name: "peak", hasCrypt: false, places: [place("foot", -50, 40), { name: "summit", ...SUMMIT }] }),
];

inOneProcessAndTwo("a portal", (start, processes) => {
  async function inTown() {
    const sim = await start(maps());
    Object.assign(sim.faults, { storeDelayMs: 5, busDelayMs: 5 });
    const me = await sim.join("me", { link: SLOW, prediction: true });
    await sim.run(2500);
    return { sim, me, events: eventsOf(me) };
  }

  it("takes someone who clicks on it to another map, and out of sight", async () => {
    const { sim, me, events } = await inTown();
    const watcher = await sim.join("watcher");
    assert.equal(await endOf(sim, me.moveTo(GATE)), "arrived");
    await sim.run(1000);
    assertAt(me.pose(), QUAY);
    assert.deepEqual(
      [me.room.map, events, seenBy(watcher, "me").length, seenBy(me, "watcher").length],
      ["isle", [], 0, 0],
    );
  });

  it("ends a walk that only passes over it", async () => {
    const { sim, me } = await inTown();
    assert.deepEqual([await endOf(sim, me.moveTo(at(-5, -20))), me.room.map], ["stopped teleported", "isle"]);
  });

  for (const [mount, speed] of [
    [undefined, 4.5],
    ["horse", 13.5],
  ]) {
    it(`keeps held keys and speed, ${mount ? "and the horse" : "on foot"}`, async () => {
      const { sim, me, events } = await inTown();
      if (mount) await sim.until(me.interact(mount));
      await sim.until(sim.game.teleport("me", at(-40, -20)));
      const keys = me.steer({ heading: 0, sprint: true });
      await runUntil(sim, () => sim.ownersOf("me")[0]?.room.tract.map === "isle");
      assert.equal(sim.truePose("me").speed, speed);
      await sim.run(4000);
      assert.deepEqual([me.pose().speed, me.self.mount, events], [speed, mount, []]);
      void me.stop();
      assert.equal(await endOf(sim, keys), "stopped");
    });
  }

  it("leads within a map, in the same room or to another", async () => {
    for (const [mouth, exit] of [
      [at(-20, -30), at(-60, -60)],
      [at(-20, -10), at(50, -60)],
    ]) {
      const { sim, me } = await inTown();
      assert.equal(await endOf(sim, me.moveTo(mouth)), "arrived");
      await sim.run(500);
      assertAt(me.pose(), exit);
    }
  });

  it("is part of a journey to a place two maps away", async () => {
    const { sim, me, events } = await inTown();
    assert.deepEqual([await endOf(sim, me.travelTo("summit")), me.room.map, events], ["arrived", "peak", []]);
    assertAt(sim.truePose("me"), SUMMIT);
  });

  it("takes back someone who was put down in it, but only when asked to", async () => {
    const { sim, me } = await inTown();
    await sim.until(sim.game.teleport("me", "isle/quay"));
    await sim.run(3000);
    assert.equal(me.room.map, "isle");
    assert.deepEqual([await endOf(sim, me.travelTo("square")), me.room.map], ["arrived", "town"]);
  });

  it("ends a journey short if it has been walled up", async () => {
    const { sim, me } = await inTown();
    sim.processes[0].worlds[0].setBlocked(rect(-10, -21, 1, 3), true);
    assert.deepEqual([await endOf(sim, me.travelTo("summit")), me.room.map], ["partial no-route", "town"]);
  });

  it("is not needed for a teleport to another map", async () => {
    const { sim, me, events } = await inTown();
    const walk = me.moveTo(at(-70, -20));
    await sim.run(500);
    await sim.until(sim.game.teleport("me", { map: "peak", ...SUMMIT }));
    assert.deepEqual([await endOf(sim, walk), me.room.map, events], ["stopped teleported", "peak", []]);
    assertAt(me.pose(), SUMMIT);
  });

  it("joins the example's two maps both ways", async () => {
    const worlds = await Promise.all(["yard", "cave"].map((name) => loadWorld(`maps/portals/${name}.tmj`)));
    const sim = await start(worlds);
    const me = await sim.join("me");
    for (const { portals } of worlds) {
      const [{ map, place }] = portals.filter(({ map }) => map !== undefined);
      assert.deepEqual([await endOf(sim, me.travelTo(`${map}/${place}`)), me.room.map], ["arrived", map]);
    }
  });

  if (processes === 1) return;

  it("does not pass for the end of a journey when the room beyond it is silent", async () => {
    const { sim, me } = await inTown();
    const journey = me.travelTo("summit");
    await runUntil(sim, () => processOf(sim, "isle/0,-1"));
    processOf(sim, "isle/0,-1").pause(4500);
    assert.deepEqual([await endOf(sim, journey), me.room.map], ["busy", "town"]);
    await sim.run(5000);
    assert.deepEqual([await endOf(sim, me.travelTo("summit")), me.room.map], ["arrived", "peak"]);
  });
});
