import assert from "node:assert/strict";
import { arena, field, twoFloors, worldOf } from "../support/arena.ts";
import { gap } from "../support/route-judge.ts";
import { at, level } from "../support/route-worlds.ts";

const seat = (spot, kind = "chair", heading = 0) => ({ kind, id: kind, heading, ...spot });
const room = (rows, ...things) => arena(worldOf([level(rows)], { things }));

describe("a seat", () => {
  for (const [kind, posture] of [
    ["chair", "sitting"],
    ["bed", "lying"],
  ]) {
    it(`that is a ${kind} sets the position, the heading and ${posture}, on arrival`, () => {
      const me = arena(field([seat(at(20, 10), kind, Math.PI / 2)])).add(at(10, 10));
      const request = me.interact(kind);
      assert.equal(me.character.posture, "standing");
      assert.equal(me.finish(request), "arrived");
      const { x, z, heading } = me.pose();
      assert.deepEqual([x, z, heading, me.character.posture], [20.5, 10.5, Math.PI / 2, posture]);
    });
  }

  it("goes to exactly one of two who reach it at the same instant, and is free once that one leaves", () => {
    const { add, area } = arena(field([seat(at(20, 10))]));
    const [first, second] = [add(at(15, 10)), add(at(25, 10))];
    const claims = [first.interact("chair"), second.interact("chair")];
    assert.deepEqual(
      claims.map((claim) => first.finish(claim)),
      ["arrived", "rejected occupied"],
    );
    area.remove(first.character);
    assert.equal(second.finish(second.interact("chair")), "arrived");
  });

  it("behind a wall is walked round to, or not used at all", () => {
    const round = room([".#.", ".#.", "..."], seat(at(2, 0))).add({ x: 0.6, z: 0.5, surface: 0 });
    const request = round.interact("chair");
    assert.deepEqual([round.character.seat, round.finish(request)], [undefined, "arrived"]);
    const shut = room([".#."], seat(at(2, 0))).add({ x: 0.6, z: 0.5, surface: 0 });
    assert.deepEqual([shut.finish(shut.interact("chair")), shut.character.seat], ["partial no-route", undefined]);
  });

  it("is not used through a wall that goes up on the way", () => {
    const { add, world } = room(["........"], seat({ x: 7.05, z: 0.5, surface: 0 }));
    const me = add(at(0, 0));
    const request = me.interact("chair");
    world.setBlocked({ x: 7, z: 0 }, true);
    assert.deepEqual([me.finish(request), me.character.seat], ["rejected out-of-reach", undefined]);
  });

  it("is not used by someone whose next goal is being searched for", () => {
    const { add, run } = arena(worldOf([level(["........", "####....", "........"])], { things: [seat(at(7, 0))] }), {
      slow: true,
    });
    const me = add(at(0, 0));
    const request = me.interact("chair");
    run(200);
    me.move(at(0, 2));
    assert.deepEqual([me.finish(request), me.character.seat], ["replaced", undefined]);
  });

  it("upstairs is reached by the stairs, and stood up from at that height", () => {
    const me = arena(twoFloors({ things: [seat(at(2, 2, 1))] })).add(at(2, 2));
    const request = me.interact("chair");
    assert.deepEqual([me.character.seat, me.finish(request), me.stand().result], [undefined, "arrived", "arrived"]);
    assert.deepEqual([me.pose().x, me.pose().y, me.character.posture], [3.4, 3, "standing"]);
  });

  it("is refused to riders and to the dead, and freed by death", () => {
    const { add, area } = arena(field([seat(at(20, 10))]));
    const [rider, me] = [add(at(19, 10), { mount: "horse" }), add(at(19, 10))];
    assert.equal(rider.interact("chair").result, "rejected mounted");
    assert.equal(me.interact("chair").result, "arrived");
    area.fall(me.character);
    assert.deepEqual([me.character.seat, me.interact("chair").result], [undefined, "rejected dead"]);
  });

  it("that faces a wall is left on this side of it", () => {
    const me = room(["..#..", "..#..", "..#.."], seat({ x: 1.68, z: 1.5, surface: 0 })).add(at(0, 1));
    me.interact("chair");
    const seated = me.pose();
    me.stand();
    assert.ok(me.pose().x < 2 && gap(me.pose(), seated) >= 0.5);
  });

  it("that is boxed in changes only the posture", () => {
    const { add, world } = room([".....", ".###.", "...#.", ".###.", "....."], seat(at(2, 2)));
    const me = add(at(0, 2));
    me.finish(me.interact("chair"));
    world.setBlocked(at(1, 2), true);
    const seated = me.pose();
    assert.deepEqual([me.stand().result, me.character.posture, me.pose()], ["arrived", "standing", seated]);
  });

  it("is left by a click or by the keys", () => {
    for (const leave of [(me) => me.move(at(5, 5)), (me) => me.steer({ heading: 0 })]) {
      const me = arena(field([seat(at(20, 10))])).add(at(19, 10));
      assert.equal(me.interact("chair").result, "arrived");
      leave(me);
      assert.deepEqual([me.character.seat, me.character.posture], [undefined, "standing"]);
    }
  });
});
