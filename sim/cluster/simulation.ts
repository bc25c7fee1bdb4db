import type { World } from "../../src/maps/world.ts";
import { poseAt } from "../../src/movement/plan.ts";
import { Player } from "../../src/sdk/player.ts";
import type { LinkConditions } from "../../src/server/link-simulator.ts";
import { migrate } from "../../src/storage/migrations.ts";
import { Sqlite } from "../../src/storage/sqlite.ts";
import { seededRandom } from "../../src/world/random.ts";
import type { Spot } from "../../src/world/surface.ts";
import { FakeClock } from "./fake-clock.ts";
import { SimulatedClient } from "./simulated-client.ts";
import { copyOf, InjectedFault, noFaults, SimulatedProcess } from "./simulated-process.ts";

interface JoinOptions {
  readonly at?: Spot;
  readonly prediction?: boolean;
  readonly progress?: boolean;
  /** No delay by default. */
  readonly link?: LinkConditions;
  /** How far the client's clock is ahead of the server's. */
  readonly clockOffsetMs?: number;
  readonly rejoinMs?: number;
}

const DEFAULTS = {
  seed: 1,
  /** A game, as `defineGame` gives it. */
  rules: {},
  tickMs: 200,
  poseRefreshMs: 4000,
  processes: 1,
  /** Neighbouring rooms go to different processes whenever there are several. */
  spreadAbove: 0,
  leaseMs: 5000,
  roomIdleMs: 30_000,
  /** Whether clients note every message. */
  keepsLogs: true,
};

/** The real servers, store and players, on a fake clock and a network in memory. The first process has the given maps. */
export async function simulate(given: World | World[], options = {}) {
  const settings = { ...DEFAULTS, ...options };
  const worlds = [given].flat();
  const clock = new FakeClock();
  const database = new Sqlite(":memory:");
  await migrate(database);
  const cluster = {
    clock,
    database,
    settings,
    random: seededRandom(settings.seed),
    faults: noFaults(),
    processes: [] as SimulatedProcess[],
    subscribers: new Set(),
    seats: new Map(),
    roomFiles: new Map(),
    setAside: [],
    counts: { handovers: 0, takenBack: 0, leasesLost: 0, lives: 0, seats: 0, roomsStarted: [] },
    nextSpot: undefined,
    fail: (error) =>
      clock.at(clock.now(), () => {
        throw error;
      }),
  };
  const clients = new Map<Player, SimulatedClient>();

  /** Runs the clock until the promise settles, and no further. */
  async function until<Value>(promise: Promise<Value>, limitMs = 300_000) {
    let isSettled = false;
    const settle = () => (isSettled = true);
    promise.then(settle, settle);
    await clock.run(limitMs, () => isSettled);
    if (!isSettled) throw new Error(`Still waiting after ${limitMs} ms of simulated time.`);
    return promise;
  }

  /** Starts one more process, by default on the maps as authored. */
  async function startProcess(maps = worlds.map(copyOf)) {
    const process = new SimulatedProcess(cluster, maps);
    cluster.roomFiles.clear();
    await process.node.start().catch((error) => {
      process.kill();
      throw error;
    });
    cluster.processes.push(process);
    return process;
  }

  /** As a supervisor would: again and again, for as long as a failing store spoils the start. */
  const replaceProcess = () =>
    startProcess().catch((error) => (error instanceof InjectedFault ? replaceProcess() : Promise.reject(error)));

  /** Starts joining, without running the clock. The character's id is its name, so the same name is a second login. */
  function connect(name: string, options: JoinOptions = {}) {
    const { prediction = false, progress = false, clockOffsetMs = 0, rejoinMs = 30_000 } = options;
    const identity = { id: name, name, issuedAt: clock.now() };
    const network = new SimulatedClient(
      cluster,
      { identity, progress },
      options.link ?? { roundTripMs: 0 },
      clockOffsetMs,
    );
    const player = new Player({ network, clock: network.clientClock, identity, token: name, prediction, rejoinMs });
    clients.set(player, network);
    return player;
  }

  async function join(name: string, options: JoinOptions = {}) {
    cluster.nextSpot = options.at;
    const player = connect(name, options);
    await until(player.ready);
    cluster.nextSpot = undefined;
    return player;
  }

  /** Every room that may act for the character now, with its record there. */
  const ownersOf = (id: string) =>
    cluster.processes
      .filter(({ isDead, node }) => !isDead && node.host.membership.isHeld)
      .flatMap(({ rooms }) => rooms)
      .flatMap((room) => (room.roster.residents.has(id) ? [{ room, resident: room.roster.residents.get(id) }] : []));

  await until(startProcess(worlds));
  for (let count = 1; count < settings.processes; count++) await until(startProcess());
  // Until their next renewal, the first processes do not know of the last.
  if (settings.processes > 1) await clock.run(1100);

  return {
    clock,
    database,
    faults: cluster.faults,
    counts: cluster.counts,
    setAside: cluster.setAside,
    processes: cluster.processes,
    get game() {
      return cluster.processes.find(({ isDead }) => !isDead).game;
    },
    /** An error that the servers may meet without failing the test. */
    fault: () => new InjectedFault("The test made this fail."),
    startProcess,
    replaceProcess,
    connect,
    join,
    until,
    ownersOf,
    run: (ms: number) => clock.run(ms),
    linkOf: (player: Player) => clients.get(player),
    /** Where the server has the character at this instant; undefined while it is between two rooms. */
    truePose(id: string) {
      const [owner] = ownersOf(id);
      if (!owner) return undefined;
      const { movers } = owner.room.area;
      movers.advance(owner.resident, movers.now());
      return poseAt(movers.terrain, owner.resident.plan, movers.now());
    },
  };
}
