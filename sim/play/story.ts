import { createHash } from "node:crypto";
import type { Simulation } from "../cluster/simulation.ts";

/** All that happens in a run, line by line. Two runs with the same digest told the same story. */
export class Story {
  /** How often each kind of thing has happened. */
  readonly tally: Record<string, number> = {};
  private readonly sim: Simulation;
  private readonly print: ((line: string) => void) | undefined;
  private readonly startedAt: number;
  private readonly hash = createHash("sha256");

  constructor(sim: Simulation, print?: (line: string) => void) {
    this.sim = sim;
    this.print = print;
    this.startedAt = sim.clock.now();
    sim.on("roomOpened", ({ tract, roster, area }, process) => {
      const room = `${tract.key} in process ${sim.processes.indexOf(process)}`;
      this.tell(room, "opens");
      roster.on("arrived", ({ id, epoch }, isNew) => this.tell(id, isNew ? "loaded" : "entered", `${room}, ${epoch}`));
      roster.on("left", ({ id }) => this.tell(id, "let go", room));
      area.movers.on("ended", ({ id, plan }, request, { outcome, reason = "" }) =>
        this.tell(id, outcome, `${reason} #${request} from ${plan.start.x},${plan.start.z} on ${plan.start.surface}`),
      );
    });
  }

  /** Seconds since the run began. */
  get time(): string {
    return ((this.sim.clock.now() - this.startedAt) / 1000).toFixed(3);
  }

  get digest(): string {
    return this.hash.copy().digest("hex").slice(0, 16);
  }

  tell(who: string, what: string, detail = ""): void {
    const line = `${this.time} ${who}: ${what} ${detail}`;
    this.tally[what] = (this.tally[what] ?? 0) + 1;
    this.hash.update(line);
    this.print?.(line);
  }
}
