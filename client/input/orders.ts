import type { ActionResult, Character, MoveResult, Outcome, Player, Point, SteerInput, Thing } from "footfall/client";
import { isMonster } from "../rules.ts";
import { refusalOf, wordsFor } from "../ui/wording.ts";

/** Just over the attack's cooldown. */
const BLOW_INTERVAL_MS = 550;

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
  fight: { readonly target: Character } | undefined;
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

  /** For a pointer that is held down. It passes over walls and water, so no outcome is worth a word. */
  headFor(point: Point, sprint: boolean): void {
    this.forget();
    void this.me.moveTo(point, { sprint });
  }

  /** A monster is fought until one of the two is down or another order comes. A player gets one blow. */
  async attack(target: Character): Promise<void> {
    if (this.fight?.target === target) return;
    this.forget();
    const fight = { target };
    this.fight = fight;
    while (this.fight === fight && target.posture !== "dead") {
      const { done, reason } = await this.me.act("attack", { target: target.id });
      const isRefused = !done && reason !== "too-soon";
      if (isRefused && this.fight === fight) this.say(refusalOf(reason) ?? "");
      if (isRefused || (done && !isMonster(target))) break;
      await new Promise((resolve) => setTimeout(resolve, BLOW_INTERVAL_MS));
    }
    if (this.fight === fight) this.fight = undefined;
  }

  async heal(): Promise<boolean> {
    return this.wasDone(await this.me.act("heal"));
  }

  async speak(text: string): Promise<boolean> {
    return this.wasDone(await this.me.act("say", { input: text }));
  }

  stop(): void {
    this.forget();
    void this.me.stop();
  }

  /** Drops the marker and the fight, for an order or an event that takes their place. */
  forget(): void {
    this.marker = undefined;
    this.fight = undefined;
  }

  async stand(): Promise<void> {
    const { posture, mount } = this.me.self;
    if (mount || posture === "sitting" || posture === "lying") this.tell(await this.me.stand());
  }

  /** To be called every frame, with nothing while the controls are at rest. */
  steer(steer: SteerInput | undefined): void {
    if (this.me.self.posture === "dead") return;
    if (steer) this.fight = undefined;
    if (steer) void this.me.steer(steer);
    else if (this.isSteering) void this.me.stop();
    this.isSteering = steer !== undefined;
  }

  private async follow(point: Point, request: Promise<MoveResult>): Promise<void> {
    const marker: Marker = { point, state: "walking", sinceMs: performance.now() };
    this.forget();
    this.marker = marker;
    this.say("");
    const result = await request;
    if (this.marker !== marker) return;
    const state = MARKER_STATES[result.outcome];
    this.marker = state && { point, state, sinceMs: performance.now() };
    this.tell(result);
  }

  private wasDone({ done, reason }: ActionResult): boolean {
    if (!done) this.say(refusalOf(reason) ?? "");
    return done;
  }

  private tell(result: Pick<MoveResult, "outcome" | "reason">): void {
    const words = wordsFor(result);
    if (words) this.say(words);
  }
}
