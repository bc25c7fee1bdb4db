import type { Clock } from "../../src/movement/clock.ts";
import { DEFAULT_GAITS } from "../../src/movement/gait.ts";
import { DelayLine } from "../../src/sdk/delay-line.ts";
import type { Network } from "../../src/sdk/link.ts";
import { type LinkConditions, oneWayDelayMs } from "../../src/server/link-simulator.ts";
import { rulebookOf } from "../../src/server/map-routes.ts";
import { excerptFor } from "../../src/world/excerpt.ts";
import { SimulatedLink } from "./simulated-link.ts";

const CONNECT_MS = 3000;

/** One player's machine and its way to the cluster. */
export class SimulatedClient implements Network {
  /** May be replaced at any time. */
  conditions: LinkConditions;
  /** What the client has sent, and what has reached it, by the server's clock. */
  readonly sent = [];
  readonly received = [];
  readonly links = new Set<SimulatedLink>();
  /** The client's own clock: offset from the server's, and with timers that wait while it is frozen. */
  readonly clientClock: Clock;
  readonly cluster;
  private readonly login;
  private readonly eventLoop: DelayLine;
  private readonly downloaded = new Set<string>();
  private stalledUntil = -Infinity;
  private frozenUntil = -Infinity;

  constructor(cluster, login, conditions: LinkConditions, clockOffsetMs: number) {
    const { clock } = cluster;
    this.cluster = cluster;
    this.login = login;
    this.conditions = conditions;
    this.eventLoop = new DelayLine(clock);
    this.clientClock = {
      now: () => clock.now() + clockOffsetMs,
      at: (time, callback) => {
        let isCancelled = false;
        const cancel = clock.at(time - clockOffsetMs, () => this.run(() => isCancelled || callback()));
        return () => {
          isCancelled = true;
          cancel();
        };
      },
    };
  }

  /** The state of the room that it has been connected to for longest. */
  get state() {
    return [...this.links][0]?.state;
  }

  /** Through any living process, as behind a load balancer. */
  join(resumes) {
    return this.inTime(async () => {
      const living = this.cluster.processes.filter(({ isDead }) => !isDead);
      const process = living[Math.floor(this.cluster.random() * living.length)];
      await this.travel();
      if (!process) throw new Error("No server answers.");
      await new Promise((resolve) => process.run(resolve));
      const seat = await process.node.host.admit(this.login.identity, { progress: this.login.progress, resumes });
      await this.travel();
      if (!seat) throw new Error("The room is not answering.");
      return this.connect(seat);
    });
  }

  enter(seat) {
    return this.inTime(() => this.connect(seat));
  }

  mapOf() {
    const roomFile = async (key) => {
      const { atlas } = this.cluster.processes.at(-1);
      const tract = atlas.tract(key);
      if (!this.downloaded.has(key)) await this.travel().then(() => this.travel());
      this.downloaded.add(key);
      const file = this.cluster.roomFiles.get(key) ?? {
        excerpt: excerptFor(atlas.map(tract.map).world.terrain, tract),
        ...rulebookOf({ gaits: DEFAULT_GAITS, rules: this.cluster.settings.rules }),
      };
      this.cluster.roomFiles.set(key, file);
      return file;
    };
    return { roomFile };
  }

  /** Tests may send anything through this, as a client of their own making could. */
  send(type: string, message: unknown) {
    for (const link of this.links) link.send(type, message);
  }

  /** Holds what is sent from now on, both ways, for this long; then it comes in a burst. */
  stall(ms: number) {
    this.stalledUntil = this.cluster.clock.now() + ms;
  }

  /** The client's timers and deliveries wait for this long, as in a frozen page. Its clock runs on. */
  freeze(ms: number) {
    this.frozenUntil = this.cluster.clock.now() + ms;
  }

  /** Breaks every open connection, and both ends learn of it. For a silent link, use `stall`. */
  cut() {
    for (const link of [...this.links]) link.cut();
  }

  run(task: () => void) {
    this.eventLoop.push(Math.max(0, this.frozenUntil - this.cluster.clock.now()), task);
  }

  delayMs() {
    const { clock, random } = this.cluster;
    return oneWayDelayMs(this.conditions, random) + Math.max(0, this.stalledUntil - clock.now());
  }

  note(log, type, message) {
    if (this.cluster.settings.keepsLogs) log.push({ time: this.cluster.clock.now(), type, message });
  }

  private travel() {
    const { clock } = this.cluster;
    return new Promise((resolve) => clock.at(clock.now() + this.delayMs(), () => this.run(resolve)));
  }

  private async connect({ sessionId, roomId }) {
    const link = new SimulatedLink(this, roomId, this.cluster.seats.get(sessionId));
    this.cluster.seats.delete(sessionId);
    this.links.add(link);
    await link.opened;
    return link;
  }

  private inTime(connect) {
    return new Promise<SimulatedLink>((resolve, reject) => {
      let isLate = false;
      const cancel = this.clientClock.at(this.clientClock.now() + CONNECT_MS + 4 * this.conditions.roundTripMs, () => {
        isLate = true;
        reject(new Error("The server did not answer in time."));
      });
      connect()
        .then((link) => (isLate ? link.cut() : resolve(link)), reject)
        .finally(cancel);
    });
  }
}
