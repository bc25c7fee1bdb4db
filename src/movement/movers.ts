import { EventEmitter } from "eventemitter3";
import { MEDIA } from "../world/cells.ts";
import type { Spot } from "../world/surface.ts";
import type { Terrain } from "../world/terrain.ts";
import type { Thing } from "../world/things.ts";
import type { Activity, Character } from "./character.ts";
import type { Clock } from "./clock.ts";
import { type Gait, type Gaits, gaitOf } from "./gait.ts";
import type { Ending } from "./outcome.ts";
import { endTimeOf, type Plan, type Pose, poseAt, type Stance } from "./plan.ts";
import { contactTime, placedPlan, standingPlan, takeOver } from "./plan-edits.ts";

interface MoverEvents {
  /** The character has a new plan. `requestId` is set when that answers a request. */
  planned: [character: Character, requestId: number | undefined];
  /** Something else that others can see has changed, such as a field or the ground's height. */
  changed: [character: Character];
  /** The character has reached a thing that another area decides about, and has to be in that area to use it. */
  atForeignThing: [character: Character, thing: Thing];
  ended: [character: Character, requestId: number, ending: Ending];
}

/** The characters of an area, and the only code that writes their plans and ends their requests. */
export class Movers extends EventEmitter<MoverEvents> {
  readonly characters = new Map<string, Character>();
  readonly terrain: Terrain;
  readonly gaits: Gaits;
  private readonly clock: Clock;

  constructor(terrain: Terrain, gaits: Gaits, clock: Clock) {
    super();
    this.terrain = terrain;
    this.gaits = gaits;
    this.clock = clock;
  }

  /** Plans start on whole milliseconds. */
  now(): number {
    return Math.floor(this.clock.now());
  }

  at(time: number, callback: () => void): () => void {
    return this.clock.at(time, callback);
  }

  gaitOf(character: Character): Gait {
    return gaitOf(this.gaits, character);
  }

  /** Who, beside this character, is in a chair or bed. */
  sitterOf(seat: string, beside: Character): Character | undefined {
    return this.characters.values().find((other) => other.seat === seat && other !== beside);
  }

  /** Checks the ground covered since the last call against the present world, and ends what is over. */
  advance(character: Character, now: number): void {
    const { plan, planEndsAt, sweptUntil, activity } = character;
    character.sweptUntil = now;
    if (!character.isPlanClear && sweptUntil < planEndsAt) {
      const contact = contactTime(this.terrain, MEDIA[this.gaitOf(character).medium], plan, sweptUntil, now);
      if (contact !== undefined) {
        this.halt(character, contact, { outcome: "blocked" });
        character.sweptUntil = now;
        return;
      }
    }
    // No stretch outlasts its direction, so nothing ends before the plan does.
    if (now < planEndsAt) return;
    if (activity?.kind === "steering" && now >= activity.expiresAt) {
      this.halt(character, now, { outcome: "stopped", reason: "expired" });
    } else if (activity?.kind === "goal" && !endsInUse(activity) && !endsInPortal(activity)) {
      this.finish(character, activity.ending);
    }
  }

  advanceAll(now: number): void {
    for (const character of this.characters.values()) this.advance(character, now);
  }

  /** Where the character really is at this instant. */
  poseOf(character: Character, now: number): Pose {
    this.advance(character, now);
    return poseAt(this.terrain, character.plan, now);
  }

  /** The stance from which the character's next plan starts. */
  stanceOf(character: Character, time: number): Stance {
    return takeOver(this.terrain, MEDIA[this.gaitOf(character).medium], character.plan, time);
  }

  /** Starts serving a request, in place of the one that was being served. The plan must clear the present walls. */
  begin(character: Character, activity: Activity, plan: Plan): void {
    this.finish(character, { outcome: "replaced" });
    character.activity = activity;
    character.isPlanClear = true;
    this.setPlan(character, plan, activity.id);
  }

  setPlan(character: Character, plan: Plan, requestId?: number): void {
    character.plan = plan;
    character.planEndsAt = endTimeOf(plan);
    character.sweptUntil = Math.max(character.sweptUntil, plan.start.time);
    this.emit("planned", character, requestId);
  }

  halt(character: Character, time: number, ending: Ending, requestId?: number): void {
    this.setPlan(character, standingPlan(this.stanceOf(character, time)), requestId);
    this.finish(character, ending);
  }

  /** Moves a character without walking. */
  place(character: Character, spot: Spot, heading: number, now: number): void {
    character.jumps++;
    this.setPlan(character, placedPlan(this.terrain, spot, heading, now));
  }

  /** Ends the request being served, if there is one. */
  finish(character: Character, ending: Ending): void {
    const { activity } = character;
    character.activity = undefined;
    if (activity) this.emit("ended", character, activity.id, ending);
  }
}

/** Such a goal ends when the thing has been used, with how that went. */
export const endsInUse = (activity: Activity): boolean =>
  activity.kind === "goal" && activity.goal.target.kind === "thing" && activity.ending.outcome === "arrived";

/** Such a goal goes on beyond the portal, so the end of its plan is not its end. */
export const endsInPortal = (activity: Activity): boolean =>
  activity.kind === "goal" &&
  activity.goal.target.kind === "place" &&
  activity.goal.target.isOnTheWay === true &&
  activity.ending.outcome === "arrived";
