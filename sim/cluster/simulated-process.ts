import { World } from "../../src/maps/world.ts";
import { DEFAULT_GAITS } from "../../src/movement/gait.ts";
import { Atlas } from "../../src/rooms/atlas.ts";
import { ClusterNode } from "../../src/rooms/cluster-node.ts";
import type { GameApi } from "../../src/rooms/game/definition.ts";
import type { Region } from "../../src/rooms/region.ts";
import type { Shell } from "../../src/rooms/room-context.ts";
import { Store } from "../../src/storage/store.ts";
import type { Cluster } from "./cluster.ts";
import { Machine } from "./machine.ts";
import { busOf, databaseOf, workersOf } from "./services.ts";
import type { SimulatedLink } from "./simulated-link.ts";
import { SimulatedShell } from "./simulated-shell.ts";

const STOP_MS = 5000;

/** Another process's copy of a map, as authored. */
export const copyOf = ({ name, terrain, places, portals, objects, spawn }: World): World =>
  new World({ name, blueprint: terrain.blueprint, places: [...places.values()], portals, objects, spawn });

/** A server process without sockets: the real cluster node, on a machine that can be paused and killed. */
export class SimulatedProcess {
  readonly node: ClusterNode;
  readonly atlas: Atlas;
  readonly worlds: World[];
  readonly game: GameApi;
  readonly clock: Machine;
  readonly links = new Set<SimulatedLink>();
  isStopping = false;
  private readonly cluster: Cluster;

  constructor(cluster: Cluster, worlds: World[]) {
    const { settings, counts } = cluster;
    const { rules, tickMs, poseRefreshMs, inlineBudget, leaseMs, roomIdleMs, spreadAbove, clockSkewMs } = settings;
    const clock = new Machine(cluster.clock, { offsetMs: cluster.upTo(2 * clockSkewMs) - clockSkewMs });
    this.cluster = cluster;
    this.worlds = worlds;
    this.clock = clock;
    this.atlas = new Atlas(worlds, ({ name }) => name);
    this.node = new ClusterNode({
      game: {
        atlas: this.atlas,
        gaits: DEFAULT_GAITS,
        rules,
        tickMs,
        poseRefreshMs,
        inlineBudget,
        workersFor: (terrain) =>
          workersOf(cluster, clock, worlds.filter((world) => world.terrain === terrain)[0].navigator),
        spawnSpot: ({ world }) => cluster.nextSpot ?? world.spawnSpot(cluster.random),
        onError: cluster.fail,
        onOutcome: () => {},
        onRejected: () => {},
        onHandover: (succeeded) => counts[succeeded ? "handovers" : "takenBack"]++,
      },
      store: new Store(databaseOf(cluster, clock)),
      bus: busOf(cluster, clock),
      clock,
      build: "simulated",
      leaseMs,
      roomIdleMs,
      spreadAbove,
      newId: () => `id-${++counts.lives}`,
      openShell: (_tract, createRegion) => this.openShell(createRegion),
      onSetAside: (edit) => cluster.setAside.push(edit),
      onLeaseLost: () => counts.leasesLost++,
    });
    this.game = this.node.game.api;
  }

  get isDead(): boolean {
    return this.clock.isOff;
  }

  get isPaused(): boolean {
    return this.clock.isPaused;
  }

  /** Whether it has the right to act for its rooms and characters. */
  get isActing(): boolean {
    return !this.isDead && this.node.host.membership.isHeld;
  }

  get rooms(): Region[] {
    return [...this.node.host.rooms.values()];
  }

  run(task: () => unknown): void {
    this.clock.run(task);
  }

  pause(ms: number): void {
    this.clock.pause(ms);
  }

  kill(): void {
    this.clock.isOff = true;
    for (const link of [...this.links]) link.cut();
  }

  async stop(): Promise<void> {
    this.isStopping = true;
    await this.node.stop(STOP_MS);
    this.clock.isOff = true;
  }

  private async openShell(createRegion: (shell: Shell) => Region): Promise<Region> {
    const { cluster } = this;
    if (cluster.faults.roomStartMs > 0) await this.clock.after(cluster.faults.roomStartMs);
    const { region } = new SimulatedShell(cluster, this, createRegion);
    cluster.counts.roomsStarted.push(region.tract.key);
    cluster.emit("roomOpened", region, this);
    return region;
  }
}
