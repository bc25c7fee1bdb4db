import type { Player } from "../../src/sdk/player.ts";
import type { Simulation } from "../cluster/simulation.ts";
import { Bodies } from "./bodies.ts";
import { assertConverged, type Participant } from "./convergence.ts";
import { Outcomes } from "./outcomes.ts";
import { Owners } from "./owners.ts";
import { assertNoQueueOver } from "./queues.ts";
import { watchScreen } from "./screen.ts";
import { Violation } from "./violation.ts";

const LOOK_AGAIN_MS = 2000;
/** Beside one entry for each character. The longest that is meant to fill is a connection's inbox, of 256. */
const MOST_QUEUED = 256;
/** Once everyone has left, what remains is the maps: their things, places and edits. */
const MOST_LEFT_OVER = 24;
/** A process at rest waits to renew its lease and to gossip, and for nothing else. */
const TIMERS_AT_REST = 2;

/** Judges a simulation from outside. It only reads, so a run goes the same with it as without. Make it before any room opens. */
export class Checker {
  readonly outcomes: Outcomes;
  private readonly sim: Simulation;
  private readonly players = new Set<Player>();
  /** One player at a time has a screen, since frames cost more than all else that a client does. */
  private onScreen: Player | undefined;

  constructor(sim: Simulation) {
    const owners = new Owners(sim);
    const bodies = new Bodies(sim, owners);
    this.sim = sim;
    this.outcomes = new Outcomes(sim, owners);
    sim.on("roomOpened", (room, process) => {
      for (const watcher of [bodies, owners, this.outcomes]) watcher.watch(room, process);
    });
    sim.on("ticked", (room) => {
      bodies.afterTick(room);
      owners.look(room);
    });
  }

  /** Call when a new client is in the game, before it makes a request. */
  welcome(player: Player): void {
    this.outcomes.welcome(player);
    this.players.add(player);
    if (!this.onScreen?.isInGame) {
      this.onScreen = player;
      watchScreen(this.sim, player);
    }
    player.on("disconnect", () => this.players.delete(player));
  }

  assertBounded(): void {
    for (const player of this.players) assertNoQueueOver(MOST_QUEUED + this.players.size, player.id, player);
    for (const { node } of this.sim.living) assertNoQueueOver(MOST_QUEUED + this.players.size, "node", node);
  }

  /** Call once the faults are over and nobody makes requests. Runs the clock until all agree. */
  async assertSettles(withinMs: number, participants: readonly Participant[]): Promise<void> {
    const { clock } = this.sim;
    const deadline = clock.now() + withinMs;
    for (;;) {
      await clock.run(LOOK_AGAIN_MS);
      const complaint = this.outcomes.complaint() ?? this.disagreement(participants);
      if (!complaint) return;
      if (clock.now() >= deadline) throw complaint;
    }
  }

  /** Call once everyone has left and the rooms have had time to end. A slow leak shows here, long before any bound. */
  assertDrained(): void {
    const { living, actingRooms, clock } = this.sim;
    const rooms = actingRooms.map(({ tract }) => tract.key);
    if (rooms.length > 0) throw new Violation("queues", "rooms run on with nobody in the game", rooms);
    if (clock.pending > TIMERS_AT_REST * living.length)
      throw new Violation("queues", `${living.length} idle processes have ${clock.pending} timers`);
    for (const { node } of living) assertNoQueueOver(MOST_LEFT_OVER, "idle node", node);
  }

  private disagreement(participants: readonly Participant[]): Violation | undefined {
    const stray = this.players.values().find((player) => !participants.some((one) => one.player === player));
    if (stray) return new Violation("owners", `a login of ${stray.id} that was replaced is still in the game`);
    try {
      assertConverged(this.sim, participants);
      return undefined;
    } catch (error) {
      if (error instanceof Violation) return error;
      throw error;
    }
  }
}
