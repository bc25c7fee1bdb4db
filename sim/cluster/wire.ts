// All that the simulator knows of how messages and patches become bytes.
import { Decoder, Encoder } from "@colyseus/schema";
import { pack, unpack } from "msgpackr";
import type { ClientMessages } from "../../src/protocol/messages.ts";
import { RegionState } from "../../src/protocol/state.ts";
import { MESSAGE_SHAPES } from "../../src/rooms/message-shapes.ts";

Encoder.BUFFER_SIZE = Math.max(Encoder.BUFFER_SIZE, 256 * 1024);

export const writeMessage = (message: unknown): Buffer => Buffer.from(pack(message));

export const readMessage = <Message>(bytes: Buffer): Message => unpack(bytes);

export const readRequest = <Type extends keyof ClientMessages>(type: Type, bytes: Buffer): ClientMessages[Type] =>
  MESSAGE_SHAPES[type].parse(unpack(bytes)) as ClientMessages[Type];

export class StateWriter {
  private readonly encoder: Encoder<RegionState>;

  constructor(state: RegionState) {
    this.encoder = new Encoder(state);
  }

  whole(): Buffer {
    return Buffer.from(this.encoder.encodeAll());
  }

  /** What has changed since the last patch, if anything has. */
  patch(): Buffer | undefined {
    if (!this.encoder.hasChanges) return undefined;
    const bytes = Buffer.from(this.encoder.encode());
    this.encoder.discardChanges();
    return bytes;
  }
}

export class StateReader {
  readonly state = new RegionState();
  private readonly decoder = new Decoder(this.state);

  read(bytes: Buffer): void {
    this.decoder.decode(bytes);
  }
}
