import { writeSync } from "node:fs";
import type { Socket } from "node:net";
import type { Client } from "@colyseus/core";
import type { WebSocket } from "ws";

/** A reader that falls this many bytes behind is dropped. */
export const MAX_BUFFERED_BYTES = 1024 * 1024;
const FINAL_BINARY_FRAME = 0x82;

/** The connections that have frames waiting for the end of this turn of the event loop. */
const unflushed: FrameWriter[] = [];
/** What this process's sockets have sent beyond their `bytesWritten`. */
export let bytesWrittenDirectly = 0;

/**
 * Writes a connection's WebSocket frames, since most of a server's time goes on sending. All that a client is sent in
 * one turn leaves in one write, and that goes straight to the kernel unless earlier bytes are still queued.
 */
export class FrameWriter {
  private readonly webSocket: WebSocket;
  /** Without compression `ws` writes each of its own frames at once and whole, so ours can go between them. */
  private readonly socket: Socket;
  /** Negative on Windows. */
  private readonly descriptor: number;
  private waiting: Uint8Array | undefined;

  /** Takes over all that Colyseus sends to the client. */
  constructor(client: Client) {
    const webSocket = client.ref as WebSocket & { _socket: Socket & { _handle: { fd: number } | null } };
    const close = webSocket.close.bind(webSocket);
    this.webSocket = webSocket;
    this.socket = webSocket._socket;
    this.descriptor = webSocket._socket._handle?.fd ?? -1;
    client.raw = (payload, _options, callback) => {
      this.write(frameOf([payload]));
      callback?.();
    };
    webSocket.close = (code, reason) => {
      this.flush();
      close(code, reason);
    };
  }

  write(frames: Uint8Array): void {
    if (!this.waiting && unflushed.push(this) === 1) process.nextTick(flushAll);
    this.waiting = this.waiting ? Buffer.concat([this.waiting, frames]) : frames;
  }

  flush(): void {
    const { socket, webSocket, waiting } = this;
    this.waiting = undefined;
    // A destroyed socket's descriptor may already be someone else's.
    if (!waiting || socket.destroyed || webSocket.readyState !== webSocket.OPEN) return;
    const queued = socket.writableLength;
    const written = queued === 0 && !socket.writableCorked ? this.writeDirectly(waiting) : 0;
    bytesWrittenDirectly += written;
    if (queued > MAX_BUFFERED_BYTES) webSocket.terminate();
    else if (written < waiting.length) socket.write(waiting.subarray(written));
  }

  /** What a full or broken socket does not take is left to the stream, which knows what to do about either. */
  private writeDirectly(bytes: Uint8Array): number {
    try {
      return this.descriptor < 0 ? 0 : writeSync(this.descriptor, bytes);
    } catch {
      return 0;
    }
  }
}

export function flushAll(): void {
  for (const writer of unflushed.splice(0)) writer.flush();
}

/** RFC 6455, section 5.2. A server's frames are not masked. */
export function frameOf(parts: readonly Uint8Array[]): Buffer {
  const length = parts.reduce((sum, part) => sum + part.length, 0);
  const lengthBytes = length < 126 ? 0 : length < 65_536 ? 2 : 8;
  const frame = Buffer.allocUnsafe(2 + lengthBytes + length);
  frame[0] = FINAL_BINARY_FRAME;
  frame[1] = lengthBytes === 0 ? length : lengthBytes === 2 ? 126 : 127;
  if (lengthBytes === 2) frame.writeUInt16BE(length, 2);
  if (lengthBytes === 8) frame.writeBigUInt64BE(BigInt(length), 2);
  let offset = 2 + lengthBytes;
  for (const part of parts) {
    frame.set(part, offset);
    offset += part.length;
  }
  return frame;
}
