import assert from "node:assert/strict";
import { simulate } from "../../sim/cluster/simulation.ts";
import { World } from "../../src/maps/world.ts";
import { finishBlueprint } from "../../src/world/blueprint.ts";
import { distance } from "../../src/world/geometry.ts";
import { at, flight, level, openRows, rect } from "./route-worlds.ts";
import { sparring } from "./sparring.ts";

export const SLOW = { roundTripMs: 200 };
export const [NORTH_WEST, NORTH_EAST, SOUTH_WEST, SOUTH_EAST] = ["-1,-1", "0,-1", "-1,0", "0,0"].map(
  (square) => `world/${square}`,
);
export const CRYPT = "world/#crypt";

export const chair = (id, spot) => ({ kind: "chair", id, heading: 0, ...spot });
export const horse = (spot, heading = 0) => ({ kind: "mount", id: "horse", mount: "horse", heading, ...spot });

/** Open ground round the origin, where four regions meet. Stairs lead east, from x 30 to 36 at z 30, down to a crypt. */
export function borderland({
  things = [],
  portals = [],
  places = [],
  objects = [],
  name = "world",
  hasCrypt = true,
} = {}) {
  const ground = level(openRows(160, 160), { x: -80, z: -80 });
  const crypt = { ...level(openRows(40, 10), { floor: -1, x: 28, z: 26, baseHeight: -3 }), dungeon: "crypt" };
  const blueprint = hasCrypt
    ? { levels: [ground, crypt], flights: [flight(rect(30, 30, 6, 2), "west", 1, 0)], things }
    : { levels: [ground], flights: [], things };
  return new World({
    name,
    blueprint: finishBlueprint(blueprint),
    places: [...(hasCrypt ? [{ name: "tomb", ...at(60, 30, 1) }] : []), ...places],
    portals,
    objects,
    spawn: at(-20, -20),
  });
}

/** Declares the same tests twice. With two processes, neighbouring rooms are in different ones. */
export function inOneProcessAndTwo(subject, declare) {
  for (const processes of [1, 2]) {
    const start = (world = borderland(), options = {}) => simulate(world, { processes, rules: sparring, ...options });
    describe(`${subject}, in ${processes === 1 ? "one process" : "two processes"}`, () => declare(start, processes));
  }
}

export const processOf = (sim, key) => sim.processes.find(({ isDead, node }) => !isDead && node.host.rooms.has(key));
export const roomsOwning = (sim, id) => sim.ownersOf(id).map(({ room }) => room.tract.key);
export const seenBy = (watcher, id) => [...watcher.others()].filter((other) => other.id === id);
export const linkTo = (sim, player, key) => [...sim.linkOf(player).links].find(({ roomKey }) => roomKey === key);

/** Such as `arrived` or `rejected occupied`. */
export async function endOf(sim, request) {
  const { outcome, reason } = await sim.until(request, 60_000);
  return reason ? `${outcome} ${reason}` : outcome;
}

export async function runUntil(sim, holds, limitMs = 30_000) {
  await sim.clock.run(limitMs, holds);
  assert.ok(holds(), `Still not so after ${limitMs} ms: ${holds}`);
}

/** Stops at the instant when one room has let the character go and no other has it. The store must be slow. */
export const untilBetweenRooms = (sim, id) => runUntil(sim, () => sim.ownersOf(id).length === 0);

/** What has happened to a player's connection, such as `reconnecting lost`. */
export function eventsOf(player) {
  const events = [];
  for (const type of ["reconnecting", "disconnect"]) player.on(type, ({ reason }) => events.push(`${type} ${reason}`));
  return events;
}

export function assertAt(pose, spot, metres = 0.01) {
  assert.ok(distance(pose, spot) <= metres, `${pose.x},${pose.z} is over ${metres} m from ${spot.x},${spot.z}`);
}
