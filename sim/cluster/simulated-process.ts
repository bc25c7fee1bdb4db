import { Encoder } from "@colyseus/schema";
import { World } from "../../src/maps/world.ts";
import type { Clock } from "../../src/movement/clock.ts";
import { DEFAULT_GAITS } from "../../src/movement/gait.ts";
import { INLINE_BUDGET } from "../../src/navigation/navigator.ts";
import { Atlas } from "../../src/rooms/atlas.ts";
import { ClusterNode } from "../../src/rooms/cluster-node.ts";
import { MESSAGE_SHAPES } from "../../src/rooms/message-shapes.ts";
import { DelayLine } from "../../src/sdk/delay-line.ts";
import { Store } from "../../src/storage/store.ts";

Encoder.BUFFER_SIZE = Math.max(Encoder.BUFFER_SIZE, 256 * 1024);

/** What goes wrong between the processes and their services. Tests may change it at any time. */
export const noFaults = () => ({
  /** The most that a message between processes takes; each takes a random share of it. */
  busDelayMs: 0,
  busLoss: 0,
  /** The same for each way of a query. */
  storeDelayMs: 0,
  /** The share of queries that fail, half of them after taking effect. */
  storeFailure: 0,
  roomStartMs: 0,
});

export class InjectedFault extends Error {}

/** Another process's copy of a map, as authored. */
export const copyOf = ({ name, terrain, places, portals, objects, spawn }: World) =>
  new World({ name, blueprint: terrain.blueprint, places: [...places.values()], portals, objects, spawn });

/** A server process without sockets: the real cluster node, on a clock that can be paused and stopped. */
export class SimulatedProcess {
  readonly node: ClusterNode;
  readonly atlas: Atlas;
  readonly worlds: World[];
  readonly game;
  readonly clock: Clock;
  readonly links = new Set();
  isDead = false;
  private readonly cluster;
  private readonly eventLoop: DelayLine;
  private pausedUntil = -Infinity;

  constructor(cluster, worlds: World[]) {
    const { clock, settings, counts } = cluster;
    this.cluster = cluster;
    this.worlds = worlds;
    this.eventLoop = new DelayLine(clock);
    this.clock = {
      now: () => clock.now(),
      at: (time, callback) => {
        let isCancelled = false;
        const cancel = clock.at(time, () => this.run(() => isCancelled || callback()));
        return () => {
          isCancelled = true;
          cancel();
        };
      },
    };
    this.atlas = new Atlas(worlds, ({ name }) => name);
    const navigatorOf = (terrain) => worlds.find((world) => world.terrain === terrain).navigator;
    this.node = new ClusterNode({
      game: {
        atlas: this.atlas,
        gaits: DEFAULT_GAITS,
        rules: settings.rules,
        tickMs: settings.tickMs,
        poseRefreshMs: settings.poseRefreshMs,
        inlineBudget: INLINE_BUDGET,
        workersFor: (terrain) => ({ search: async (query) => navigatorOf(terrain).route(query) }),
        spawnSpot: ({ world }) => cluster.nextSpot ?? world.spawnSpot(cluster.random),
        onError: (error) => error instanceof InjectedFault || cluster.fail(error),
        onOutcome: () => {},
        onRejected: () => {},
        onHandover: (succeeded) => counts[succeeded ? "handovers" : "takenBack"]++,
      },
      store: new Store(this.database()),
      bus: this.bus(),
      clock: this.clock,
      build: "simulated",
      leaseMs: settings.leaseMs,
      roomIdleMs: settings.roomIdleMs,
      spreadAbove: settings.spreadAbove,
      newId: () => `id-${++counts.lives}`,
      openShell: (tract, createRegion) => this.openShell(tract, createRegion),
      onSetAside: (edit) => cluster.setAside.push(edit),
      onLeaseLost: () => counts.leasesLost++,
    });
    this.game = this.node.game.api;
  }

