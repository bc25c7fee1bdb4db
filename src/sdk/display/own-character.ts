import type { Posture } from "../../movement/character.ts";
import { type Gait, gaitOf } from "../../movement/gait.ts";
import { type Plan, type Pose, poseAt, segmentIndexAt, stanceAt } from "../../movement/plan.ts";
import { planSince, planUntil, splice } from "../../movement/plan-edits.ts";
import type { Approval, Identity } from "../../protocol/messages.ts";
import { decodePlan } from "../../protocol/plan-codec.ts";
import type { CharacterState } from "../../protocol/state.ts";
import { distance } from "../../world/geometry.ts";
import type { Position } from "../../world/surface.ts";
import { type Action, type ActionStart, actionAt, type Character, SyncedFields } from "./character.ts";
import type { Stage } from "./other-character.ts";
import { type Input, Prediction } from "./prediction.ts";
import { Track } from "./track.ts";

const KEPT_PAST_MS = 200;
const GUESS_SLACK_MS = 200;
/** Stands in until the first plan, which comes before anyone can look. */
const NOWHERE: Plan = { start: { time: 0, x: 0, z: 0, surface: 0, floor: 0, heading: 0, speed: 0 }, segments: [] };

/** The player's own character: drawn from the server's answers, and ahead of them if `predicts` is on. */
export class OwnCharacter implements Character {
  readonly id: string;
  readonly name: string;
  readonly isPlayer = true;
  /** Metres between the predicted and the approved position when the last answer came, before any blending. */
  correctionM = 0;
  private readonly stage: Stage;
  private readonly prediction: Prediction;
  private readonly track: Track;
  private approval: Approval | undefined;
  private approved = NOWHERE;
  private isPredicting: boolean;
  private readonly synced = new SyncedFields();
  private shownAction: ActionStart = { action: "", actionTime: 0, actionTarget: "" };
  /** Set while the action on show was begun here, and the server's word of it is still to come. */
  private isActionGuessed = false;
  private toldActionTime: number | undefined;

  constructor(stage: Stage, { id, name }: Identity, predicts: boolean) {
    this.id = id;
    this.name = name;
    this.stage = stage;
    this.prediction = new Prediction(stage);
    this.track = new Track(stage, NOWHERE);
    this.isPredicting = predicts;
  }

  get posture(): Posture {
    return this.approval?.posture ?? "standing";
  }

  get mount(): string | undefined {
    return this.approval?.mount;
  }

  get fields(): Character["fields"] {
    return this.synced.values;
  }

  get predicts(): boolean {
    return this.isPredicting;
  }

  set predicts(on: boolean) {
    this.isPredicting = on;
    this.redraw(true);
  }

  pose(): Pose {
    return this.track.pose(this.drawTime());
  }

  /** Where the server has the character at this instant, as far as is known. */
  serverPose(): Pose {
    return poseAt(this.stage.terrain, this.approved, this.stage.clock.now());
  }

  /** The corners of the approved path that are still ahead. */
  path(): Position[] {
    const ahead = this.approved.segments.slice(segmentIndexAt(this.approved, this.drawTime()));
    return ahead.map(({ to, surface, floor }) => ({ ...this.stage.terrain.locate({ ...to, surface }), floor }));
  }

  action(): Action | undefined {
    return actionAt(this.stage.actions, this.shownAction, this.stage.clock.now());
  }

  /** An action that needs no chase is shown from the moment it is asked for. */
  beginAction(action: string, actionTarget: string): void {
    if (this.action() || this.posture === "dead" || !this.stage.actions[action]?.durationMs) return;
    this.shownAction = { action, actionTarget, actionTime: this.stage.clock.now() };
    this.isActionGuessed = true;
  }

  onState({ fields, action, actionTime, actionTarget }: CharacterState): void {
    const { clock } = this.stage;
    const isNew = this.toldActionTime !== undefined && actionTime > this.toldActionTime;
    this.synced.update(fields);
    this.toldActionTime = Math.max(actionTime, this.toldActionTime ?? 0);
    if (!isNew) return;
    const wasGuessed =
      this.isActionGuessed &&
      action === this.shownAction.action &&
      actionTime - this.shownAction.actionTime < clock.roundTripMs + GUESS_SLACK_MS;
    if (!wasGuessed) this.shownAction = { action, actionTarget, actionTime: clock.now() };
    this.isActionGuessed = false;
  }

  onInput(id: number, input: Input): void {
    const { clock } = this.stage;
    this.prediction.add(id, input, clock.arrival(), clock.earliestArrival());
    this.redraw(false);
  }

  onApproval(approval: Approval): void {
    const jumped = approval.jumps !== this.approval?.jumps;
    const plan = decodePlan(approval.plan, approval);
    const guess = this.track.plan;
    if (!this.approval && approval.fields) this.synced.update(approval.fields);
    this.approval = approval;
    // The display may be a little behind the plan's start, and until then the last plan still holds.
    this.approved = jumped ? plan : splice(planSince(this.approved, plan.start.time - KEPT_PAST_MS), plan);
    this.prediction.approved(approval.id, plan);
    this.redraw(jumped);
    if (approval.id !== undefined && !approval.welcome) {
      const time = Math.max(this.drawTime(), plan.start.time);
      this.correctionM =
        this.isPredicting && !jumped ? distance(stanceAt(guess, time), stanceAt(this.track.plan, time)) : 0;
    }
  }

  /** The server halts a character whose link has dropped, so the picture halts too. */
  onInterrupted(): void {
    this.prediction.forget();
    this.approved = planUntil(this.approved, this.drawTime());
    this.redraw(false);
  }

  /** The next plan has nothing to do with the last: it is on another map, or after a gap. */
  startAfresh(): void {
    this.approval = undefined;
  }

  /** A request that is refused takes its prediction with it, at once. */
  onOutcome(id: number, refused: boolean): void {
    const wasUnanswered = this.prediction.ended(id);
    if (wasUnanswered || !refused) this.redraw(wasUnanswered && refused);
  }

  redraw(jump: boolean): void {
    const gait = this.gait();
    // Getting up moves the body to a spot of the server's choosing.
    const predicts = this.isPredicting && this.posture === "standing";
    const time = this.drawTime();
    // A stop halts the picture where it is, a little short, so that the answer can only move it forward.
    if (predicts && !jump && this.prediction.isStopping && this.track.halt(gait, time)) return;
    // Inputs are replayed from where a door that has closed since will have stopped the body.
    const approved = this.track.cutShort(this.approved, gait);
    const plan = predicts ? this.prediction.expected(approved, gait) : this.prediction.certain(approved);
    if (jump) this.track.jumpTo(plan, gait);
    else this.track.follow(plan, gait, time);
  }

  private gait(): Gait {
    return gaitOf(this.stage.gaits, { mount: this.mount, speedFactor: this.approval?.speedFactor ?? 1 });
  }

  private drawTime(): number {
    return this.isPredicting ? this.stage.clock.earliestArrival() : this.stage.clock.now();
  }
}
