import { type Client, Protocol } from "@colyseus/core";
import type { WebSocket } from "ws";

/** A reader that falls this many bytes behind is dropped. */
export const MAX_BUFFERED_BYTES = 1024 * 1024;

/**
 * Colyseus hands every socket a slice of one buffer, and overwrites it with the next patch while a slow socket may
 * still be holding it. This makes one copy for all who are sent the same slice, and bounds what a socket may hold.
 */
export class FrameCopier {
  private slice: Uint8Array | undefined;
  private copy: Uint8Array = Buffer.alloc(0);

  protect(client: Client): void {
    const socket = client.ref as WebSocket;
    const send = client.raw.bind(client);
    client.raw = (data, options, callback) => {
      if (socket.bufferedAmount > MAX_BUFFERED_BYTES) socket.terminate();
      else send(isState(data) ? this.copyOf(data) : data, options, callback);
    };
  }

  private copyOf(slice: Uint8Array): Uint8Array {
    if (slice !== this.slice) [this.slice, this.copy] = [slice, Buffer.from(slice)];
    return this.copy;
  }
}

const isState = ([code]: Uint8Array): boolean => code === Protocol.ROOM_STATE_PATCH || code === Protocol.ROOM_STATE;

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
