import { type ClientMessages, Close, type ServerMessages } from "../../src/protocol/messages.ts";
import type { RegionState } from "../../src/protocol/state.ts";
import type { Peer } from "../../src/rooms/sessions.ts";
import { DelayLine } from "../../src/sdk/delay-line.ts";
import type { Link, LinkListener } from "../../src/sdk/link.ts";
import type { SimulatedClient } from "./simulated-client.ts";
import type { SimulatedProcess } from "./simulated-process.ts";
import { readMessage, readRequest, StateReader, writeMessage } from "./wire.ts";

const ABNORMAL = 1006;

/** A room's end of a link. */
export interface Socket {
  receive<Type extends keyof ClientMessages>(type: Type, message: ClientMessages[Type]): void;
  closed(onPurpose: boolean): void;
}

/** A reservation, until a client takes it. */
export interface Seat {
  readonly process: SimulatedProcess;
  admit(link: SimulatedLink): Socket | undefined;
}

/** A connection to one room, in memory. Messages and patches cross it as bytes, late and in order. */
export class SimulatedLink implements Link {
  bytesReceived = 0;
  addedRoundTripMs = 0;
  readonly roomKey: string;
  /** Resolves when the room has let the client in. */
  readonly opened: Promise<void>;
  private readonly client: SimulatedClient;
  private readonly process: SimulatedProcess;
  private readonly reader = new StateReader();
  private readonly up: DelayLine;
  private readonly down: DelayLine;
  private readonly early: ((listener: LinkListener) => void)[] = [];
  private listener: LinkListener | undefined;
  private socket: Socket | undefined;
  private isOpen = true;

  readonly peer: Peer = {
    send: (type, message) =>
      this.deliver(writeMessage(message), (listener, bytes) => {
        const received = readMessage<ServerMessages[typeof type]>(bytes);
        this.client.noteReceived(type, received);
        listener.message(type, received);
      }),
    sendState: (message) =>
      this.deliver(message as Buffer, (listener, bytes) => {
        this.reader.read(bytes);
        listener.state(this.state);
      }),
    close: (code) => this.carry(this.down, () => this.end(code)),
  };

  constructor(client: SimulatedClient, roomKey: string, { process, admit }: Seat) {
    const opening = Promise.withResolvers<void>();
    this.client = client;
    this.process = process;
    this.roomKey = roomKey;
    this.opened = opening.promise;
    this.up = new DelayLine(client.cluster.clock);
    this.down = new DelayLine(client.cluster.clock);
    // As with Colyseus: one round trip to join, and another before the state and the first messages come.
    this.toServer(() =>
      this.carry(this.down, () => {
        client.machine.run(opening.resolve);
        this.toServer(() => (this.socket = admit(this)));
      }),
    );
  }

  /** The room's state as this client has decoded it. */
  get state(): RegionState {
    return this.reader.state;
  }

  listen(listener: LinkListener): void {
    this.listener = listener;
    for (const task of this.early.splice(0)) task(listener);
  }

  send<Type extends keyof ClientMessages>(type: Type, message: ClientMessages[Type]): void {
    const bytes = writeMessage(message);
    this.client.noteSent(type, message);
    this.toServer(() => this.socket?.receive(type, readRequest(type, bytes)));
  }

  async close(code: number): Promise<void> {
    this.carry(this.up, () => this.end(code));
  }

  /** Loses what is on the way, and both ends learn of it. */
  cut(): void {
    this.end(ABNORMAL);
  }

  private end(code: number): void {
    if (!this.isOpen) return;
    this.isOpen = false;
    this.up.clear();
    this.down.clear();
    this.client.links.delete(this);
    this.process.run(() => this.socket?.closed(code === Close.left));
    this.onClient((listener) => listener.closed(code));
  }

  private toServer(task: () => unknown): void {
    this.carry(this.up, () => (this.process.isDead ? this.cut() : this.process.run(task)));
  }

  private deliver(bytes: Buffer, read: (listener: LinkListener, bytes: Buffer) => void): void {
    this.carry(this.down, () =>
      this.onClient((listener) => {
        this.bytesReceived += bytes.length;
        read(listener, bytes);
      }),
    );
  }

  private onClient(task: (listener: LinkListener) => void): void {
    this.client.machine.run(() => (this.listener ? task(this.listener) : this.early.push(task)));
  }

  private carry(line: DelayLine, arrive: () => void): void {
    // No socket delivers from within `send`, as a delay of exactly 0 would.
    if (this.isOpen) line.push(Math.max(this.client.delayMs() + this.addedRoundTripMs / 2, Number.MIN_VALUE), arrive);
  }
}
