import type { Clock } from "../movement/clock.ts";
import { clamp } from "../world/geometry.ts";

const PING_INTERVAL_MS = 2000;
/** The pause between pings while the estimate is new or in doubt. */
const EAGER_PING_MS = 20;
const SETTLED_SAMPLES = 12;
const KEPT_SAMPLES = 32;
/** This many samples running that do not fit the rest mean that the link itself has changed. */
const SURPRISES_TO_RESET = 3;
/** Time is corrected by running it this much faster or slower. */
const SLEW_RATE = 0.1;
/** An estimate that is further behind than this jumps forward instead. */
const MAX_SLEW_MS = 500;

/** The server's time less ours, when a ping left and when its answer came. They differ by the round trip. */
interface Sample {
  readonly sent: number;
  readonly received: number;
}

/** A local time plus an offset that moves toward its target gradually, so that it never runs backward. */
class Timeline {
  private offset = 0;
  private target = 0;
  private since: number | undefined;

  at(local: number): number {
    const room = SLEW_RATE * (local - (this.since ?? local));
    return local + this.offset + clamp(this.target - this.offset, -room, room);
  }

  aim(local: number, target: number): void {
    const offset = this.at(local) - local;
    this.offset = this.since === undefined || target - offset > MAX_SLEW_MS ? target : offset;
    this.target = target;
    this.since = local;
  }
}

/** Estimates the server's clock and the round trip from pings, one in flight at a time. */
export class ServerClock {
  roundTripMs = 0;
  private readonly clock: Clock;
  private readonly sendPing: (local: number) => void;
  private readonly present = new Timeline();
  private readonly ahead = new Timeline();
  private samples: Sample[] = [];
  private surprises: Sample[] = [];
  private arrivalOffset = 0;
  private toleranceMs = Infinity;
  private cancelPing: (() => void) | undefined;

  constructor(clock: Clock, sendPing: (local: number) => void) {
    this.clock = clock;
    this.sendPing = sendPing;
  }

  get isSet(): boolean {
    return this.samples.length > 0;
  }

  /** The server's time at this instant. */
  now(): number {
    return this.present.at(this.clock.now());
  }

  /** When a message sent now will most likely reach the server. */
  arrival(): number {
    return this.clock.now() + this.arrivalOffset;
  }

  /** When it could reach the server at the earliest. A display that keeps to this never overshoots a stop. */
  earliestArrival(): number {
    return this.ahead.at(this.clock.now());
  }

  readonly ping = (): void => this.sendPing(this.clock.now());

  onPong([sentAt, serverTime]: readonly [number, number]): void {
    const local = this.clock.now();
    const sample = { sent: serverTime - sentAt, received: serverTime - local };
    const fits = Math.abs(local - sentAt - this.roundTripMs) <= this.toleranceMs;
    this.surprises = fits ? [] : [...this.surprises, sample];
    if (fits) this.samples = [...this.samples, sample].slice(-KEPT_SAMPLES);
    else if (this.surprises.length === SURPRISES_TO_RESET) [this.samples, this.surprises] = [this.surprises, []];
    this.estimate(local);
    const isSettled = this.samples.length >= SETTLED_SAMPLES && this.surprises.length === 0;
    this.cancelPing = this.clock.at(local + (isSettled ? PING_INTERVAL_MS : EAGER_PING_MS), this.ping);
  }

  stop(): void {
    this.cancelPing?.();
  }

  private estimate(local: number): void {
    const sent = this.samples.map((sample) => sample.sent).sort(ascending);
    const received = this.samples.map((sample) => sample.received).sort(ascending);
    this.arrivalOffset = typical(sent);
    this.roundTripMs = this.arrivalOffset - typical(received);
    const jitterMs = this.arrivalOffset - sent[0];
    this.toleranceMs = this.samples.length < SETTLED_SAMPLES ? Infinity : 4 * jitterMs + 20;
    this.present.aim(local, this.arrivalOffset - this.roundTripMs / 2);
    // The quickest ping so far is not quite the quickest there can be.
    this.ahead.aim(local, sent[0] - jitterMs / 2 - 2);
  }
}

const ascending = (a: number, b: number): number => a - b;

/** The mean of the middle half: steadier than the median, and as deaf to a stall. */
function typical(sorted: readonly number[]): number {
  const quarter = Math.floor((sorted.length + 1) / 4);
  const middle = sorted.slice(quarter, sorted.length - quarter);
  return middle.reduce((sum, value) => sum + value, 0) / middle.length;
}
