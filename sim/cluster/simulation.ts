import type { World } from "../../src/maps/world.ts";
import { type Pose, poseAt } from "../../src/movement/plan.ts";
import type { GameApi } from "../../src/rooms/game/definition.ts";
import { sleep } from "../../src/rooms/membership.ts";
import type { Region } from "../../src/rooms/region.ts";
import type { Resident } from "../../src/rooms/resident.ts";
import { Player } from "../../src/sdk/player.ts";
import type { LinkConditions } from "../../src/server/link-simulator.ts";
import { migrate } from "../../src/storage/migrations.ts";
import type { Spot } from "../../src/world/surface.ts";
import { Cluster, type Settings } from "./cluster.ts";
import { InjectedFault } from "./faults.ts";
import { SimulatedClient } from "./simulated-client.ts";
import { copyOf, SimulatedProcess } from "./simulated-process.ts";

/** Until their next renewal, the first processes do not know of the last. */
const INTRODUCTIONS_MS = 1100;
const RESTART_MS = 200;

export interface JoinOptions {
  readonly at?: Spot;
  readonly prediction?: boolean;
  readonly progress?: boolean;
  /** No delay by default. */
  readonly link?: LinkConditions;
  /** How far the client's clock is ahead of the server's, and the share by which it runs fast. */
  readonly clockOffsetMs?: number;
  readonly clockDrift?: number;
  readonly rejoinMs?: number;
}

export interface Ownership {
  readonly room: Region;
  readonly resident: Resident;
}

/** The real servers, store and players, on a fake clock and a network in memory. */
export class Simulation extends Cluster {
  private readonly worlds: World[];
  private readonly clients = new WeakMap<Player, SimulatedClient>();

  constructor(worlds: World[], settings: Partial<Settings>) {
    super(settings);
    this.worlds = worlds;
  }

  get game(): GameApi {
    return this.living[0].game;
  }

  /** The first process has the given maps, and the others have copies. */
  async start(): Promise<this> {
    await migrate(this.database);
    await this.until(this.startProcess(this.worlds));
    for (let count = 1; count < this.settings.processes; count++) await this.until(this.startProcess());
    if (this.settings.processes > 1) await this.run(INTRODUCTIONS_MS);
    return this;
  }

  run(ms: number): Promise<void> {
    return this.clock.run(ms);
  }

  /** Runs the clock until the promise settles, and no further. */
  async until<Value>(promise: Promise<Value>, limitMs = 300_000): Promise<Value> {
    let isSettled = false;
    const settle = (): boolean => (isSettled = true);
    promise.then(settle, settle);
    await this.clock.run(limitMs, () => isSettled);
    if (!isSettled) throw new Error(`Still waiting after ${limitMs} ms of simulated time.`);
    return promise;
  }

  /** An error that the servers may meet without failing the test. */
  fault(): InjectedFault {
    return new InjectedFault("The test made this fail.");
  }

  /** Starts one more process, by default on the maps as authored. */
  async startProcess(maps = this.worlds.map(copyOf)): Promise<SimulatedProcess> {
    const process = new SimulatedProcess(this, maps);
    this.roomFiles.clear();
    await process.node.start().catch((error) => {
      process.kill();
      throw error;
    });
    this.processes.push(process);
    this.emit("processStarted", process);
    return process;
  }

  /** As a supervisor would: again and again, for as long as a failing store spoils the start. */
  async replaceProcess(): Promise<SimulatedProcess> {
    for (;;) {
      try {
        return await this.startProcess();
      } catch (error) {
        if (!(error instanceof InjectedFault)) throw error;
        await sleep(this.clock, RESTART_MS);
      }
    }
  }

  /** Starts joining, without running the clock. The character's id is its name, so the same name is a second login. */
  connect(name: string, options: JoinOptions = {}): Player {
    const { prediction = false, progress = false, link = { roundTripMs: 0 }, rejoinMs = 30_000 } = options;
    const identity = { id: name, name, issuedAt: this.clock.now() };
    const clockError = { offsetMs: options.clockOffsetMs, drift: options.clockDrift };
    const network = new SimulatedClient(this, { identity, progress }, link, clockError);
    const player = new Player({ network, clock: network.machine, identity, token: name, prediction, rejoinMs });
    this.clients.set(player, network);
    return player;
  }

  async join(name: string, options: JoinOptions = {}): Promise<Player> {
    this.nextSpot = options.at;
    const player = this.connect(name, options);
    await this.until(player.ready);
    this.nextSpot = undefined;
    return player;
  }

  readonly linkOf = (player: Player): SimulatedClient => {
    const client = this.clients.get(player);
    if (!client) throw new RangeError(`${player.id} is not a player of this simulation.`);
    return client;
  };

  /** Every room that may act for the character now, with its record there. */
  ownersOf(id: string): Ownership[] {
    return this.actingRooms.flatMap((room) => {
      const resident = room.roster.residents.get(id);
      return resident ? [{ room, resident }] : [];
    });
  }

  /** Where the server has the character at this instant; undefined while it is between two rooms. */
  truePose(id: string): Pose | undefined {
    const [owner] = this.ownersOf(id);
    if (!owner) return undefined;
    const { movers } = owner.room.area;
    movers.advance(owner.resident, movers.now());
    return poseAt(movers.terrain, owner.resident.plan, movers.now());
  }
}

export const simulate = (worlds: World | World[], settings: Partial<Settings> = {}): Promise<Simulation> =>
  new Simulation([worlds].flat(), settings).start();
