import assert from "node:assert/strict";
import { distance } from "../../src/world/geometry.ts";
import {
  assertAt,
  CRYPT,
  NORTH_EAST,
  NORTH_WEST,
  processOf,
  roomsOwning,
  runUntil,
  seenBy,
  untilBetweenRooms,
} from "../support/borderland.ts";
import { actorOf, errorsOf, play } from "../support/games.ts";
import { generateWorld } from "../support/generated-world.ts";
import { at } from "../support/route-worlds.ts";

const HOME = at(-10, -70);
const fields = { synced: { mood: "calm" }, private: { bones: 0 } };
const running = (sim) => sim.processes.flatMap(({ rooms }) => rooms.map(({ tract }) => tract.key));

/** A dog at home in the north-west, and a player on either side of the border. */
async function kennel({ saved = false, rules = {}, ...options } = {}) {
  const sim = await play({ fields, ...rules }, options);
  for (const { game } of sim.processes) game.spawn({ id: "dog", name: "Rex", at: HOME, fields: { bones: 1 }, saved });
  const [west, east] = [await sim.join("west", { at: at(-5, -70) }), await sim.join("east", { at: at(5, -70) })];
  await sim.run(1100);
  return { sim, west, east };
}

describe("a server-driven character", () => {
  it("exists once, though every process declares it, wherever it roams", async () => {
    const joins = [];
    const { sim, west, east } = await kennel({ rules: { onJoin: ({ id }) => joins.push(id) } });
    Object.assign(sim.faults, { storeDelayMs: 20, busDelayMs: 20 });
    await sim.until(sim.game.update("dog", { mood: "keen" }));
    await sim.until(sim.game.moveTo("dog", at(20, -70)));
    await runUntil(sim, () => {
      assert.deepEqual([seenBy(west, "dog").length, seenBy(east, "dog").length], [1, 1]);
      return sim.truePose("dog")?.x === 20.5;
    });
    await sim.until(sim.game.moveTo("dog", at(75, -70), { sprint: true }));
    await sim.run(20_000);
    const [{ name, isPlayer, fields }] = seenBy(east, "dog");
    assert.deepEqual([name, isPlayer, fields], ["Rex", false, { mood: "keen" }]);
    assert.deepEqual([roomsOwning(sim, "dog"), joins.filter((id) => id === "dog")], [[NORTH_EAST], ["dog"]]);
  });

  it("starts no room, and keeps none running", async () => {
    const sim = await play({ fields }, { roomIdleMs: 4000 });
    sim.game.spawn({ id: "dog", name: "Rex", at: HOME });
    await sim.run(4000);
    assert.deepEqual(running(sim), []);
    const me = await sim.join("me", { at: at(-70, -70) });
    await runUntil(sim, () => sim.truePose("dog") !== undefined);
    await assert.rejects(sim.until(sim.game.teleport("dog", "tomb")), /not running/);
    await sim.until(sim.game.moveTo("dog", at(20, -70), { sprint: true }));
    await sim.run(8000);
    assert.deepEqual([sim.truePose("dog").x, sim.counts.roomsStarted], [20.5, [NORTH_WEST]]);
    await sim.until(sim.game.moveTo("dog", at(-70, -70)));
    await sim.until(me.leave());
    await sim.run(7000);
    assert.deepEqual([running(sim), sim.ownersOf("dog")], [[], []]);
  });

  it("is at home before a player in the next room could see that it was not", async () => {
    const sim = await play({ fields });
    sim.game.spawn({ id: "dog", name: "Rex", at: at(0, -70) });
    const me = await sim.join("me", { at: at(-79, -70) });
    await sim.run(4000);
    assert.deepEqual(running(sim), [NORTH_WEST]);
    await sim.until(me.moveTo(at(-32, -70), { sprint: true }));
    assert.equal(seenBy(me, "dog").length, 1);
  });

  for (const [saved, bones] of [
    [false, 1],
    [true, 5],
  ]) {
    it(`that is ${saved ? "saved" : "not saved"} comes back at home when its process dies`, async () => {
      const { sim, east } = await kennel({ saved });
      await sim.until(sim.game.teleport("dog", at(20, -70)));
      await sim.until(sim.game.update("dog", { bones: 5 }));
      await sim.run(5000);
      processOf(sim, NORTH_EAST).kill();
      await runUntil(sim, () => sim.ownersOf("dog").length === 1 && seenBy(east, "dog")[0]?.pose().x === HOME.x);
      assert.deepEqual([roomsOwning(sim, "dog"), actorOf(sim, "dog").fields.bones], [[NORTH_WEST], bones]);
    });
  }

  it("is gone for good once despawned, even from between two rooms, and can be spawned again", async () => {
    const { sim, west } = await kennel();
    Object.assign(sim.faults, { storeDelayMs: 20, busDelayMs: 20 });
    await sim.until(sim.game.moveTo("dog", at(20, -70)));
    await untilBetweenRooms(sim, "dog");
    await sim.until(sim.game.despawn("dog"));
    await sim.run(7000);
    assert.deepEqual([sim.ownersOf("dog"), seenBy(west, "dog")], [[], []]);
    sim.game.spawn({ id: "dog", name: "Rex", at: HOME });
    await sim.run(600);
    assertAt(sim.truePose("dog"), HOME);
  });

  it("is gone if it is despawned at any moment of its coming", async () => {
    const { sim } = await kennel();
    Object.assign(sim.faults, { storeDelayMs: 60, busDelayMs: 10 });
    for (let ms = 0; ms < 500; ms += 20) {
      const { game } = sim.processes[(ms / 20) % 2];
      game.spawn({ id: `pup-${ms}`, name: "Pup", at: HOME });
      await sim.run(ms);
      await sim.until(game.despawn(`pup-${ms}`));
    }
    await sim.run(1000);
    assert.deepEqual([...sim.ownersOf("dog")[0].room.roster.residents.keys()].sort(), ["dog", "west"]);
  });

  it("cannot take a player's id, and costs the others nothing by trying", async () => {
    const sim = await play({ fields });
    const errors = errorsOf(sim);
    await sim.until((await sim.join("ada")).leave());
    const ids = Array.from({ length: 40 }, (_, index) => `rat-${index}`);
    await sim.run(100);
    for (const id of ["ada", ...ids]) sim.game.spawn({ id, name: "Rat", at: HOME });
    await sim.run(600);
    assert.deepEqual([errors, ids.filter((id) => !sim.truePose(id))], [[`The id "ada" is a player's.`], []]);
  });

  it("follows a player over borders and down into a dungeon", async () => {
    const { sim, west } = await kennel();
    actorOf(sim, "dog").follow("west", { sprint: true });
    await sim.until(west.travelTo("tomb"));
    await sim.run(2000);
    assert.deepEqual([roomsOwning(sim, "dog"), actorOf(sim, "dog").following], [[CRYPT], "west"]);
    assert.ok(distance(sim.truePose("dog"), sim.truePose("west")) <= 1.5);
  });

  it("follows a player up stairs, onto a bridge and under it", async () => {
    const world = generateWorld(1);
    const sim = await play({}, { world });
    sim.game.spawn({ id: "dog", name: "Rex", at: "house" });
    const me = await sim.join("me", { at: world.places.get("house") });
    await sim.run(500);
    actorOf(sim, "dog").follow("me", { sprint: true });
    for (const place of ["upstairs", "bridge-top", "bridge-under"]) {
      await sim.until(me.travelTo(place));
      await sim.run(2000);
      const [dog, own] = [sim.truePose("dog"), sim.truePose("me")];
      assert.deepEqual(
        [own.surface, dog.surface, distance(dog, own) <= 1.5],
        [world.places.get(place).surface, own.surface, true],
      );
    }
  });
});

