import { DEFAULT_GAITS } from "../../src/movement/gait.ts";
import type { ClientMessages, Identity, RoomFile, SeatReservation } from "../../src/protocol/messages.ts";
import type { RegionState } from "../../src/protocol/state.ts";
import type { Network } from "../../src/sdk/link.ts";
import type { MapSource } from "../../src/sdk/map-source.ts";
import { type LinkConditions, oneWayDelayMs } from "../../src/server/link-simulator.ts";
import { rulebookOf } from "../../src/server/map-routes.ts";
import { excerptFor } from "../../src/world/excerpt.ts";
import type { Cluster } from "./cluster.ts";
import { type ClockError, Machine } from "./machine.ts";
import { SimulatedLink } from "./simulated-link.ts";

const CONNECT_MS = 3000;

interface Login {
  readonly identity: Identity & { readonly issuedAt: number };
  readonly progress: boolean;
}

export interface LogEntry {
  /** True time. */
  readonly time: number;
  readonly type: string;
  readonly message: unknown;
}

/** One player's machine and its way to the cluster. */
export class SimulatedClient implements Network {
  /** May be replaced at any time. */
  conditions: LinkConditions;
  /** What the client has sent, and what has reached it. */
  readonly sent: LogEntry[] = [];
  readonly received: LogEntry[] = [];
  readonly links = new Set<SimulatedLink>();
  readonly machine: Machine;
  readonly cluster: Cluster;
  private readonly login: Login;
  private readonly downloaded = new Set<string>();
  private stalledUntil = -Infinity;

  constructor(cluster: Cluster, login: Login, conditions: LinkConditions, clockError: ClockError) {
    this.cluster = cluster;
    this.login = login;
    this.conditions = conditions;
    this.machine = new Machine(cluster.clock, clockError);
  }

  /** The state of the room that it has been connected to for longest. */
  get state(): RegionState | undefined {
    return [...this.links][0]?.state;
  }

  /** Through any living process, as behind a load balancer. */
  join(resumes: number | undefined): Promise<SimulatedLink> {
    return this.inTime(async () => {
      const { living, random } = this.cluster;
      const process = living.at(random() * living.length);
      await this.travel();
      if (!process) throw new Error("No server answers.");
      await new Promise<void>((resolve) => process.run(resolve));
      const seat = await process.node.host.admit(this.login.identity, { progress: this.login.progress, resumes });
      await this.travel();
      if (typeof seat !== "object" || "place" in seat) throw new Error("The room is not answering.");
      return this.connect(seat);
    });
  }

  enter(seat: SeatReservation): Promise<SimulatedLink> {
    return this.inTime(() => this.connect(seat));
  }

  /** Of a map's files, only the rooms' are served. */
  mapOf(): MapSource {
    return { roomFile: (key: string) => this.download(key) } as MapSource;
  }

  /** Tests may send anything through this, as a client of their own making could. */
  send<Type extends keyof ClientMessages>(type: Type, message: ClientMessages[Type]): void {
    for (const link of this.links) link.send(type, message);
  }

  /** Holds what is sent from now on, both ways, for this long; then it comes in a burst. */
  stall(ms: number): void {
    this.stalledUntil = this.cluster.clock.now() + ms;
  }

  /** The client's timers and deliveries wait for this long, as in a frozen page. Its clock runs on. */
  freeze(ms: number): void {
    this.machine.pause(ms);
  }

  /** Breaks every open connection, and both ends learn of it. For a silent link, use `stall`. */
  cut(): void {
    for (const link of [...this.links]) link.cut();
  }

  delayMs(): number {
    const { clock, random } = this.cluster;
    return oneWayDelayMs(this.conditions, random) + Math.max(0, this.stalledUntil - clock.now());
  }

  noteSent(type: string, message: unknown): void {
    this.note(this.sent, type, message);
  }

  noteReceived(type: string, message: unknown): void {
    this.note(this.received, type, message);
  }

  private note(log: LogEntry[], type: string, message: unknown): void {
    if (this.cluster.settings.keepsLogs) log.push({ time: this.cluster.clock.now(), type, message });
  }

  private travel(): Promise<void> {
    return this.machine.after(this.delayMs());
  }

  private async download(key: string): Promise<RoomFile> {
    const { processes, roomFiles, settings } = this.cluster;
    const { atlas } = processes[processes.length - 1];
    const tract = atlas.tract(key);
    if (!tract) throw new RangeError(`No map has the room ${key}.`);
    if (!this.downloaded.has(key)) await this.travel().then(() => this.travel());
    this.downloaded.add(key);
    const file = roomFiles.get(key) ?? {
      excerpt: excerptFor(atlas.map(tract.map).world.terrain, tract),
      ...rulebookOf({ gaits: DEFAULT_GAITS, rules: settings.rules }),
    };
    roomFiles.set(key, file);
    return file;
  }

  private async connect({ sessionId, roomId }: SeatReservation): Promise<SimulatedLink> {
    const seat = this.cluster.seats.get(sessionId);
    if (!seat) throw new Error("The seat has been taken.");
    this.cluster.seats.delete(sessionId);
    const link = new SimulatedLink(this, roomId, seat);
    this.links.add(link);
    await link.opened;
    return link;
  }

  private inTime(connect: () => Promise<SimulatedLink>): Promise<SimulatedLink> {
    return new Promise((resolve, reject) => {
      let isLate = false;
      const cancel = this.machine.at(this.machine.now() + CONNECT_MS + 4 * this.conditions.roundTripMs, () => {
        isLate = true;
        reject(new Error("The server did not answer in time."));
      });
      connect()
        .then((link) => (isLate ? link.cut() : resolve(link)), reject)
        .finally(cancel);
    });
  }
}
