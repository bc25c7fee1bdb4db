import assert from "node:assert/strict";
import { loadWorld } from "footfall";
import { runErrand } from "../../examples/agent.ts";
import { DEMO_MAP, populate, rules } from "../../examples/demo/game.ts";
import { copyOf } from "../../sim/cluster/simulated-process.ts";
import { distance } from "../../src/world/geometry.ts";
import { seededRandom } from "../../src/world/random.ts";
import { assertAt, runUntil } from "../support/borderland.ts";
import { actorOf, messagesOf, play, resultOf } from "../support/games.ts";

describe("the demo game", () => {
  const { random } = Math;
  let authored;
  before(async () => (authored = await loadWorld(DEMO_MAP)));
  beforeEach(() => (Math.random = seededRandom(1)));
  afterEach(() => (Math.random = random));

  const place = (name, east = 0) => ({ ...authored.places.get(name), x: authored.places.get(name).x + east });
  const start = () => play(rules, { world: copyOf(authored), processes: 1, keepsLogs: false });
  const healthOf = (sim, id) => actorOf(sim, id).fields.health;

  async function withWolf(lair, at = place(lair)) {
    const sim = await start();
    const { x, z, surface } = place(lair);
    sim.game.spawn({ id: "wolf", name: "Wolf", at: lair, fields: { kind: "wolf", home: { x, z, surface } } });
    const me = await sim.join("me", { at });
    await runUntil(sim, () => sim.truePose("wolf") !== undefined);
    return { sim, me };
  }

  it("has melee with a chase, healing, death, and a return to the square after 5 s", async () => {
    const sim = await start();
    const [ada, bo] = [
      await sim.join("ada", { at: place("meadow") }),
      await sim.join("bo", { at: place("meadow", 6) }),
    ];
    const attack = async () => {
      await sim.run(500);
      return resultOf(sim, ada.act("attack", { target: "bo" }));
    };
    for (let blow = 0; blow < 3; blow++) assert.equal(await attack(), "done");
    assert.deepEqual([await resultOf(sim, bo.act("heal")), healthOf(sim, "bo")], ["done", 80]);
    assert.equal(await resultOf(sim, bo.act("heal")), "too-soon");
    for (let blow = 0; blow < 3; blow++) await attack();
    await sim.run(400);
    const walk = bo.moveTo(place("meadow", -9));
    assert.deepEqual([await attack(), (await sim.until(walk)).reason], ["done", "dead"]);
    await sim.run(4400);
    assert.deepEqual([await attack(), bo.self.posture, bo.self.fields.health], ["dead", "dead", 0]);
    await sim.run(1200);
    assert.deepEqual([bo.self.posture, bo.self.fields.health], ["standing", 100]);
    assertAt(bo.pose(), place("square"));
  });

  it("lets no player hurt another in the village, upstairs included, or any villager", async () => {
    const sim = await start();
    const ada = await sim.join("ada");
    await sim.join("bo");
    sim.game.spawn({ id: "idler", name: "Idler", at: "square", fields: { kind: "villager" } });
    await sim.run(300);
    assert.equal(await resultOf(sim, ada.act("attack", { target: "idler" })), "peaceful");
    // The village ends at x 156.
    const [inside, outside] = [155.5, 156.5].map((x) => ({ x, z: 120 }));
    for (const [own, other, expected] of [
      ["square", "square", "peaceful"],
      ["inn-upstairs", "inn-upstairs", "peaceful"],
      [inside, outside, "peaceful"],
      [outside, inside, "peaceful"],
      [outside, outside, "done"],
    ]) {
      await sim.until(Promise.all([sim.game.teleport("ada", own), sim.game.teleport("bo", other)]));
      await sim.run(500);
      assert.equal(await resultOf(sim, ada.act("attack", { target: "bo" })), expected);
    }
  });

  it("has monsters that patrol, attack whoever comes near, and go home when outrun", async () => {
    const home = place("meadow");
    const { sim, me } = await withWolf("meadow", place("meadow", 25));
    const spots = new Set();
    for (let second = 0; second < 20; second++) {
      await sim.run(1000);
      assert.ok(distance(sim.truePose("wolf"), home) < 8);
      spots.add(sim.truePose("wolf").x);
    }
    assert.ok(spots.size > 5);
    await sim.until(me.moveTo(home));
    await runUntil(sim, () => healthOf(sim, "me") < 100, 5000);
    await sim.until(me.travelTo("square", { sprint: true }));
    assert.ok(distance(sim.truePose("wolf"), home) < 8);
  });

  for (const [lair, refuge] of [
    ["inn", "inn-upstairs"],
    ["bridge-under", "bridge-top"],
  ]) {
    it(`has monsters that chase from ${lair} to ${refuge}`, async () => {
      const { sim, me } = await withWolf(lair);
      await runUntil(sim, () => actorOf(sim, "wolf").following === "me");
      const walk = me.travelTo(refuge, { sprint: true });
      assert.equal((await sim.until(walk)).outcome, "arrived");
      const health = healthOf(sim, "me");
      await runUntil(sim, () => healthOf(sim, "me") < health, 15_000);
      assert.equal(sim.truePose("wolf").surface, place(refuge).surface);
    });
  }

  it("has monsters that can be killed, and rise again after 20 s", async () => {
    const { sim, me } = await withWolf("meadow");
    for (let blow = 0; blow < 5; blow++) {
      await sim.run(500);
      assert.equal(await resultOf(sim, me.act("attack", { target: "wolf" })), "done");
    }
    await sim.run(19_900);
    assert.equal(actorOf(sim, "wolf").posture, "dead");
    await sim.run(800);
    assert.deepEqual([actorOf(sim, "wolf").posture, healthOf(sim, "wolf")], ["standing", 100]);
  });

  it("has villagers who sit down, and open the doors in their way", async () => {
    const sim = await start();
    populate(sim.game, authored);
    const me = await sim.join("me", { at: place("inn") });
    const doors = [];
    me.on("door", ({ id, open }) => open && doors.push(id));
    const maud = () => [...me.others()].find(({ name }) => name === "Maud");
    await runUntil(sim, () => maud()?.posture === "sitting");
    await runUntil(sim, () => distance(maud().pose(), place("kitchen")) < 0.1, 60_000);
    await runUntil(sim, () => maud().posture === "sitting", 60_000);
    assert.deepEqual(doors, ["kitchen-door", "kitchen-door"]);
  });

  it("carries chat to those in earshot, across a border, as the text that it is", async () => {
    const sim = await play(rules, { world: copyOf(authored) });
    const players = [];
    for (const [name, at] of Object.entries({ ada: place("square"), near: place("square", 12), far: place("meadow") }))
      players.push(await sim.join(name, { at }));
    const heard = players.map(messagesOf);
    await sim.run(1100);
    assert.equal(await resultOf(sim, players[0].act("say", { input: " " })), "invalid-input");
    assert.equal(await resultOf(sim, players[0].act("say", { input: " <b>hi</b> " })), "done");
    await sim.run(100);
    const line = `said {"id":"ada","name":"ada","text":"<b>hi</b>"}`;
    assert.deepEqual(heard, [[line], [line], []]);
  });

  it("lets the agent finish its errand, among the monsters and over a slow link", async () => {
    const sim = await start();
    populate(sim.game, authored);
    const me = await sim.join("agent", { progress: true, link: { roundTripMs: 100 } });
    const lines = [];
    const say = (line) => lines.push(`${line} (${actorOf(sim, "agent").posture})`);
    await sim.until(runErrand(me, say), 900_000);
    assert.match(
      lines.join("\n"),
      /At storeroom.*\nAt inn-upstairs.*floor 1.*\nSlept in .*\(lying\)\nAt crypt-bottom.*floor -5/,
    );
    assertAt(sim.truePose("agent"), place("crypt-bottom"));
    assert.equal(sim.processes[0].worlds[0].terrain.door("storeroom-door").open, true);
  });

  it("lets the agent be called off", async () => {
    const sim = await start();
    const abort = new AbortController();
    const errand = runErrand(await sim.join("agent"), assert.fail, abort.signal);
    await sim.run(1000);
    abort.abort();
    await assert.rejects(sim.until(errand), /stopped/);
  });
});
