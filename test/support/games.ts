import { simulate } from "../../sim/cluster/simulation.ts";
import { shapeOf } from "../../src/maps/shapes.ts";
import { borderland } from "./borderland.ts";

/** A game on the borderland. With two processes, neighbouring rooms are in different ones. */
export const play = (rules, { world = borderland(), ...options } = {}) =>
  simulate(world, { rules, processes: 2, ...options });

/** Notes what the servers log, which would otherwise fail the test. Call it before any room starts. */
export function errorsOf(sim) {
  const errors = [];
  for (const { node } of sim.processes) node.game.onError = (error) => errors.push(error.message);
  return errors;
}

/** Such as `said hello`, with anything but text as JSON. */
export function messagesOf(player) {
  const messages = [];
  const textOf = (payload) => (typeof payload === "string" ? payload : JSON.stringify(payload));
  player.on("message", (type, payload) => messages.push(payload === undefined ? type : `${type} ${textOf(payload)}`));
  return messages;
}

/** `done`, or the reason why not. */
export const resultOf = async (sim, action) => (await sim.until(action, 60_000)).reason ?? "done";

export function area(name, { x, z, width, depth }, { surface = 0, ...properties } = {}) {
  const corners = [
    { x, z },
    { x: x + width, z },
    { x: x + width, z: z + depth },
    { x, z: z + depth },
  ];
  return { name, class: "Area", surface, properties, shape: shapeOf("rectangle", corners) };
}

/** A character as its room would hand it to a hook. */
export function actorOf(sim, id) {
  const [{ room, resident }] = sim.ownersOf(id);
  return room.gameplay.actorOf(resident);
}
