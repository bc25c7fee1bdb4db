import { EventEmitter } from "eventemitter3";
import { INLINE_BUDGET } from "../../src/navigation/navigator.ts";
import type { RoomFile } from "../../src/protocol/messages.ts";
import type { GameDefinition } from "../../src/rooms/game/definition.ts";
import type { Region } from "../../src/rooms/region.ts";
import type { SavedEdit } from "../../src/storage/records.ts";
import { Sqlite } from "../../src/storage/sqlite.ts";
import { type Random, seededRandom } from "../../src/world/random.ts";
import type { Spot } from "../../src/world/surface.ts";
import { FakeClock } from "./fake-clock.ts";
import { InjectedFault, noFaults } from "./faults.ts";
import type { Subscriber } from "./services.ts";
import type { Seat } from "./simulated-link.ts";
import type { SimulatedProcess } from "./simulated-process.ts";

const DEFAULTS = {
  seed: 1,
  /** A game, as `defineGame` gives it. */
  rules: {} as GameDefinition,
  tickMs: 200,
  poseRefreshMs: 4000,
  inlineBudget: INLINE_BUDGET,
  processes: 1,
  /** Neighbouring rooms go to different processes whenever there are several. */
  spreadAbove: 0,
  leaseMs: 5000,
  roomIdleMs: 30_000,
  /** The most by which a process's idea of the world's time is wrong, either way. */
  clockSkewMs: 0,
  /** Whether clients note every message. */
  keepsLogs: true,
};

export type Settings = typeof DEFAULTS;

interface ClusterEvents {
  processStarted: [process: SimulatedProcess];
  roomOpened: [room: Region, process: SimulatedProcess];
  ticked: [room: Region];
}

/** What the simulated machines share: true time, the one source of chance, the database and the bus. */
export class Cluster extends EventEmitter<ClusterEvents> {
  readonly settings: Settings;
  readonly random: Random;
  readonly clock = new FakeClock();
  readonly database = new Sqlite(":memory:");
  readonly faults = noFaults();
  /** The dead ones too. */
  readonly processes: SimulatedProcess[] = [];
  readonly subscribers = new Set<Subscriber>();
  readonly seats = new Map<string, Seat>();
  readonly roomFiles = new Map<string, RoomFile>();
  readonly setAside: SavedEdit[] = [];
  readonly counts = { handovers: 0, takenBack: 0, leasesLost: 0, lives: 0, seats: 0, roomsStarted: [] as string[] };
  /** Where the next new character starts, if not at the spawn. */
  nextSpot: Spot | undefined;

  constructor(settings: Partial<Settings>) {
    super();
    this.settings = { ...DEFAULTS, ...settings };
    this.random = seededRandom(this.settings.seed);
  }

  get living(): SimulatedProcess[] {
    return this.processes.filter(({ isDead }) => !isDead);
  }

  /** Every room that may act for its characters now. */
  get actingRooms(): Region[] {
    return this.processes.flatMap((process) => (process.isActing ? process.rooms : []));
  }

  /** A random share of an amount. None of nothing uses up no chance, so a fault that is off changes no other. */
  upTo(most: number): number {
    return most === 0 ? 0 : this.random() * most;
  }

  happens(chance: number): boolean {
    return chance > 0 && this.random() < chance;
  }

  /** Throws from the clock, where no server code can catch it. */
  readonly fail = (error: unknown): void => {
    if (error instanceof InjectedFault) return;
    this.clock.at(this.clock.now(), () => {
      throw error;
    });
  };
}
