import { endTimeOf, type Plan, type Pose, poseAt, type Stance, stanceAt } from "../../movement/plan.ts";
import { PlanBuilder } from "../../movement/plan-builder.ts";
import { contactTime, planUntil } from "../../movement/plan-edits.ts";
import { roundPoint } from "../../movement/precision.ts";
import type { Navigator } from "../../navigation/navigator.ts";
import type { Medium } from "../../world/cells.ts";
import { distance } from "../../world/geometry.ts";
import type { Spot } from "../../world/surface.ts";
import type { Terrain } from "../../world/terrain.ts";

/** Late news is caught up with in this time. */
export const BLEND_MS = 200;
/** A character that has not been drawn for this long has no place on screen to keep: it is simply put right. */
const UNSEEN_MS = 180;
/** Plans that agree this closely are the same plan, rounded twice. */
const SAME_M = 0.004;
/** A correction that would have to walk this much further than the crow flies is a jump instead. */
const MAX_DETOUR_M = 3;
const BLEND_SEARCH_BUDGET = 2000;

export interface Surroundings {
  readonly terrain: Terrain;
  readonly navigator: Navigator;
  /** The server's time of the newest edit. Ground covered before it was covered in another world. */
  readonly editedAt: number;
}

/** Draws one character by dead reckoning: where its plan puts it now, with late news blended in. */
export class Track {
  private readonly surroundings: Surroundings;
  /** Cut short where it meets something that is known to be in the way. */
  private plan: Plan;
  /** A short walk from where the character was drawn to where the plan will have it. */
  private catchUp: Plan | undefined;
  private drawnAt = -Infinity;

  constructor(surroundings: Surroundings, plan: Plan) {
    this.surroundings = surroundings;
    this.plan = plan;
  }

  pose(time: number): Pose {
    this.drawnAt = time;
    const { terrain } = this.surroundings;
    const planned = poseAt(terrain, this.plan, time);
    if (!this.catchUp || time >= endTimeOf(this.catchUp)) return planned;
    return { ...poseAt(terrain, this.catchUp, time), heading: planned.heading, speed: planned.speed };
  }

  /** Follows a new plan, or the same one in a changed world, without a jump. */
  follow(next: Plan, medium: Medium, time: number): void {
    const drawn = stanceAt(this.catchUp && time < endTimeOf(this.catchUp) ? this.catchUp : this.plan, time);
    const [earlier, plan] = [this.plan, this.untilContact(next, medium)];
    const agreeAt = (when: number): boolean => distance(stanceAt(earlier, when), stanceAt(plan, when)) < SAME_M;
    this.plan = plan;
    if (time - this.drawnAt > UNSEEN_MS) this.catchUp = undefined;
    else if (!agreeAt(time) || !agreeAt(time + BLEND_MS)) this.catchUp = this.walkToPlan(drawn, medium);
  }

  /** Follows a new plan from its own start, as after a teleport. */
  jumpTo(next: Plan, medium: Medium): void {
    this.plan = this.untilContact(next, medium);
    this.catchUp = undefined;
  }

  private untilContact(plan: Plan, medium: Medium): Plan {
    const { terrain, editedAt } = this.surroundings;
    const contact = contactTime(terrain, medium, plan, editedAt, Infinity);
    return contact === undefined ? plan : planUntil(plan, contact);
  }

  /** A correction is itself a route, so it keeps to walkable ground and changes floor only by the stairs. */
  private walkToPlan(drawn: Stance, medium: Medium): Plan | undefined {
    const { terrain, navigator } = this.surroundings;
    const start = { ...drawn, ...roundPoint(drawn), time: Math.floor(drawn.time) };
    const to: Spot = stanceAt(this.plan, start.time + BLEND_MS);
    const { outcome, points } = navigator.route({ from: start, to, medium: medium.name, budget: BLEND_SEARCH_BUDGET });
    const lengths = points.slice(1).map((point, index) => distance(points[index], point));
    const total = lengths.reduce((sum, length) => sum + length, 0);
    if (outcome !== "arrived" || total > distance(start, to) + MAX_DETOUR_M) return undefined;

    const builder = new PlanBuilder(terrain, { start, segments: [] });
    const steady = { startSpeed: 1, endSpeed: 1, heading: 0 };
    if (total === 0) builder.add({ ...steady, to, surface: to.surface, durationMs: BLEND_MS });
    let covered = 0;
    for (const [index, length] of lengths.entries()) {
      covered += length;
      const durationMs = Math.max(1, start.time + Math.round((BLEND_MS * covered) / total) - builder.end.time);
      if (length > 0) builder.add({ ...steady, to: points[index + 1], surface: points[index + 1].surface, durationMs });
    }
    return builder.build();
  }
}