  get isPaused() {
    return this.cluster.clock.now() < this.pausedUntil;
  }

  get rooms() {
    return [...this.node.host.rooms.values()];
  }

  /** Runs a task as this process would: later if it is paused, and never if it is dead. */
  run(task: () => void) {
    this.eventLoop.push(Math.max(0, this.pausedUntil - this.cluster.clock.now()), () => this.isDead || task());
  }

  pause(ms: number) {
    this.pausedUntil = this.cluster.clock.now() + ms;
  }

  kill() {
    this.isDead = true;
    for (const link of [...this.links]) link.cut();
  }

  async stop() {
    await this.node.stop(5000);
    this.isDead = true;
  }

  private wait(mostMs: number) {
    const { clock, random } = this.cluster;
    return new Promise<void>((resolve) =>
      mostMs === 0 ? this.run(resolve) : clock.at(clock.now() + random() * mostMs, () => this.run(resolve)),
    );
  }

  private database() {
    const { database, faults, random } = this.cluster;
    const query = async (sql, values) => {
      const fate = faults.storeFailure === 0 ? Infinity : random() / faults.storeFailure;
      await this.wait(faults.storeDelayMs);
      const rows = fate < 0.5 ? undefined : await database.query(sql, values);
      await this.wait(faults.storeDelayMs);
      if (fate < 1) throw new InjectedFault("The query failed.");
      return rows;
    };
    return { query };
  }

  private bus() {
    const { subscribers, faults, random, clock } = this.cluster;
    const line = new DelayLine(clock);
    return {
      publish: (channel, message) => {
        if (this.isDead || (faults.busLoss > 0 && random() < faults.busLoss)) return;
        const text = JSON.stringify(message);
        line.push(Math.max(faults.busDelayMs && random() * faults.busDelayMs, Number.MIN_VALUE), () => {
          for (const subscriber of [...subscribers]) if (subscriber.channel === channel) subscriber.receive(text);
        });
      },
      subscribe: async (channel, receive) => {
        const subscriber = { channel, receive: (text) => this.run(() => receive(JSON.parse(text))) };
        subscribers.add(subscriber);
        return () => subscribers.delete(subscriber);
      },
    };
  }

  private async openShell(tract, createRegion) {
    const { seats, settings, faults, counts, clock } = this.cluster;
    if (faults.roomStartMs > 0)
      await new Promise((resolve) => this.clock.at(clock.now() + faults.roomStartMs, resolve));
    counts.roomsStarted.push(tract.key);
    const links = new Set();
    let isOpen = true;
    const admit = (admission, link) => {
      if (!isOpen) return link.cut();
      const session = region.join(admission, link.peer);
      link.sendState(encoder.encodeAll());
      for (const list of [links, this.links]) list.add(link);
      return {
        receive: (type, message) => region.receive(session, type, MESSAGE_SHAPES[type].parse(message)),
        closed: (onPurpose) => {
          for (const list of [links, this.links]) list.delete(link);
          region.leave(session, onPurpose);
        },
      };
    };
    const region = createRegion({
      reserveSeat: async (admission) => {
        const sessionId = `seat-${++counts.seats}`;
        seats.set(sessionId, { process: this, admit: (link) => admit(admission, link) });
        return { name: "region", roomId: tract.key, processId: "", sessionId };
      },
      sendPatch: () => {
        if (!encoder.hasChanges) return;
        const patch = encoder.encode();
        for (const link of links) link.sendState(patch);
        encoder.discardChanges();
      },
      close: async (code) => {
        isOpen = false;
        for (const link of links) link.peer.close(code);
      },
    });
    const encoder = new Encoder(region.state);
    const tick = () => {
      if (!isOpen) return;
      this.clock.at(clock.now() + settings.tickMs, tick);
      region.tick();
    };
    this.clock.at(clock.now() + settings.tickMs, tick);
    return region;
  }
}
