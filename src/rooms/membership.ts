import type { Clock } from "../movement/clock.ts";
import type { ProcessRow, Store } from "../storage/store.ts";

const RENEW_MS = 1000;
/** A process stops acting this long before its lease ends, which covers any difference between clocks. */
const SAFETY_MS = 1000;
/** What may pile up while the lease is in doubt; more is dropped, as on a bad link. */
const MAX_DEFERRED = 100_000;

export interface MembershipOptions {
  readonly store: Store;
  readonly clock: Clock;
  /** Processes work together only if theirs are equal. */
  readonly build: string;
  /** Others may declare a process dead this long after its last renewal. */
  readonly leaseMs: number;
  /** Set when no other process can use the store. The lease then holds, whether or not it can be renewed. */
  readonly isAlone?: boolean;
  readonly onError: (error: unknown) => void;
}

interface Member {
  readonly id: string;
  players(): number;
  /** Called after every renewal. */
  onRenewed(): void;
  /** Another process has left, or has been declared dead. */
  onGone(process: string): void;
  /** Others have declared this process dead, so all that it held is theirs. */
  onLost(): void;
}

/** One life of a process in the cluster: its lease, and what it knows of the others and their rooms. */
export class Membership {
  readonly id: string;
  hasEnded = false;
  /** Whether the store took the last renewal. */
  canWrite = true;
  processes: readonly ProcessRow[] = [];
  private readonly options: MembershipOptions;
  private readonly member: Member;
  private rooms = new Map<string, { process: string; knownAt: number }>();
  private deferred: (() => void)[] = [];
  private heldUntil = 0;
  private reapFrom = 0;
  private cancelRenewal: (() => void) | undefined;

  constructor(options: MembershipOptions, member: Member) {
    this.id = member.id;
    this.options = options;
    this.member = member;
  }

  /** While this is false, the process must not act for any room or character. */
  get isHeld(): boolean {
    return !this.hasEnded && this.options.clock.now() < this.heldUntil;
  }

  /** Waits out the leases of processes of another build, in case they are dead. */
  async join(): Promise<void> {
    const { store, clock, build, leaseMs } = this.options;
    const deadline = clock.now() + leaseMs + RENEW_MS;
    const isAmongPeers = async (): Promise<boolean> =>
      (await store.processes()).every((process) => process.build === build);
    for (;;) {
      await store.removeExpiredProcesses(clock.now());
      if (await isAmongPeers()) break;
      if (clock.now() > deadline) throw new Error(OTHER_BUILD);
      await sleep(clock, RENEW_MS / 2);
    }
    await store.addProcess(this.id, build, clock.now() + leaseMs);
    // Of two that join at the same moment, at least one sees the other now.
    if (!(await isAmongPeers())) throw new Error(OTHER_BUILD);
    await this.renew();
    this.keepRenewing();
  }

  async leave(): Promise<void> {
    this.end();
    await this.options.store.removeProcess(this.id);
  }

  /** Runs a task now, or when the lease turns out to be still held, or never. */
  whenHeld(task: () => void): void {
    if (this.isHeld) task();
    else if (!this.hasEnded && this.deferred.length < MAX_DEFERRED) this.deferred.push(task);
  }

  /** A clock whose timers wait while the lease is in doubt. */
  leasedClock(): Clock {
    const { clock } = this.options;
    return {
      now: () => clock.now(),
      at: (time, callback) => {
        let isCancelled = false;
        const cancel = clock.at(time, () => this.whenHeld(() => isCancelled || callback()));
        return () => {
          isCancelled = true;
          cancel();
        };
      },
    };
  }

  /** As far as is known. It may be a second out of date. */
  processOf(room: string): string | undefined {
    return this.rooms.get(room)?.process;
  }

  roomCount(process: string): number {
    return this.rooms.values().reduce((count, room) => count + Number(room.process === process), 0);
  }

  learn(room: string, process: string | undefined): void {
    if (process === undefined) this.rooms.delete(room);
    else this.rooms.set(room, { process, knownAt: this.options.clock.now() });
  }

  private keepRenewing(): void {
    const { clock, onError } = this.options;
    if (this.hasEnded) return;
    this.cancelRenewal = clock.at(clock.now() + RENEW_MS, () => {
      void this.renew()
        .catch((error) => this.hasEnded || onError(error))
        .then(() => this.keepRenewing());
    });
  }

  private async renew(): Promise<void> {
    const { store, clock, leaseMs, isAlone } = this.options;
    const askedAt = clock.now();
    const isAlive = await store.renewLease(this.id, askedAt + leaseMs, this.member.players()).catch((error) => {
      this.canWrite = false;
      throw error;
    });
    this.canWrite = true;
    if (this.hasEnded) return;
    if (!isAlive) {
      this.end();
      this.member.onLost();
      return;
    }
    // If the database was away, everyone's lease has run out, and the others are about to renew theirs too.
    if (!this.isHeld && this.heldUntil > 0) this.reapFrom = clock.now() + leaseMs;
    this.heldUntil = isAlone ? Infinity : askedAt + leaseMs - SAFETY_MS;
    for (const task of this.deferred.splice(0)) this.whenHeld(task);

    if (askedAt >= this.reapFrom) await store.removeExpiredProcesses(askedAt);
    const [processes, rooms] = await Promise.all([store.processes(), store.rooms()]);
    const isLiving = (process: string): boolean => processes.some(({ id }) => id === process);
    const newer = [...this.rooms].filter(([, { knownAt, process }]) => knownAt >= askedAt && isLiving(process));
    for (const { id } of this.processes) if (!isLiving(id)) this.member.onGone(id);
    this.processes = processes;
    this.rooms = new Map([...rooms.map(({ key, process }) => [key, { process, knownAt: askedAt }] as const), ...newer]);
    if (!this.hasEnded) this.member.onRenewed();
  }

  private end(): void {
    this.hasEnded = true;
    this.deferred = [];
    this.cancelRenewal?.();
  }
}

const OTHER_BUILD =
  "Another Footfall process is using this database, and this one cannot work with it. " +
  "Processes that share a database need REDIS_URL, and the same version, maps and mounts.";

export const sleep = (clock: Clock, ms: number): Promise<void> =>
  new Promise((resolve) => clock.at(clock.now() + ms, resolve));
