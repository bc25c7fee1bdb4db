import { type Client, ClientState } from "@colyseus/core";
import { type FrameWriter, frameOf } from "./frame-writer.ts";

/** The whole state is encoded afresh once the patches since the last time have come to this share of it. */
const MAX_CATCH_UP = 0.15;

/** The part of a Colyseus serializer that makes a room's state into bytes. */
export interface StateEncoder {
  getFullState(): Uint8Array;
  applyPatches(clients: Pick<Client, "state" | "raw">[]): boolean;
}

/**
 * Sends a room's state. A patch is framed once for everyone. Encoding the whole state costs more than all the rest
 * of a join, so a newcomer gets a recent copy and the patches since.
 */
export class StateFeed {
  private readonly encoder: StateEncoder;
  private readonly readers = new Set<FrameWriter>();
  private recent: { readonly frames: Buffer[]; roomLeft: number } | undefined;
  /** Colyseus takes this for the room's only client. */
  private readonly everyone = [{ state: ClientState.JOINED, raw: (patch: Uint8Array) => this.broadcast(patch) }];

  constructor(encoder: StateEncoder) {
    this.encoder = encoder;
  }

  add(reader: FrameWriter): void {
    if (!this.recent) {
      const whole = frameOf(this.encoder.getFullState());
      this.recent = { frames: [whole], roomLeft: whole.length * MAX_CATCH_UP };
    }
    reader.writeSoon(Buffer.concat(this.recent.frames));
    this.readers.add(reader);
  }

  remove(reader: FrameWriter): void {
    this.readers.delete(reader);
  }

  sendPatch(): void {
    this.encoder.applyPatches(this.everyone);
  }

  private broadcast(patch: Uint8Array): void {
    const frame = frameOf(patch);
    for (const reader of this.readers) reader.writeNow(frame);
    if (!this.recent) return;
    this.recent.frames.push(frame);
    this.recent.roomLeft -= frame.length;
    if (this.recent.roomLeft < 0) this.recent = undefined;
  }
}
