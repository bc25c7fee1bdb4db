import { once } from "node:events";
import { Protocol } from "@colyseus/sdk";
import { WebSocket } from "ws";
import { logIn, post } from "./served.ts";

// A client that does no more than it is told to, for what no SDK would do.

export const askForSeat = (server, token, headers = {}) => post(server, "/matchmake/join/region", { token }, headers);

export async function reserveSeat(server, token?: string) {
  return (await askForSeat(server, token ?? (await logIn(server)).token)).json();
}

export const pathOf = ({ processId, roomId, sessionId }) => `/${processId}/${roomId}?sessionId=${sessionId}`;

/** Gives the socket once the room has greeted it, or the status that the upgrade was refused with. */
export function openSocket(server, path: string, options = {}) {
  const socket = Object.assign(new WebSocket(`ws://127.0.0.1:${server.port}${path}`, options), { closeCode: 0 });
  socket.on("error", () => {}).on("close", (code) => (socket.closeCode = code));
  const refusal = once(socket, "unexpected-response").then(([request, { statusCode }]) => {
    request.destroy();
    return statusCode;
  });
  return Promise.race([once(socket, "message").then(() => socket), refusal]);
}

export async function joinRaw(server, token?: string) {
  const socket = await openSocket(server, pathOf(await reserveSeat(server, token)));
  socket.send(Uint8Array.of(Protocol.JOIN_ROOM));
  return socket;
}
