import { ORDER_ID } from "../../src/movement/request-id.ts";
import type { Region } from "../../src/rooms/region.ts";
import type { Player } from "../../src/sdk/player.ts";
import type { Simulation } from "../cluster/simulation.ts";
import type { Owners } from "./owners.ts";
import { Violation } from "./violation.ts";

/** Every request ends: no more than once in all the rooms together, and at least once for the player who made it. */
export class Outcomes {
  private readonly sim: Simulation;
  private readonly owners: Owners;
  private readonly open = new Set<{ readonly who: string; readonly what: string; readonly time: number }>();
  /** By character, the requests of its latest client that a room has ended. */
  private readonly ended = new Map<string, Set<number>>();

  constructor(sim: Simulation, owners: Owners) {
    this.sim = sim;
    this.owners = owners;
  }

  watch({ area, roster }: Region): void {
    area.movers.on("ended", ({ id }, request, ending) => {
      const ended = this.ended.get(id);
      const resident = roster.residents.get(id);
      if (request === ORDER_ID || !ended || !resident || !this.owners.isCurrent(resident)) return;
      if (ended.has(request)) this.sim.fail(new Violation("outcomes", `${id}'s #${request} ends twice`, ending));
      ended.add(request);
    });
  }

  /** A new client numbers its requests afresh. */
  welcome({ id }: Player): void {
    this.ended.set(id, new Set());
  }

  expect({ id }: Player, what: string, outcome: Promise<unknown>): void {
    const request = { who: id, what, time: this.sim.clock.now() };
    this.open.add(request);
    outcome.then(() => this.open.delete(request), this.sim.fail);
  }

  /** Of the oldest request that has not ended, if there is one. */
  complaint(): Violation | undefined {
    const [request] = this.open;
    if (!request) return undefined;
    const seconds = (this.sim.clock.now() - request.time) / 1000;
    return new Violation(
      "outcomes",
      `${request.who} ${request.what}, and has no outcome ${seconds.toFixed(3)} s later`,
    );
  }
}
