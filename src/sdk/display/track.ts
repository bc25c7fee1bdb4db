import { type Gait, turnsAtOnce } from "../../movement/gait.ts";
import { endTimeOf, type Plan, type Pose, poseAt, type Stance, segmentIndexAt, stanceAt } from "../../movement/plan.ts";
import { PlanBuilder } from "../../movement/plan-builder.ts";
import { agree, contactTime, planUntil, SWEEP_RADIUS, standingPlan } from "../../movement/plan-edits.ts";
import { roundPoint } from "../../movement/precision.ts";
import type { Navigator } from "../../navigation/navigator.ts";
import { MEDIA } from "../../world/cells.ts";
import { fits } from "../../world/collision.ts";
import { distance, wrapAngle } from "../../world/geometry.ts";
import type { Spot } from "../../world/surface.ts";
import type { Terrain } from "../../world/terrain.ts";

/** Late news is caught up with in this time. */
const BLEND_MS = 200;
/** A character that has not been drawn for this long has no place on screen to keep: it is simply put right. */
const UNSEEN_MS = 180;
/** Nor has it just after such a gap, since the first frame may come before the news that waited with it. */
const RESUMING_MS = 30;
/** A correction that would have to walk this much further than the crow flies is a jump instead. */
const MAX_DETOUR_M = 3;
const BLEND_SEARCH_BUDGET = 2000;

export interface Surroundings {
  readonly terrain: Terrain;
  readonly navigator: Navigator;
  /** The server's time of the newest edit. Ground covered before it was covered in another world. */
  readonly editedAt: number;
}

/** A short walk from where a character was drawn to where its plan will have it. */
interface CatchUp {
  readonly walk: Plan;
  /** Where the body faces at the start, and the radians by which that changes. */
  readonly heading: number;
  readonly turn: number;
}

/** Draws one character by dead reckoning: where its plan puts it now, with late news blended in. */
export class Track {
  /** Cut short where it meets something that is known to be in the way. */
  plan: Plan;
  private readonly surroundings: Surroundings;
  private catchUp: CatchUp | undefined;
  private drawnAt = -Infinity;
  /** When the present run of frames began. */
  private drawnSince = -Infinity;

  constructor(surroundings: Surroundings, plan: Plan) {
    this.surroundings = surroundings;
    this.plan = plan;
  }

  pose(time: number): Pose {
    if (time - this.drawnAt > UNSEEN_MS) this.drawnSince = time;
    this.drawnAt = time;
    return this.poseAt(time);
  }

  /** Follows a new plan, or the same one in a changed world, without a jump. */
  follow(next: Plan, gait: Gait, time: number): void {
    const drawn = { ...this.poseAt(time), time };
    const { plan: earlier, catchUp } = this;
    this.jumpTo(next, gait);
    if (time - this.drawnAt > UNSEEN_MS || time - this.drawnSince < RESUMING_MS || !this.fits(drawn, gait)) return;
    const agreeAt = (when: number): boolean => agree(stanceAt(earlier, when), stanceAt(this.plan, when));
    const isOpen = !catchUp || this.contactTime(catchUp.walk, gait, time) === undefined;
    this.catchUp = isOpen && agreeAt(time) && agreeAt(time + BLEND_MS) ? catchUp : this.catchUpFrom(drawn, gait);
  }

  /** Follows a new plan from its own start, as after a teleport. */
  jumpTo(next: Plan, gait: Gait): void {
    this.plan = this.cutShort(next, gait);
    this.catchUp = undefined;
  }

  /** The plan until it meets something that is known to be in the way. */
  cutShort(plan: Plan, gait: Gait): Plan {
    const contact = this.contactTime(plan, gait, this.surroundings.editedAt);
    return contact === undefined ? plan : planUntil(plan, contact);
  }

  /** Stands where it is drawn. Gives false if something has come to be in the way there. */
  halt(gait: Gait, time: number): boolean {
    const drawn = { ...this.poseAt(time), time };
    this.jumpTo(standingPlan(drawn), gait);
    return this.fits(drawn, gait);
  }

  private poseAt(time: number): Pose {
    const planned = poseAt(this.surroundings.terrain, this.plan, time);
    if (!this.catchUp || time >= endTimeOf(this.catchUp.walk)) return planned;
    const { walk, heading, turn } = this.catchUp;
    const share = (time - walk.start.time) / BLEND_MS;
    const walked = poseAt(this.surroundings.terrain, walk, time);
    return { ...walked, heading: wrapAngle(heading + turn * share), speed: planned.speed };
  }

  private fits(spot: Spot, { medium }: Gait): boolean {
    return fits(this.surroundings.terrain.surfaces[spot.surface], MEDIA[medium], spot, SWEEP_RADIUS);
  }

  private contactTime(plan: Plan, { medium }: Gait, since: number): number | undefined {
    return contactTime(this.surroundings.terrain, MEDIA[medium], plan, since, Infinity);
  }

  private catchUpFrom(drawn: Stance, gait: Gait): CatchUp | undefined {
    const start = { ...drawn, ...roundPoint(drawn), time: Math.floor(drawn.time) };
    const to = stanceAt(this.plan, start.time + BLEND_MS);
    const walk = blendingWalk(this.surroundings, gait, start, to);
    // On foot only a held turn key takes time; any other new heading is faced at once.
    const isGradual = !turnsAtOnce(gait) || this.plan.segments[segmentIndexAt(this.plan, to.time)]?.turn;
    const { heading } = isGradual ? start : to;
    return walk && { walk, heading, turn: wrapAngle(to.heading - heading) };
  }
}

/** A correction is itself a route, so it keeps to walkable ground and changes floor only by the stairs. */
function blendingWalk(
  { terrain, navigator }: Surroundings,
  { medium }: Gait,
  start: Stance,
  to: Spot,
): Plan | undefined {
  const { outcome, points } = navigator.route({ from: start, to, medium, budget: BLEND_SEARCH_BUDGET });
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
