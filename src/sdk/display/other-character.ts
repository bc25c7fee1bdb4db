import type { Posture } from "../../movement/character.ts";
import { type Gaits, gaitOf } from "../../movement/gait.ts";
import type { Plan, Pose } from "../../movement/plan.ts";
import { decodePlan } from "../../protocol/plan-codec.ts";
import type { CharacterState } from "../../protocol/state.ts";
import type { ServerClock } from "../server-clock.ts";
import { type Action, actionAt, type Character } from "./character.ts";
import { type Surroundings, Track } from "./track.ts";

export interface Stage extends Surroundings {
  readonly gaits: Gaits;
  readonly clock: ServerClock;
}

/** Someone else, drawn from the room's state alone. */
export class OtherCharacter implements Character {
  readonly id: string;
  private readonly stage: Stage;
  private readonly track: Track;
  private state: CharacterState;
  private plan: Plan;
  private seen: Pick<CharacterState, "time" | "plan" | "jumps">;

  constructor(stage: Stage, id: string, state: CharacterState) {
    this.id = id;
    this.stage = stage;
    this.state = state;
    this.plan = decodePlan(state.plan, state);
    this.seen = { time: state.time, plan: state.plan, jumps: state.jumps };
    this.track = new Track(stage, this.plan);
    this.redraw(true);
  }

  get name(): string {
    return this.state.name;
  }

  get posture(): Posture {
    return this.state.posture as Posture;
  }

  get mount(): string | undefined {
    return this.state.mount || undefined;
  }

  get health(): number {
    return this.state.health;
  }

  pose(): Pose {
    return this.track.pose(this.stage.clock.now());
  }

  action(): Action | undefined {
    return actionAt(this.state.action, this.stage.clock.now() - this.state.actionTime);
  }

  update(state: CharacterState, worldChanged: boolean): void {
    const { time, plan, jumps } = state;
    const jumped = jumps !== this.seen.jumps || state !== this.state;
    this.state = state;
    if (jumped || time !== this.seen.time || plan !== this.seen.plan) {
      this.plan = decodePlan(plan, state);
      this.seen = { time, plan, jumps };
    } else if (!worldChanged) {
      return;
    }
    this.redraw(jumped);
  }

  private redraw(jumped: boolean): void {
    const gait = gaitOf(this.stage.gaits, { mount: this.mount, speedFactor: 1 });
    if (jumped) this.track.jumpTo(this.plan, gait);
    else this.track.follow(this.plan, gait, this.stage.clock.now());
  }
}
