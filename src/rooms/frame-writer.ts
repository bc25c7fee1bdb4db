import type { Socket } from "node:net";
import { type Client, Protocol } from "@colyseus/core";
import type { WebSocket } from "ws";

/** A reader that falls this many bytes behind is dropped. */
export const MAX_BUFFERED_BYTES = 1024 * 1024;
const FINAL_BINARY_FRAME = 0x82;

/** The sockets that are being written to in this turn of the event loop. */
const corked = new Set<Socket>();

/**
 * Writes a room's WebSocket frames itself, since most of a server's time goes on sending. A patch is framed once
 * for everyone, and all that a client is sent in one turn leaves in one write.
 *
 * Framing also copies the patch. Colyseus hands out a slice of a buffer that the next patch overwrites, while a slow
 * socket may still be holding it.
 */
export class FrameWriter {
  private patch: Uint8Array | undefined;
  private patchFrame: Buffer = Buffer.alloc(0);

  takeOver(client: Client): void {
    const webSocket = client.ref as WebSocket & { _socket: Socket };
    // Without compression `ws` writes each of its own frames at once and whole, so ours can go between them.
    const socket = webSocket._socket;
    client.raw = (data, _options, callback) => {
      if (socket.writableLength > MAX_BUFFERED_BYTES) return webSocket.terminate();
      if (webSocket.readyState !== webSocket.OPEN) return callback?.(new Error("The connection is closed."));
      const isPatch = data[0] === Protocol.ROOM_STATE_PATCH;
      // Nothing follows a patch, so it need not wait.
      if (!isPatch) corkForThisTurn(socket);
      socket.write(
        isPatch ? this.frameOfPatch(data) : frameOf(data),
        callback && ((error) => callback(error ?? undefined)),
      );
    };
  }

  private frameOfPatch(patch: Uint8Array): Buffer {
    if (patch !== this.patch) [this.patch, this.patchFrame] = [patch, frameOf(patch)];
    return this.patchFrame;
  }
}

function corkForThisTurn(socket: Socket): void {
  if (corked.has(socket)) return;
  if (corked.size === 0) process.nextTick(uncorkAll);
  corked.add(socket);
  socket.cork();
}

function uncorkAll(): void {
  for (const socket of corked) socket.uncork();
  corked.clear();
}

/** RFC 6455, section 5.2. A server's frames are not masked. */
function frameOf(payload: Uint8Array): Buffer {
  const { length } = payload;
  const lengthBytes = length < 126 ? 0 : length < 65_536 ? 2 : 8;
  const frame = Buffer.allocUnsafe(2 + lengthBytes + length);
  frame[0] = FINAL_BINARY_FRAME;
  frame[1] = lengthBytes === 0 ? length : lengthBytes === 2 ? 126 : 127;
  if (lengthBytes === 2) frame.writeUInt16BE(length, 2);
  if (lengthBytes === 8) frame.writeBigUInt64BE(BigInt(length), 2);
  frame.set(payload, 2 + lengthBytes);
  return frame;
}
