import { type Client, ClientState, Protocol, SchemaSerializer } from "@colyseus/core";
import type { RegionState } from "../protocol/state.ts";
import { type FrameWriter, frameOf } from "./frame-writer.ts";

/** The whole state is encoded afresh once the patches since the last time have come to this share of it. */
const MAX_CATCH_UP = 0.25;

/** All rooms encode into this, since framing copies from it at once. Pages that are never written cost no memory. */
const SCRATCH = new Uint8Array(4 * 1024 * 1024);

/**
 * Sends a room's state. A patch is framed once for everyone. Encoding the whole state costs more than all the rest
 * of a join, so a newcomer gets a recent copy and the patches since.
 */
export class StateFeed extends SchemaSerializer<RegionState> {
  protected override fullEncodeBuffer: Uint8Array = SCRATCH;
  private readonly readers = new Set<FrameWriter>();
  private recent: { readonly frames: Buffer[]; roomLeft: number } | undefined;
  /** Stands in for the room's clients. */
  private readonly everyone = { state: ClientState.JOINED, raw: (patch: Uint8Array) => this.broadcast(patch) };

  constructor(state: RegionState) {
    super();
    this.reset(state);
    this.encoder.sharedBuffer = SCRATCH;
  }

  add(reader: FrameWriter): void {
    if (!this.recent) {
      const whole = frameOf(this.getFullState());
      this.recent = { frames: [whole], roomLeft: whole.length * MAX_CATCH_UP };
    }
    reader.writeSoon(Buffer.concat(this.recent.frames));
    this.readers.add(reader);
  }

  remove(reader: FrameWriter): void {
    this.readers.delete(reader);
  }

  override getFullState(): Uint8Array {
    SCRATCH[0] = Protocol.ROOM_STATE;
    this.needFullEncode = true;
    return super.getFullState();
  }

  override applyPatches(): boolean {
    return super.applyPatches([this.everyone as Client]);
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
