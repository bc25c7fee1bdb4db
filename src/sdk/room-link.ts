import type { Room } from "@colyseus/sdk";
import type { Clock } from "../movement/clock.ts";
import { type ClientMessages, Close, type ServerMessages } from "../protocol/messages.ts";
import type { RegionState } from "../protocol/state.ts";
import { DelayLine } from "./delay-line.ts";
import type { DisconnectReason, Link, LinkListener } from "./link.ts";

const REASONS: Readonly<Record<number, DisconnectReason>> = {
  [Close.left]: "left",
  [Close.shutdown]: "shutdown",
  [Close.replaced]: "replaced",
};

/** A link through a Colyseus room. */
export class RoomLink implements Link {
  bytesReceived = 0;
  addedRoundTripMs = 0;
  private readonly room: Room<unknown, RegionState>;
  private readonly incoming: DelayLine;
  private readonly outgoing: DelayLine;

  constructor(room: Room<unknown, RegionState>, clock: Clock) {
    this.room = room;
    this.incoming = new DelayLine(clock);
    this.outgoing = new DelayLine(clock);
    room.reconnection.enabled = false;
    const { events } = room.connection;
    const receive = events.onmessage;
    events.onmessage = (event: MessageEvent<ArrayBuffer>) => {
      this.bytesReceived += event.data.byteLength;
      this.incoming.push(this.addedRoundTripMs / 2, () => receive?.(event));
    };
  }

  listen(listener: LinkListener): void {
    this.room.onMessage("*", (type, message) => listener.message(type as keyof ServerMessages, message));
    this.room.onStateChange((state) => listener.state(state));
    this.room.onLeave((code) => {
      this.incoming.clear();
      this.outgoing.clear();
      listener.closed(REASONS[code] ?? "lost");
    });
  }

  send<Type extends keyof ClientMessages>(type: Type, message: ClientMessages[Type]): void {
    this.outgoing.push(this.addedRoundTripMs / 2, () => this.room.send<unknown>(type, message));
  }

  close(): void {
    if (this.room.connection.isOpen) this.room.connection.close(Close.left);
  }
}
