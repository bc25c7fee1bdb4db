import { subscribe, unsubscribe } from "node:diagnostics_channel";
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "@colyseus/sdk";
import { createServer } from "footfall";
import { connect } from "footfall/client";
import { pino } from "pino";
import { filled, loadLayers, object, objects, tiles } from "./tiled-fixtures.ts";

const PATIENCE_MS = 10_000;
export const PASSWORD = "open sesame";
export const SPAWN = { x: 2.5, z: 2.5 };
/** Near the spawn but out of its sight, so that the way there takes a search. */
export const BEHIND_WALL = { x: 2.5, z: 4.5 };

/** A yard of 64 × 32 m, with a short wall south of the spawn and a door north of it. */
export function loadYard() {
  const rows = filled(64, 32).with(3, "####".padEnd(64, "."));
  const marks = [object("spawn", "spawn", [SPAWN.x, SPAWN.z]), object("door", "gate", [2, 0, 1, 1])];
  return loadLayers([tiles("floor", rows), objects("marks", marks)]);
}

/** Call it in a `describe`. What `serve` starts is closed after each test. */
export function servers() {
  let running;
  afterEach(() => running?.close());
  return async function serve(options = {}) {
    await running?.close();
    const defaults = { port: 0, log: "silent", monitorPassword: PASSWORD, search: { threads: 1 } };
    running = await createServer({ world: await loadYard(), ...defaults, ...options });
    return running;
  };
}

/** Waits until `look` gives something truthy, and gives that. */
export async function until(look) {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(5)) {
    const found = await look();
    if (found) return found;
  }
  throw new Error(`This never came true: ${look}`);
}

export function recordingLog() {
  const lines = [];
  return { lines, log: pino({ level: "warn" }, { write: (line) => lines.push(JSON.parse(line)) }) };
}

export const post = (server, path, body, headers = {}) =>
  fetch(server.url + path, {
    method: "POST",
    headers: { "content-type": "application/json", ...headers },
    body: typeof body === "string" ? body : JSON.stringify(body),
  });

export const getAsOperator = (server, path, headers = {}, password = PASSWORD) =>
  fetch(server.url + path, { headers: { authorization: `Basic ${btoa(`anyone:${password}`)}`, ...headers } });

export const logIn = async (server, name = "Ada") => (await post(server, "/login", { name })).json();

export const join = (server, name = "Ada", options = {}) => connect(server.url, { name, rejoinMs: 0, ...options });

/** A plain Colyseus client, which notes all that it is sent. */
export async function joinStock(server, name = "Stock") {
  const { id, token } = await logIn(server, name);
  const room = await new Client(server.url).joinOrCreate("region", { token });
  room.reconnection.enabled = false;
  const messages = [];
  const client = {
    id,
    token,
    room,
    closeCode: undefined,
    received: (type) => messages.filter((entry) => entry.type === type).map(({ message }) => message),
    outcomeOf: (request) => until(() => client.received("outcome").find((outcome) => outcome.id === request)),
    approvedIds: () => client.received("plan").flatMap((plan) => plan.id ?? []),
  };
  room.onMessage("*", (type, message) => messages.push({ type, message }));
  room.onLeave((code) => (client.closeCode = code));
  await until(() => room.state?.characters?.has(id));
  return client;
}

/** A stock client, with the server's end of its socket. Corking that has the effect of a reader that has stopped. */
export async function joinSlowReader(server) {
  let socket;
  const note = (accepted) => (socket = accepted.socket);
  subscribe("net.server.socket", note);
  const client = await joinStock(server, "Slow");
  unsubscribe("net.server.socket", note);
  return Object.assign(client, { socket });
}
