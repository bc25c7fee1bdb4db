import { Decoder } from "@colyseus/schema";
import { pack, unpack } from "msgpackr";
import type { Clock } from "../../src/movement/clock.ts";
import { Close } from "../../src/protocol/messages.ts";
import { RegionState } from "../../src/protocol/state.ts";
import type { Peer } from "../../src/rooms/region.ts";
import { DelayLine } from "../../src/sdk/delay-line.ts";
import type { DisconnectReason, Link, LinkListener } from "../../src/sdk/link.ts";
import { type LinkConditions, oneWayDelayMs } from "../../src/server/link-simulator.ts";
import type { Random } from "../../src/world/random.ts";

interface ServerEnd {
  receive(type: string, message: unknown): void;
  closed(): void;
}

/** A client's connection in memory. Messages and patches cross it as bytes, late and in order. */
export class SimulatedLink implements Link {
  /** May be replaced at any time. */
  conditions: LinkConditions;
  bytesReceived = 0;
  addedRoundTripMs = 0;
  /** What the client has sent, and what has reached it, by the server's clock. */
  readonly sent = [];
  readonly received = [];
  /** The room's state as this client has decoded it. */
  readonly state = new RegionState();
  /** The client's own clock: offset from the server's, and with timers that wait while it is frozen. */
  readonly clientClock: Clock;
  readonly peer: Peer;
  server: ServerEnd;
  private readonly clock: Clock;
  private readonly random: Random;
  private readonly decoder = new Decoder(this.state);
  private readonly up: DelayLine;
  private readonly down: DelayLine;
  /** Holds whatever would run on the client while it is frozen. */
  private readonly eventLoop: DelayLine;
  private listener: LinkListener;
  private stalledUntil = -Infinity;
  private frozenUntil = -Infinity;
  private isOpen = true;

  constructor(clock: Clock, random: Random, conditions: LinkConditions, clockOffsetMs: number) {
    this.clock = clock;
    this.random = random;
    this.conditions = conditions;
    [this.up, this.down, this.eventLoop] = [new DelayLine(clock), new DelayLine(clock), new DelayLine(clock)];
    this.clientClock = {
      now: () => clock.now() + clockOffsetMs,
      at: (time, callback) => {
        let isCancelled = false;
        const cancel = clock.at(time - clockOffsetMs, () => this.onClient(() => isCancelled || callback()));
        return () => {
          isCancelled = true;
          cancel();
        };
      },
    };
    this.peer = {
      send: (type, message) =>
        this.deliver(pack(message), (bytes) => {
          this.received.push({ time: clock.now(), type, message: unpack(bytes) });
          this.listener.message(type, unpack(bytes));
        }),
      close: (code) => this.carry(this.down, () => this.end(code === Close.replaced ? "replaced" : "lost")),
    };
  }

  listen(listener: LinkListener) {
    this.listener = listener;
  }

  /** Tests may send anything through this, as a client of their own making could. */
  send(type: string, message: unknown) {
    this.sent.push({ time: this.clock.now(), type, message });
    const bytes = Buffer.from(pack(message));
    this.carry(this.up, () => this.server.receive(type, unpack(bytes)));
  }

  sendState(encoded: Uint8Array) {
    this.deliver(encoded, (bytes) => {
      this.decoder.decode(bytes);
      this.listener.state(this.state);
    });
  }

  close() {
    this.carry(this.up, () => this.end("left"));
  }

  /** Holds what is sent from now on, both ways, for this long; then it comes in a burst. */
  stall(ms: number) {
    this.stalledUntil = this.clock.now() + ms;
  }

  /** The client's timers and deliveries wait for this long, as in a frozen page. Its clock runs on. */
  freeze(ms: number) {
    this.frozenUntil = this.clock.now() + ms;
  }

  /** Loses what is on the way, and both ends learn of it. For a silent link, use `stall`. */
  cut() {
    this.end("lost");
  }

  private end(reason: DisconnectReason) {
    if (!this.isOpen) return;
    this.isOpen = false;
    this.up.clear();
    this.down.clear();
    this.server.closed();
    this.onClient(() => this.listener.closed(reason));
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

  private carry(line: DelayLine, arrive: () => void) {
    if (!this.isOpen) return;
    const heldMs = Math.max(0, this.stalledUntil - this.clock.now());
    const delayMs = oneWayDelayMs(this.conditions, this.random) + this.addedRoundTripMs / 2 + heldMs;
    // No socket delivers from within `send`, as a delay of exactly 0 would.
    line.push(Math.max(delayMs, Number.MIN_VALUE), arrive);
  }

  private onClient(task: () => void) {
    this.eventLoop.push(Math.max(0, this.frozenUntil - this.clock.now()), task);
  }
}
