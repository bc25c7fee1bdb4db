import assert from "node:assert/strict";
import { arena, assertNear, twoFloors, worldOf } from "../support/arena.ts";
import { at, door, level, rect } from "../support/route-worlds.ts";

const WALL = "......#......";
const ROWS = [WALL, WALL, WALL, ".............", WALL, WALL, WALL];
const BEYOND = at(11, 3);

/** Walking from the west, the body is in the doorway from 1,647 to 2,187 ms. */
function doorway(state = {}, spot = at(1, 3)) {
  const stage = arena(worldOf([level(ROWS)], { things: [{ ...door("door", rect(6, 3), { open: true }), ...state }] }));
  const { world } = stage;
  const setOpen = (open) => world.setDoor("door", { open });
  return { ...stage, me: stage.add(spot), setOpen, isOpen: () => world.terrain.door("door").open };
}

describe("a door", () => {
  it("closed after approval stops the walker just before it, for good", () => {
    const { me, run, setOpen } = doorway();
    const request = me.move(BEYOND);
    run(500);
    setOpen(false);
    run(1000);
    assert.equal(request.result, undefined);
    assert.equal(me.finish(request), "blocked");
    setOpen(true);
    run(2000);
    assertNear(me.pose().x, 5.69);
  });

  it("stops a walker whom a missed tick would have carried right through", () => {
    const { me, clock, setOpen } = doorway();
    const request = me.move(BEYOND);
    setOpen(false);
    clock.jump(10_000);
    assert.equal(me.finish(request), "blocked");
    assertNear(me.pose().x, 5.69);
  });

  it("reopened in time changes nothing", () => {
    const { me, run, setOpen } = doorway();
    const request = me.move(BEYOND);
    const { plan } = me.character;
    setOpen(false);
    run(1640);
    setOpen(true);
    assert.equal(me.finish(request), "arrived");
    assert.equal(me.character.plan, plan);
  });

  it("reopened too late, though before the next tick, has stopped the walker", () => {
    const { me, run, setOpen } = doorway();
    const request = me.move(BEYOND);
    setOpen(false);
    run(1700);
    setOpen(true);
    assert.equal(request.result, "blocked");
  });

  it("does not close on a body that has entered since the last tick", () => {
    const { me, run, setOpen, isOpen } = doorway();
    const request = me.move(BEYOND);
    run(1660);
    assert.deepEqual([setOpen(false), isOpen(), me.finish(request)], [false, true, "arrived"]);
  });

  it("closes just behind a walker, who stays through and meets it closed on the way back", () => {
    const { me, run, setOpen } = doorway();
    const request = me.move(BEYOND);
    run(2195);
    assert.deepEqual([setOpen(false), me.finish(request)], [true, "arrived"]);
    assert.equal(me.finish(me.move(at(1, 3))), "partial door");
  });

  it("on a landing does not close on someone on the stairs, but does under someone upstairs", () => {
    const { world, add, area } = arena(twoFloors({ things: [door("door", rect(5, 4), { open: true })] }));
    const { character } = add({ x: 6.2, z: 4.5, surface: 2 });
    assert.equal(world.setDoor("door", { open: false }), false);
    area.teleport(character, at(5, 4, 1));
    assert.equal(world.setDoor("door", { open: false }), true);
  });

  it("closes itself, trying every 250 ms while someone is in it", () => {
    const { area, me, run, isOpen } = doorway({ closeAfterMs: 1000 }, at(6, 3));
    run(1260);
    area.teleport(me.character, at(1, 3));
    run(239);
    assert.equal(isOpen(), true);
    run(1);
    assert.equal(isOpen(), false);
  });

  it("is walked up to, and opens only on arrival", () => {
    const { me, run, isOpen } = doorway({ open: false });
    const request = me.interact("door");
    run(1000);
    assert.equal(isOpen(), false);
    assert.deepEqual([me.finish(request), isOpen()], ["arrived", true]);
    assertNear(me.pose().x, 4.85, 0.1);
  });

  it("is not used by someone who stopped on the way", () => {
    const { me, run, isOpen } = doorway({ open: false });
    me.interact("door");
    run(1000);
    me.stop();
    run(5000);
    assert.equal(isOpen(), false);
  });

  it("is used at once from within 2 m, from the side too, and not from further", () => {
    const isAtHand = ([x, z]) =>
      doorway({ open: false }, { x, z, surface: 0 }).me.interact("door").result === "arrived";
    const spots = [
      [4.01, 3.5],
      [5.5, 1.5],
      [7.4, 5.5],
      [3.99, 3.5],
      [5.5, 0.5],
    ];
    assert.deepEqual(spots.map(isAtHand), [true, true, true, false, false]);
  });

  it("is not used from another floor", () => {
    const { world, add } = arena(twoFloors({ things: [door("door", rect(13, 8))] }));
    const me = add(at(12, 8, 1));
    const request = me.interact("door");
    assert.equal(world.terrain.door("door").open, false);
    assert.deepEqual([me.finish(request), me.pose().floor], ["arrived", 0]);
  });

  it("stays open when two set off to open it", () => {
    const { me, add, isOpen } = doorway({ open: false });
    const requests = [me, add(at(12, 3))].map((each) => each.interact("door"));
    assert.deepEqual([...requests.map((request) => me.finish(request)), isOpen()], ["arrived", "arrived", true]);
  });

  it("refuses when it is locked, or when someone is in the way", () => {
    const locked = doorway({ open: false, locked: true });
    assert.deepEqual([locked.me.finish(locked.me.interact("door")), locked.isOpen()], ["rejected locked", false]);
    const { me, add } = doorway();
    add(at(6, 3));
    assert.equal(me.finish(me.interact("door")), "rejected in-the-way");
  });

  it("lets through, as it opens, someone who is pushing at it with the keys", () => {
    const { me, run, setOpen } = doorway({ open: false }, at(5, 3));
    me.steer({ heading: 0 });
    run(300);
    setOpen(true);
    run(500);
    assertNear(me.pose().x, 5.69 + 0.75, 0.02);
  });

  it("reopened in time costs no speed to someone on the keys", () => {
    const { me, run, setOpen } = doorway({ open: false });
    me.steer({ heading: 0 });
    run(1600);
    setOpen(true);
    run(900);
    assertNear(me.pose().x, 1.5 + 3 * 2.5 - 0.75, 0.01);
  });
});
