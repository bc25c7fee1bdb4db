import { FULL_HEALTH, type Posture } from "../../movement/character.ts";
import { type Gait, gaitOf } from "../../movement/gait.ts";
import { type Plan, type Pose, poseAt, segmentIndexAt, stanceAt } from "../../movement/plan.ts";
import { planSince, planUntil, splice } from "../../movement/plan-edits.ts";
import type { Approval, Identity } from "../../protocol/messages.ts";
import { decodePlan } from "../../protocol/plan-codec.ts";
import { distance } from "../../world/geometry.ts";
import type { Position } from "../../world/surface.ts";
import { type Action, actionAt, type Character } from "./character.ts";
import type { Stage } from "./other-character.ts";
import { type Input, Prediction } from "./prediction.ts";
import { Track } from "./track.ts";

const KEPT_PAST_MS = 200;
/** Stands in until the first plan, which comes before anyone can look. */
const NOWHERE: Plan = { start: { time: 0, x: 0, z: 0, surface: 0, floor: 0, heading: 0, speed: 0 }, segments: [] };

/** The player's own character: drawn from the server's answers, and ahead of them if `predicts` is on. */
export class OwnCharacter implements Character {
  readonly id: string;
  readonly name: string;
  health = FULL_HEALTH;
  /** Metres between the predicted and the approved position when the last answer came, before any blending. */
  correctionM = 0;
  private readonly stage: Stage;
  private readonly prediction: Prediction;
  private readonly track: Track;
  private approval: Approval | undefined;
  private approved = NOWHERE;
  private isPredicting: boolean;
  private lastAction = { name: "", time: 0 };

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
    return actionAt(this.lastAction.name, this.stage.clock.now() - this.lastAction.time);
  }

  /** An action is shown from the moment it is asked for. */
  beginAction(name: string): void {
    if (!this.action() && this.posture !== "dead") this.lastAction = { name, time: this.stage.clock.now() };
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
    const plan = predicts ? this.prediction.expected(this.approved, gait) : this.prediction.certain(this.approved);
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
