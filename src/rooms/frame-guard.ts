import { type Client, ClientState, Protocol } from "@colyseus/core";
import type { WebSocket } from "ws";
import { MAX_MESSAGES_PER_SECOND } from "../protocol/messages.ts";
import { MAX_BUFFERED_BYTES } from "./frame-writer.ts";

/** It takes one round trip, and a client gives up on a link that is silent for less than this. */
const CONFIRM_MS = 5000;
const BARE_CODES: readonly number[] = [Protocol.JOIN_ROOM, Protocol.LEAVE_ROOM, Protocol.PING];
const SHORT_STRING = { mask: 0xe0, tag: 0xa0 };

/** Colyseus reads a message's type outside any try, and trusts the length that the sender gives it. */
export function isWellFramed(frame: Uint8Array): boolean {
  if (frame[0] !== Protocol.ROOM_DATA) return BARE_CODES.includes(frame[0]);
  return (frame[1] & SHORT_STRING.mask) === SHORT_STRING.tag && frame.length >= 2 + (frame[1] & ~SHORT_STRING.mask);
}

/** Call before Colyseus starts listening to the client. */
export function dropOnBadFrame(client: Client, closeCode: number): void {
  const socket = client.ref as WebSocket;
  const emit = socket.emit.bind(socket);
  const isFlooding = floodGauge();
  // Until the client confirms its join, Colyseus keeps all that is sent to it.
  const unconfirmed = setTimeout(() => client.state === ClientState.JOINING && socket.close(closeCode), CONFIRM_MS);
  socket.once("close", () => clearTimeout(unconfirmed));

  socket.emit = (event: string | symbol, ...args: unknown[]): boolean => {
    if (event !== "message" && event !== "ping" && event !== "pong") return emit(event, ...args);
    // Closing is not enough: `ws` reads on, in search of the other end's goodbye.
    if (isFlooding()) socket.pause();
    const isSound =
      event === "message" ? isWellFramed(args[0] as Uint8Array) : socket.bufferedAmount <= MAX_BUFFERED_BYTES;
    if (isSound && !socket.isPaused && socket.readyState === socket.OPEN) return emit(event, ...args);
    socket.close(closeCode);
    return false;
  };
}

/** Call what it gives for each frame. WebSocket's own pings count too: `ws` answers every one. */
function floodGauge(): () => boolean {
  let frames = 0;
  let secondEndsAt = 0;
  return () => {
    const now = performance.now();
    if (now >= secondEndsAt) [frames, secondEndsAt] = [0, now + 1000];
    return ++frames > MAX_MESSAGES_PER_SECOND;
  };
}
