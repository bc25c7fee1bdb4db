import type { Posture } from "../../movement/character.ts";
import { type Gaits, gaitOf } from "../../movement/gait.ts";
import type { Plan, Pose } from "../../movement/plan.ts";
import type { RoomFile } from "../../protocol/messages.ts";
import { decodePlan } from "../../protocol/plan-codec.ts";
import type { CharacterState } from "../../protocol/state.ts";
import type { ServerClock } from "../server-clock.ts";
import { type Action, actionAt, type Character, SyncedFields } from "./character.ts";
import { type Surroundings, Track } from "./track.ts";

export interface Stage extends Surroundings {
  readonly gaits: Gaits;
  readonly actions: RoomFile["actions"];
  readonly clock: ServerClock;
}

/** Someone else, drawn from the room's state alone. */
export class OtherCharacter implements Character {
  readonly id: string;
  private readonly stage: Stage;
  private readonly track: Track;
  private readonly synced = new SyncedFields();
  private state: CharacterState;
  private plan: Plan;
  private seen: Pick<CharacterState, "epoch" | "time" | "plan" | "jumps">;

  constructor(stage: Stage, id: string, state: CharacterState) {
    this.id = id;
    this.stage = stage;
    this.state = state;
    this.plan = decodePlan(state.plan, state);
    this.seen = { epoch: state.epoch, time: state.time, plan: state.plan, jumps: state.jumps };
    this.track = new Track(stage, this.plan);
    this.synced.update(state.fields);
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

  get isPlayer(): boolean {
    return this.state.isPlayer;
  }

  get fields(): Character["fields"] {
    return this.synced.values;
  }

  pose(): Pose {
    return this.track.pose(this.stage.clock.now());
  }

  action(): Action | undefined {
    return actionAt(this.stage.actions, this.state, this.stage.clock.now());
  }

  /** Near a border several rooms tell of the same character, and one may be behind another. */
  update(state: CharacterState): void {
    const { epoch, time, plan, jumps } = state;
    const { seen } = this;
    if (epoch < seen.epoch || (epoch === seen.epoch && time < seen.time)) return;
    this.state = state;
    this.seen = { epoch, time, plan, jumps };
    this.synced.update(state.fields);
    if (jumps === seen.jumps && time === seen.time && plan === seen.plan) return;
    this.plan = decodePlan(plan, state);
    this.redraw(jumps !== seen.jumps);
  }

  redraw(jumped: boolean): void {
    const gait = gaitOf(this.stage.gaits, { mount: this.mount, speedFactor: 1 });
    if (jumped) this.track.jumpTo(this.plan, gait);
    else this.track.follow(this.plan, gait, this.stage.clock.now());
  }
}
