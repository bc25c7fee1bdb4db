import { type Client, Protocol } from "@colyseus/core";
import type { WebSocket } from "ws";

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
  socket.emit = (event: string | symbol, ...args: unknown[]): boolean => {
    if (event !== "message") return emit(event, ...args);
    if (socket.readyState === socket.OPEN && isWellFramed(args[0] as Uint8Array)) return emit(event, ...args);
    socket.close(closeCode);
    return false;
  };
}
