// All that the simulator knows of how messages and patches become bytes.
import { Decoder } from "@colyseus/schema";
import { pack, unpack } from "msgpackr";
import type { ClientMessages } from "../../src/protocol/messages.ts";
import { RegionState } from "../../src/protocol/state.ts";
import { MESSAGE_SHAPES } from "../../src/rooms/message-shapes.ts";
import type { Pack } from "../../src/rooms/state-feed.ts";

export const writeMessage = (message: unknown): Buffer => Buffer.from(pack(message));

export const readMessage = <Message>(bytes: Buffer): Message => unpack(bytes);

export const readRequest = <Type extends keyof ClientMessages>(type: Type, bytes: Buffer): ClientMessages[Type] =>
  MESSAGE_SHAPES[type].parse(unpack(bytes)) as ClientMessages[Type];

export const packState: Pack = (_, ops) => Buffer.concat(ops);

export class StateReader {
  readonly state = new RegionState();
  private readonly decoder = new Decoder(this.state);

  read(bytes: Buffer): void {
    this.decoder.decode(bytes);
  }
}