describe("who is near", () => {
  it("is everyone in range at this instant, nearest first, with only synced fields on either side of a border", async () => {
    const { sim, east } = await kennel();
    const near = (...query) => actorOf(sim, "west").near(...query);
    const ids = (...query) => near(...query).map(({ id }) => id);
    assert.deepEqual([ids(32), ids(32, { players: true }), ids(9.9)], [["dog", "east"], ["east"], ["dog"]]);
    assert.deepEqual(
      near(32).map(({ fields }) => fields),
      [{ mood: "calm" }, { mood: "calm" }],
    );
    // A walker covers its first metre in 583 ms.
    void east.moveTo(at(30, -70));
    await sim.run(581);
    assert.deepEqual(ids(11), ["dog", "east"]);
    await sim.run(5);
    assert.deepEqual(ids(11), ["dog"]);
    assert.throws(() => near(33), /from 0 to 32 m/);
  });

  it("takes in someone who was teleported there within the same instant", async () => {
    const { sim } = await kennel();
    const near = () => actorOf(sim, "west").near(1).length;
    assert.equal(near(), 0);
    await actorOf(sim, "dog").teleport(at(-5, -70));
    assert.equal(near(), 1);
  });

  it("leaves out other floors unless asked", async () => {
    const sim = await play({});
    await sim.join("above", { at: at(40, 30) });
    await sim.join("below", { at: at(40, 30, 1) });
    await sim.run(1100);
    const counts = [{}, { anyFloor: true }].map((only) => actorOf(sim, "above").near(5, only).length);
    assert.deepEqual(counts, [0, 1]);
  });
});
