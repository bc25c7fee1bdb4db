import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "footfall";
import { z } from "zod";
import { Close } from "../../../src/protocol/messages.ts";
import { isFree, MEDIA } from "../../../src/world/cells.ts";
import { joinRaw } from "../../support/raw-client.ts";
import { join, loadYard, logIn, recordingLog } from "../../support/served.ts";
import { damagedFrame } from "../frames.ts";

const FRAMES = 8;

const { log, lines } = recordingLog();
const world = await loadYard();
const actions = { echo: { input: z.unknown(), run: ({ input }) => input } };
const server = await createServer({ world, actions, log, port: 0, loadTest: true, search: { threads: 1 } });
const bystander = await join(server);

export const close = () => server.close();

/** Sends damaged frames to a real room. The sender may be dropped; nothing else may come of it. */
export async function attempt(random) {
  const { id, token } = await logIn(server);
  const socket = await joinRaw(server, token);
  const closed = once(socket, "close");
  const isAnswered = () => Promise.race([once(socket, "pong").then(() => true), closed.then(() => false)]);
  let sent = 0;
  for (let isOpen = true; isOpen && sent < FRAMES; sent++) {
    socket.send(damagedFrame(random));
    socket.ping();
    isOpen = await isAnswered();
  }
  const { pose } = (await server.character(id)) ?? {};
  if (pose) assert.ok(isFree(world.terrain.surfaces[0], MEDIA.land, Math.floor(pose.x), Math.floor(pose.z)));
  socket.close(Close.left);
  await closed;
  // Or the room would fill with characters that wait for their players.
  await server.kick(id);
  assert.equal((await bystander.stop()).outcome, "stopped");
  assert.deepEqual(
    lines.splice(0).filter(({ msg }) => msg !== "request rejected"),
    [],
  );
  return sent > 1 ? "accepted" : "dropped at once";
}
