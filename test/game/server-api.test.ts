import assert from "node:assert/strict";
import {
  assertAt,
  borderland,
  CRYPT,
  endOf,
  eventsOf,
  NORTH_EAST,
  roomsOwning,
  runUntil,
  untilBetweenRooms,
} from "../support/borderland.ts";
import { actorOf, area, errorsOf, messagesOf, play, resultOf } from "../support/games.ts";
import { at, door, rect } from "../support/route-worlds.ts";

/** A player, and the API of the process that does not have her. */
async function afar(rules = {}, options = {}) {
  const sim = await play({ fields: { private: { gold: 5 } }, ...rules }, options);
  const me = await sim.join("Ada", { at: at(-3, -60) });
  return { sim, me, game: sim.processes.find(({ rooms }) => rooms.length === 0).game };
}

describe("the server's API, from another process", () => {
  it("reads a character at this instant, and as it was saved once it has left", async () => {
    const { sim, me, game } = await afar();
    void me.moveTo(at(-30, -60));
    await sim.run(1130);
    const live = await sim.until(game.character("Ada"));
    assert.deepEqual([live.pose, live.room, live.fields], [sim.truePose("Ada"), me.room.key, { gold: 5 }]);
    await sim.until(me.leave());
    assert.equal(await sim.until(game.character("Ada")), undefined);
    const stored = await sim.until(game.read("Ada"));
    assertAt(stored.pose, live.pose);
    assert.deepEqual(
      [stored.room, stored.fields, await sim.until(game.read("nobody"))],
      [undefined, { gold: 5 }, undefined],
    );
  });

  it("finds players by the start of their names, in the game or not", async () => {
    const { sim, game } = await afar();
    await sim.until((await sim.join("adam")).leave());
    await sim.join("Bo");
    game.spawn({ id: "adder", name: "Adder", at: at(-5, -60) });
    await sim.run(500);
    const find = async (name) => (await sim.until(game.find(name))).map(({ id, room }) => [id, room !== undefined]);
    assert.deepEqual(await find("AD"), [
      ["Ada", true],
      ["adam", false],
    ]);
    assert.deepEqual(await find("%"), []);
  });

  it("gets every message to a player once and in order, through a crossing and a dropped link", async () => {
    const { sim, me, game } = await afar();
    const messages = messagesOf(me);
    Object.assign(sim.faults, { storeDelayMs: 20, busDelayMs: 5 });
    void me.moveTo(at(12, -60));
    await untilBetweenRooms(sim, "Ada");
    for (const count of [1, 2]) await sim.until(game.send("Ada", "count", count));
    await sim.run(500);
    sim.linkOf(me).cut();
    sim.linkOf(me).stall(1000);
    await sim.until(game.send("Ada", "away"));
    await sim.run(6000);
    assert.deepEqual(messages, ["count 1", "count 2", "away"]);
  });

  it("walks a player over a border and down stairs, until the player takes over", async () => {
    const { sim, me, game } = await afar();
    await sim.until(game.moveTo("Ada", "tomb", { sprint: true }));
    await runUntil(sim, () => sim.ownersOf("Ada")[0]?.resident.lastOutcome !== undefined, 60_000);
    assertAt(me.pose(), at(60, 30));
    assert.equal(me.room.key, CRYPT);
    assert.deepEqual(actorOf(sim, "Ada").lastOutcome, { outcome: "arrived" });
    await sim.until(game.moveTo("Ada", at(40, 30, 1)));
    assert.equal(await endOf(sim, me.moveTo(at(62, 30))), "arrived");
    assert.deepEqual(actorOf(sim, "Ada").lastOutcome, { outcome: "replaced" });
  });

  it("teleports a player into a room that is not running, and ends the walk", async () => {
    const { sim, me, game } = await afar();
    const walk = me.moveTo(at(-30, -60));
    await sim.run(300);
    await sim.until(game.teleport("Ada", "tomb"));
    assert.deepEqual([roomsOwning(sim, "Ada"), await endOf(sim, walk)], [[CRYPT], "stopped teleported"]);
    await sim.run(500);
    assertAt(me.pose(), at(60, 30));
  });

  it("kicks a player, even between two rooms, and tells why", async () => {
    const { sim, me, game } = await afar();
    const ends = [];
    me.on("disconnect", (end) => ends.push(end));
    sim.faults.storeDelayMs = 20;
    void me.moveTo(at(12, -60));
    await untilBetweenRooms(sim, "Ada");
    await sim.until(game.kick("Ada", "Bedtime."));
    await sim.run(2000);
    assert.deepEqual([ends, sim.ownersOf("Ada")], [[{ reason: "kicked", message: "Bedtime." }], []]);
    await sim.until(game.kick("Ada"));
  });

  it("opens a door in a room that is not running, and closes none on a body", async () => {
    const { sim, game } = await afar({}, { world: borderland({ things: [door("gate", rect(20, 20))] }) });
    assert.equal(await sim.until(game.setDoor("gate", { open: true })), true);
    await sim.until(game.teleport("Ada", at(20, 20)));
    assert.equal(await sim.until(game.setDoor("gate", { open: false })), false);
  });

  it("names what is wrong with a call", async () => {
    const { sim, game } = await afar();
    for (const [call, message] of [
      [() => game.send("nobody", "hello"), /No character with the id "nobody" is in the game/],
      [() => game.send("Ada", "hello", { when: new Date(0) }), /The message.when is/],
      [() => game.moveTo("Ada", "atlantis"), /no place named "atlantis"/],
      [() => game.teleport("Ada", at(9000, 0)), /outside the world/],
      [() => game.setSpeed("Ada", 0), /from 0.1 to 10/],
      [() => game.despawn("Ada"), /No server-driven character/],
    ]) {
      await assert.rejects(sim.until(call()), message);
    }
  });
});

