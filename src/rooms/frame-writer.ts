import { writeSync } from "node:fs";
import type { Socket } from "node:net";
import type { Client } from "@colyseus/core";
import type { WebSocket } from "ws";
import type { Peer } from "./sessions.ts";

/** A reader that falls this many bytes behind is dropped. */
export const MAX_BUFFERED_BYTES = 1024 * 1024;
const FINAL_BINARY_FRAME = 0x82;

/** The connections that have frames waiting for the end of this turn of the event loop. */
const unflushed: FrameWriter[] = [];
/** What this process's sockets have sent beyond their `bytesWritten`. */
export let bytesWrittenDirectly = 0;

/** The handle is null once it is destroyed, when its descriptor may already be another's. */
type NodeSocket = Socket & { readonly _handle: { readonly fd: number } | null };

/**
 * Writes a connection's WebSocket frames, since most of a server's time goes on sending. The messages of one turn
 * leave in one write, and that goes straight to the kernel unless earlier bytes are still queued.
 */
export class FrameWriter implements Peer {
  private readonly client: Client;
  /** Without compression `ws` writes each of its own frames at once and whole, so ours can go between them. */
  private readonly socket: NodeSocket;
  /** Negative on Windows. */
  private readonly descriptor: number;
  private waiting: Uint8Array | undefined;
  private isClosing = false;

  /** Takes over all that Colyseus sends to the client. */
  constructor(client: Client) {
    const webSocket = client.ref as WebSocket & { _socket: NodeSocket };
    const close = webSocket.close.bind(webSocket);
    this.client = client;
    this.socket = webSocket._socket;
    this.descriptor = this.socket._handle?.fd ?? -1;
    client.raw = (payload, _options, callback) => {
      if (!this.waiting && unflushed.push(this) === 1) process.nextTick(flushAll);
      this.append(frameOf([payload]));
      callback?.();
    };
    webSocket.close = (code, reason) => {
      this.flush();
      this.isClosing = true;
      close(code, reason);
    };
  }

  send(type: string, message: unknown): void {
    this.client.send(type, message);
  }

  sendState(frame: Uint8Array): void {
    this.append(frame);
    this.flush();
  }

  close(code: number): void {
    this.client.leave(code);
  }

  flush(): void {
    const { socket, waiting } = this;
    this.waiting = undefined;
    if (!waiting || this.isClosing || !socket._handle) return;
    const queued = socket.writableLength;
    const written = queued === 0 && !socket.writableCorked ? this.writeDirectly(waiting) : 0;
    bytesWrittenDirectly += written;
    if (queued > MAX_BUFFERED_BYTES) socket.destroy();
    else if (written < waiting.length) socket.write(waiting.subarray(written));
  }

  private append(frame: Uint8Array): void {
    this.waiting = this.waiting ? Buffer.concat([this.waiting, frame]) : frame;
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

function flushAll(): void {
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
