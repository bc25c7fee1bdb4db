import {
  ahead,
  type Character,
  distance,
  headingTo,
  type MoveResult,
  type Outcome,
  type Player,
  type Point,
  type SteerInput,
  type Thing,
} from "footfall/client";
import { wordsFor } from "../ui/wording.ts";

/** An attack reaches 2 m. These leave room for a target that moves. */
const STRIKE_FROM_M = 1.8;
const CLOSE_IN_TO_M = 1.2;
const MAX_APPROACHES = 4;

/** Where the player last clicked, and what came of it. */
export interface Marker {
  readonly point: Point;
  readonly state: "walking" | "arrived" | "partial" | "blocked";
  readonly sinceMs: number;
}

const MARKER_STATES: Partial<Record<Outcome, Marker["state"]>> = {
  arrived: "arrived",
  partial: "partial",
  blocked: "blocked",
  rejected: "blocked",
  busy: "blocked",
};

/** Turns what the player asks for into requests, and their outcomes into a marker and plain words. */
export class Orders {
  marker: Marker | undefined;
  private readonly me: Player;
  private readonly say: (words: string) => void;
  private isSteering = false;

  constructor(me: Player, say: (words: string) => void) {
    this.me = me;
    this.say = say;
  }

  async walk(point: Point, sprint: boolean): Promise<void> {
    await this.follow(point, this.me.moveTo(point, { sprint }));
  }

  async use(thing: Thing, sprint: boolean): Promise<void> {
    await this.follow(thing, this.me.interact(thing.id, { sprint }));
  }

  /** Walks into reach first. Any other order ends the chase. */
  async attack(target: Character, sprint: boolean): Promise<void> {
    for (let approaches = 0; approaches < MAX_APPROACHES; approaches++) {
      const [mine, theirs] = [this.me.pose(), target.pose()];
      if (distance(mine, theirs) <= STRIKE_FROM_M) break;
      const spot = ahead(theirs, headingTo(theirs, mine), CLOSE_IN_TO_M);
      const { outcome } = await this.follow(spot, this.me.moveTo(spot, { sprint }));
      if (outcome !== "arrived") return;
    }
    const { reason } = await this.me.act("attack", { target: target.id });
    if (reason === "out-of-reach") this.tell({ outcome: "rejected", reason });
  }

  async stand(): Promise<void> {
    const { posture, mount } = this.me.self;
    if (mount || posture === "sitting" || posture === "lying") this.tell(await this.me.stand());
  }

  /** To be called every frame, with nothing while the controls are at rest. */
  steer(steer: SteerInput | undefined): void {
    if (this.me.self.posture === "dead") return;
    if (steer) void this.me.steer(steer);
    else if (this.isSteering) void this.me.stop();
    this.isSteering = steer !== undefined;
  }

  private async follow(point: Point, request: Promise<MoveResult>): Promise<MoveResult> {
    const marker: Marker = { point, state: "walking", sinceMs: performance.now() };
    this.marker = marker;
    this.say("");
    const result = await request;
    if (this.marker !== marker) return result;
    const state = MARKER_STATES[result.outcome];
    this.marker = state && { point, state, sinceMs: performance.now() };
    this.tell(result);
    return result;
  }

  private tell(result: Pick<MoveResult, "outcome" | "reason">): void {
    const words = wordsFor(result);
    if (words) this.say(words);
  }
}
