import { Decoder } from "@colyseus/schema";
import { pack, unpack } from "msgpackr";
import { Close } from "../../src/protocol/messages.ts";
import { RegionState } from "../../src/protocol/state.ts";
import { DelayLine } from "../../src/sdk/delay-line.ts";
import type { Link, LinkListener } from "../../src/sdk/link.ts";

const ABNORMAL = 1006;

/** A connection to one room, in memory. Messages and patches cross it as bytes, late and in order. */
export class SimulatedLink implements Link {
  bytesReceived = 0;
  addedRoundTripMs = 0;
  /** The room's state as this client has decoded it. */
  readonly state = new RegionState();
  readonly peer;
  readonly roomKey: string;
  /** Resolves when the room has let the client in. */
  readonly opened: Promise<void>;
  private readonly client;
  private readonly process;
  private readonly decoder = new Decoder(this.state);
  private readonly up: DelayLine;
  private readonly down: DelayLine;
  private readonly opening = Promise.withResolvers<void>();
  private readonly early = [];
  private listener: LinkListener;
  private server;
  private isOpen = true;

  constructor(client, roomKey: string, { process, admit }) {
    this.client = client;
    this.process = process;
    this.roomKey = roomKey;
    this.opened = this.opening.promise;
    [this.up, this.down] = [new DelayLine(client.cluster.clock), new DelayLine(client.cluster.clock)];
    this.peer = {
      send: (type, message) =>
        this.deliver(pack(message), (bytes) => {
          client.note(client.received, type, unpack(bytes));
          this.listener.message(type, unpack(bytes));
        }),
      close: (code) => this.carry(this.down, () => this.end(code)),
    };
    // As with Colyseus: one round trip to join, and another before the state and the first messages come.
    this.toServer(() =>
      this.carry(this.down, () => {
        client.run(this.opening.resolve);
        this.toServer(() => (this.server = admit(this)));
      }),
    );
  }

  listen(listener: LinkListener) {
    this.listener = listener;
    for (const task of this.early.splice(0)) task();
  }

  send(type: string, message: unknown) {
    const bytes = Buffer.from(pack(message));
    this.client.note(this.client.sent, type, message);
    this.toServer(() => this.server?.receive(type, unpack(bytes)));
  }

  sendState(encoded: Uint8Array) {
    this.deliver(encoded, (bytes) => {
      this.decoder.decode(bytes);
      this.listener.state(this.state);
    });
  }

  async close(code: number) {
    this.carry(this.up, () => this.end(code));
  }

  /** Loses what is on the way, and both ends learn of it. */
  cut() {
    this.end(ABNORMAL);
  }

  private end(code: number) {
    if (!this.isOpen) return;
    this.isOpen = false;
    this.up.clear();
    this.down.clear();
    this.client.links.delete(this);
    this.process.run(() => this.server?.closed(code === Close.left));
    this.onClient(() => this.listener.closed(code));
  }

  private toServer(task: () => void) {
    this.carry(this.up, () => (this.process.isDead ? this.cut() : this.process.run(task)));
  }

  private deliver(encoded: Uint8Array, read: (bytes: Buffer) => void) {
    const bytes = Buffer.from(encoded);
    this.carry(this.down, () =>
      this.onClient(() => {
        this.bytesReceived += bytes.length;
        read(bytes);
      }),
    );
  }

  private onClient(task: () => void) {
    this.client.run(() => (this.listener ? task() : this.early.push(task)));
  }

  private carry(line: DelayLine, arrive: () => void) {
    // No socket delivers from within `send`, as a delay of exactly 0 would.
    if (this.isOpen) line.push(Math.max(this.client.delayMs() + this.addedRoundTripMs / 2, Number.MIN_VALUE), arrive);
  }
}
