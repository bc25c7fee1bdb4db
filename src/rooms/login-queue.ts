import type { Clock } from "../movement/clock.ts";
import type { QueuePlace } from "../protocol/messages.ts";
import type { CharacterRow } from "../storage/store.ts";

export const MAX_WAITING = 50_000;
/** The back of the queue asks seldom, so that 3,000 waiting make about 250 requests a second. */
const FIRST_RETRY_MS = 500;
const RETRY_MS_PER_PLACE = 20;
const MAX_RETRY_MS = 30_000;
/** A place lapses when its holder is this late in asking again. */
export const LATE_MS = 10_000;
/** How long Colyseus keeps a seat that is not taken. */
const SEAT_MS = 15_000;
/** Counting visits every player and everyone waiting, so in between the last count is carried forward. */
const RECOUNT_MS = 200;
/** Someone who was cut off longer ago than this is a newcomer again. */
const RETURN_WITHIN_MS = 15 * 60_000;

export interface Capacity {
  /** In one process. */
  readonly maxPlayers: number;
  /** In the room that a newcomer would enter. */
  readonly crowdedAbove: number;
}

interface Claim {
  readonly room: string;
  lapsesAt: number;
  /** 0 once there is space for it, which is then kept. */
  place: number;
}

interface RoomCount {
  /** Players, seats, and spaces kept for those whose turn has come. */
  taken: number;
  waiting: number;
  /** Those of the waiting whom the room has space for, but the process has not. */
  waitingForProcess: number;
}

/** A client may say that it resumes, but only the store can tell that it was playing. */
export function isPlaying(row: CharacterRow, isResuming: boolean, now: number): boolean {
  const wasCutOff = row.isOrphaned === true || now < (row.record.playedAt ?? -Infinity) + RETURN_WITHIN_MS;
  return row.owner !== undefined || (isResuming && wasCutOff);
}

/** Those who wait to log in to one process's rooms, in the order that they came. */
export class LoginQueue {
  private readonly capacity: Capacity;
  private readonly clock: Clock;
  private readonly census: () => Iterable<readonly [room: string, players: number]>;
  private readonly waiting = new Map<string, Claim>();
  /** Handed out, and not yet taken. */
  private readonly seats = new Map<string, Claim>();
  private readonly rooms = new Map<string, RoomCount>();
  private taken = 0;
  private waitingForProcess = 0;
  private countedAt = -Infinity;

  constructor(capacity: Capacity, clock: Clock, census: LoginQueue["census"]) {
    this.capacity = capacity;
    this.clock = clock;
    this.census = census;
  }

  get length(): number {
    this.recountIfDue();
    return this.waiting.size;
  }

  /** Gives nothing if the newcomer may have a seat now. */
  enter(id: string, room: string): QueuePlace | "full" | undefined {
    this.recountIfDue();
    if (!this.seats.has(id) && this.waiting.get(id)?.room !== room) {
      if (this.waiting.size >= MAX_WAITING) return "full";
      const claim = { room, lapsesAt: 0, place: Infinity };
      this.waiting.set(id, claim);
      this.rank(claim);
    }
    const place = this.keepPlace(id);
    if (!place) this.seat(id, room);
    return place;
  }

  /** Gives nothing if its turn has come, or it is not in the queue. */
  keepPlace(id: string): QueuePlace | undefined {
    this.recountIfDue();
    const claim = this.waiting.get(id);
    if (!claim) return undefined;
    const { place } = claim;
    const retryMs = Math.min(FIRST_RETRY_MS + RETRY_MS_PER_PLACE * place, MAX_RETRY_MS);
    claim.lapsesAt = this.clock.now() + retryMs + LATE_MS;
    return place > 0 ? { place, retryMs } : undefined;
  }

  /** Counts someone as a player until they arrive, whether or not there is space. */
  seat(id: string, room: string): void {
    this.recountIfDue();
    const isCounted = this.seats.has(id) || this.waiting.get(id)?.place === 0;
    if (!isCounted) this.take(room, 1);
    this.waiting.delete(id);
    this.seats.set(id, { room, lapsesAt: this.clock.now() + SEAT_MS, place: 0 });
  }

  /** From now on the census counts this one. */
  arrived(id: string): void {
    this.seats.delete(id);
  }

  private recountIfDue(): void {
    const now = this.clock.now();
    if (now < this.countedAt + RECOUNT_MS) return;
    this.countedAt = now;
    this.rooms.clear();
    this.taken = this.waitingForProcess = 0;
    for (const claims of [this.seats, this.waiting]) {
      for (const [id, { lapsesAt }] of claims) if (now > lapsesAt) claims.delete(id);
    }
    for (const [room, players] of this.census()) this.take(room, players);
    for (const { room } of this.seats.values()) this.take(room, 1);
    // A turn that has come stands, though players have walked in since. Else all behind it would slip back.
    for (const { room, place } of this.waiting.values()) if (place === 0) this.take(room, 1);
    for (const claim of this.waiting.values()) if (claim.place > 0) this.rank(claim);
  }

  /** Puts a claim behind all that have been ranked. Those held up by a crowd elsewhere are not ahead of it. */
  private rank(claim: Claim): void {
    const { maxPlayers, crowdedAbove } = this.capacity;
    const room = this.countOf(claim.room);
    const isCrowded = room.taken + room.waiting >= crowdedAbove;
    if (!isCrowded && this.taken < maxPlayers) {
      claim.place = 0;
      this.take(claim.room, 1);
      return;
    }
    room.waiting++;
    const place = room.waiting + this.waitingForProcess - room.waitingForProcess;
    // When a crowd elsewhere thins, those whom it held up are ahead again. The number that was told waits for them.
    claim.place = Math.min(place, claim.place);
    if (isCrowded) return;
    room.waitingForProcess++;
    this.waitingForProcess++;
  }

  private take(room: string, spaces: number): void {
    this.countOf(room).taken += spaces;
    this.taken += spaces;
  }

  private countOf(room: string): RoomCount {
    const count = this.rooms.get(room) ?? { taken: 0, waiting: 0, waitingForProcess: 0 };
    this.rooms.set(room, count);
    return count;
  }
}