describe("a game's hooks", () => {
  it("hear of a join and a leave once, whatever rooms and connections lie between", async () => {
    const calls = [];
    const { sim, me, game } = await afar({
      onJoin: ({ id }) => calls.push(`join ${id}`),
      onLeave(character) {
        calls.push(`leave ${character.id}`);
        character.update({ gold: 6 });
      },
    });
    await sim.until(me.moveTo(at(12, -60)));
    sim.linkOf(me).cut();
    await sim.run(2000);
    await sim.until(me.leave());
    await sim.run(100);
    assert.deepEqual([(await sim.until(game.read("Ada"))).fields.gold, calls], [6, ["join Ada", "leave Ada"]]);
  });

  it("can greet a player on joining, who hears it though listening only after `connect`", async () => {
    const sim = await play({ onJoin: (character) => character.send("welcome", character.name) });
    const messages = messagesOf(await sim.join("Ada", { link: { roundTripMs: 100 } }));
    await sim.run(100);
    assert.deepEqual(messages, ["welcome Ada"]);
  });

  it("can walk, teleport or kick a player on joining", async () => {
    const orders = {
      walker: (character) => character.moveTo(at(-25, -20)),
      jumper: (character) => character.teleport(at(20, -20)),
      pest: (character) => character.kick("Not you."),
    };
    const sim = await play({ onJoin: (character) => orders[character.id](character) });
    const [walker, jumper] = [await sim.join("walker"), await sim.join("jumper")];
    const pest = sim.connect("pest");
    const events = eventsOf(pest);
    pest.ready.catch(() => {});
    await sim.run(3000);
    assertAt(walker.pose(), at(-25, -20));
    assert.deepEqual([jumper.room.key, events], [NORTH_EAST, ["disconnect kicked"]]);
  });

  it("think for each character as often as asked", async () => {
    const times = [];
    const { sim } = await afar({ thinkMs: 900, onThink: (character) => times.push(character.now()) });
    await sim.run(4000);
    assert.deepEqual(
      times.map((time) => time - times[0]),
      [0, 1000, 2000, 3000],
    );
  });

  for (const [how, fail] of Object.entries({
    throw: (name) => () => assert.fail(name),
    reject: (name) => async () => assert.fail(name),
  })) {
    it(`that ${how} are logged, and cost only that call`, async () => {
      const names = ["onJoin", "onEnterArea", "onThink", "onLeaveArea", "onLeave"];
      const actions = { run: { run: fail("run") }, begin: { begin: () => assert.fail("begin"), run: () => {} } };
      const world = borderland({ objects: [area("pond", rect(-21, -21, 3, 3))] });
      const sim = await play({ ...Object.fromEntries(names.map((name) => [name, fail(name)])), actions }, { world });
      const errors = errorsOf(sim);
      const me = await sim.join("me");
      assert.deepEqual([await resultOf(sim, me.act("run")), await resultOf(sim, me.act("begin"))], ["error", "error"]);
      assert.equal(await endOf(sim, me.moveTo(at(12, -20))), "arrived");
      await sim.until(me.leave());
      assertAt((await sim.until(sim.game.read("me"))).pose, at(12, -20));
      assert.deepEqual(new Set(errors), new Set([...names, "run", "begin"]));
    });
  }

  it("run to their end though the process stalls in the middle", async () => {
    const { sim } = await afar();
    const character = actorOf(sim, "Ada");
    sim.clock.jump(4500);
    character.update({ gold: 6 });
    await sim.run(2000);
    assert.equal(actorOf(sim, "Ada").fields.gold, 6);
  });

  it("cannot change a character through a hold that has outlasted its room", async () => {
    const { sim, me } = await afar();
    const [stale, messages] = [actorOf(sim, "Ada"), messagesOf(me)];
    await sim.until(me.moveTo(at(12, -60)));
    assert.throws(() => stale.update({ gold: 0 }), /has left this room/);
    await assert.rejects(stale.act("anything"), /has left this room/);
    stale.send("still-heard");
    await sim.run(100);
    assert.deepEqual(messages, ["still-heard"]);
  });
});
