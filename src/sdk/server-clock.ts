import type { Clock } from "../movement/clock.ts";
import { SEARCH_INTERVAL_MS } from "../movement/goals.ts";
import { isNewer } from "../movement/request-id.ts";
import { clamp } from "../world/geometry.ts";

/** The pause between pings, and over a long time the least that they are apart, however unsteady the link. */
const PING_INTERVAL_MS = 2000;
/** The pause for a client, whose requests and their answers serve as pings too. */
export const CLIENT_PING_INTERVAL_MS = 10_000;
/** The pause between pings while the estimate is new or in doubt. */
const EAGER_PING_MS = 20;
/** A slow server makes all of its clients doubt at once, and their pings must not make it slower still. */
const MAX_EAGER_PINGS = 40;
/** A ping that has had no answer for this long was lost with its socket. */
const PING_TIMEOUT_MS = 10_000;
/** The server may hold back a request that comes sooner than this after the last. */
const REQUEST_GAP_MS = 2 * SEARCH_INTERVAL_MS;
const SETTLED_SAMPLES = 16;
const KEPT_SAMPLES = 32;
/** This many samples running that do not fit the rest mean that the link or a clock has changed. */
const SURPRISES_TO_RESET = 3;
/** Time is corrected by running it this much faster or slower. */
const SLEW_RATE = 0.1;
/** An estimate that is further behind than this jumps forward instead. */
const MAX_SLEW_MS = 500;

/** How long a ping took each way, read off two clocks: their offset adds to one and is taken from the other. */
interface Sample {
  readonly upMs: number;
  readonly downMs: number;
}

/** The recent delays in one direction. */
class Delays {
  readonly quickest: number;
  /** The mean of the middle half: steadier than the median, and as deaf to a stall. */
  readonly typical: number;
  readonly jitterMs: number;

  constructor(delays: readonly number[]) {
    const sorted = delays.toSorted((a, b) => a - b);
    const quarter = Math.floor((sorted.length + 1) / 4);
    const middle = sorted.slice(quarter, sorted.length - quarter);
    this.quickest = sorted[0];
    this.typical = middle.reduce((sum, value) => sum + value, 0) / middle.length;
    this.jitterMs = this.typical - this.quickest;
  }

  /** Delays have a hard floor and a long tail, so there is more room above than below. */
  fit(delay: number): boolean {
    return delay >= this.quickest - this.jitterMs / 2 - 5 && delay <= this.typical + 2 * this.jitterMs + 10;
  }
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
  private readonly clock: Clock;
  private readonly sendPing: (local: number) => void;
  private readonly intervalMs: number;
  private readonly present = new Timeline();
  private readonly ahead = new Timeline();
  private samples: Sample[] = [];
  private surprises: Sample[] = [];
  private up = new Delays([0]);
  private down = new Delays([0]);
  private pingedAt: number | undefined;
  /** When the pings so far would have been sent by, had they kept to the interval. */
  private paidUntil = -Infinity;
  /** The estimate is settled, and no ping is on its way. */
  private isResting = false;
  private requestedAt = -Infinity;
  /** The request whose answer will serve as a pong. */
  private timed: { readonly id: number; readonly sentAt: number } | undefined;
  private cancelPing: (() => void) | undefined;

  constructor(clock: Clock, sendPing: (local: number) => void, intervalMs = PING_INTERVAL_MS) {
    this.clock = clock;
    this.sendPing = sendPing;
    this.intervalMs = intervalMs;
  }

  get roundTripMs(): number {
    return this.up.typical + this.down.typical;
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
    return this.clock.now() + this.up.typical;
  }

  /** When it could reach the server at the earliest. A display that keeps to this never overshoots a stop. */
  earliestArrival(): number {
    return this.ahead.at(this.clock.now());
  }

  readonly ping = (): void => {
    this.pingedAt = this.clock.now();
    this.paidUntil = Math.max(this.paidUntil, this.pingedAt) + PING_INTERVAL_MS;
    this.isResting = false;
    this.pingAt(this.pingedAt + PING_TIMEOUT_MS);
    this.sendPing(this.pingedAt);
  };

  onPong([sentAt, serverTime]: readonly [number, number]): void {
    // Pings that were given up on come back together, and would pass for a change in the link.
    if (sentAt !== this.pingedAt) return;
    const local = this.clock.now();
    const sample = { upMs: serverTime - sentAt, downMs: local - serverTime };
    const fits = this.samples.length < SETTLED_SAMPLES || this.fits(sample);
    this.surprises = fits ? [] : [...this.surprises, sample];
    if (fits) this.keep(sample);
    else if (this.surprises.length === SURPRISES_TO_RESET) [this.samples, this.surprises] = [this.surprises, []];
    this.estimate(local);
    this.isResting = this.samples.length >= SETTLED_SAMPLES && this.surprises.length === 0;
    const soonest = Math.max(local + EAGER_PING_MS, this.paidUntil - MAX_EAGER_PINGS * PING_INTERVAL_MS);
    this.pingAt(this.isResting ? local + this.intervalMs : soonest);
  }

  onRequest(id: number): void {
    const sentAt = this.clock.now();
    const isWaiting = this.timed !== undefined && sentAt < this.timed.sentAt + PING_INTERVAL_MS;
    if (!isWaiting && sentAt >= this.requestedAt + REQUEST_GAP_MS) this.timed = { id, sentAt };
    this.requestedAt = sentAt;
  }

  /** `startTime` is that of the plan that answers. A search may have delayed it, so only a ping can change much. */
  onAnswer(id: number, startTime: number): void {
    const { timed } = this;
    if (!timed || isNewer(timed.id, id)) return;
    this.timed = undefined;
    if (timed.id !== id || !this.isResting) return;
    const local = this.clock.now();
    // Plans start on the last whole millisecond.
    const sample = { upMs: startTime + 0.5 - timed.sentAt, downMs: local - startTime - 0.5 };
    if (this.fits(sample)) {
      this.keep(sample);
      this.estimate(local);
    } else {
      this.doubt();
    }
  }

  /** Brings the next ping forward. */
  doubt(): void {
    if (!this.isResting) return;
    this.isResting = false;
    this.pingAt((this.pingedAt ?? 0) + PING_INTERVAL_MS);
  }

  stop(): void {
    this.isResting = false;
    this.cancelPing?.();
  }

  private fits({ upMs, downMs }: Sample): boolean {
    return this.up.fit(upMs) && this.down.fit(downMs);
  }

  private keep(sample: Sample): void {
    this.samples = [...this.samples, sample].slice(-KEPT_SAMPLES);
  }

  private pingAt(local: number): void {
    this.cancelPing?.();
    this.cancelPing = this.clock.at(local, this.ping);
  }

  private estimate(local: number): void {
    const up = new Delays(this.samples.map(({ upMs }) => upMs));
    const down = new Delays(this.samples.map(({ downMs }) => downMs));
    [this.up, this.down] = [up, down];
    // The quickest trips waited in no queue, so they are the most alike in the two directions.
    this.present.aim(local, (up.quickest - down.quickest) / 2);
    // The quickest so far is not quite the quickest there can be, though it gets closer with every sample.
    this.ahead.aim(local, up.quickest - up.jitterMs * Math.min(1, 8 / this.samples.length) - 2);
  }
}
