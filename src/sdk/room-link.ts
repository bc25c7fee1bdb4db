import type { Room } from "@colyseus/sdk";
import type { Clock } from "../movement/clock.ts";
import type { ClientMessages, ServerMessages } from "../protocol/messages.ts";
import type { RegionState } from "../protocol/state.ts";
import { DelayLine } from "./delay-line.ts";
import type { Link, LinkListener } from "./link.ts";

/** How long a closing link waits for the other end to agree. */
const CLOSE_MS = 1000;

/** A link through a Colyseus room. */
export class RoomLink implements Link {
  bytesReceived = 0;
  addedRoundTripMs = 0;
  private readonly room: Room<unknown, RegionState>;
  private readonly clock: Clock;
  private readonly incoming: DelayLine;
  private readonly outgoing: DelayLine;

  constructor(room: Room<unknown, RegionState>, clock: Clock) {
    this.room = room;
    this.clock = clock;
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
      listener.closed(code);
    });
  }

  send<Type extends keyof ClientMessages>(type: Type, message: ClientMessages[Type]): void {
    this.outgoing.push(this.addedRoundTripMs / 2, () => this.room.send<unknown>(type, message));
  }

  close(code: number): Promise<void> {
    const { room, clock } = this;
    if (!room.connection.isOpen) return Promise.resolve();
    return new Promise((resolve) => {
      const cancel = clock.at(clock.now() + CLOSE_MS, resolve);
      room.onLeave(() => {
        cancel();
        resolve();
      });
      room.connection.close(code);
    });
  }
}
