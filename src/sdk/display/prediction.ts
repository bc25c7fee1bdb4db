import type { Gait } from "../../movement/gait.ts";
import { destinationOf, type Goal, isAtHand, planJourney, SEARCH_INTERVAL_MS } from "../../movement/goals.ts";
import { endTimeOf, type Plan } from "../../movement/plan.ts";
import { planUntil, splice, standingPlan, takeOver } from "../../movement/plan-edits.ts";
import { isNewer } from "../../movement/request-id.ts";
import { planSteering, STRETCH_MS, type Steering } from "../../movement/steer.ts";
import { MEDIA } from "../../world/cells.ts";
import type { Surroundings } from "./track.ts";

/** How far the display may run ahead of what the server has approved. */
const MAX_PREDICTION_MS = 500;
/** A few milliseconds of a frame. A longer search is left to the server. */
const PREDICTION_SEARCH_BUDGET = 50_000;

export type Input =
  | { readonly kind: "goal"; readonly goal: Goal }
  | { readonly kind: "steer"; readonly steering: Steering }
  | { readonly kind: "stop" }
  /** Its effect depends on something that only the server knows, such as where a place is. */
  | { readonly kind: "unknown" };

interface Guess {
  readonly id: number;
  readonly input: Input;
  /** The server's time at which the request should arrive, and at which it should take effect. */
  readonly arrivesAt: number;
  readonly startsAt: number;
  /** The earliest that it could arrive, which is what a predicting display was showing when it was made. */
  readonly shownAt: number;
}

/** Replays unanswered inputs on top of the approved plan, with the server's own route and motion code. */
export class Prediction {
  private readonly surroundings: Surroundings;
  private unanswered: Guess[] = [];
  /** The direction that the approved plan serves. */
  private held: Guess | undefined;
  private lastSearchAt = -Infinity;
  /** No unanswered input can have reached the server before this. */
  private approvedAt = -Infinity;

  constructor(surroundings: Surroundings) {
    this.surroundings = surroundings;
  }

  add(id: number, input: Input, arrival: number, shownAt: number): void {
    const arrivesAt = Math.round(arrival);
    let startsAt = arrivesAt;
    if (input.kind === "goal") {
      // The server spaces searches out, and a goal that is still waiting gives its turn to the next.
      if (this.lastSearchAt <= arrivesAt)
        this.lastSearchAt = Math.max(arrivesAt, this.lastSearchAt + SEARCH_INTERVAL_MS);
      startsAt = this.lastSearchAt;
    }
    this.unanswered.push({ id, input, arrivesAt, startsAt, shownAt });
  }

  /** Whether the newest input is a stop that has had no answer. */
  get isStopping(): boolean {
    return this.unanswered.at(-1)?.input.kind === "stop";
  }

  /** The server has made a plan. If that answers a request, it is done with all before it. */
  approved(id: number | undefined, plan: Plan): void {
    this.approvedAt = plan.start.time;
    // A halt or a teleport ends the held direction, though the outcome that says so is still on its way.
    if (plan.segments.length === 0) this.held = undefined;
    if (id === undefined || id === this.held?.id) return;
    this.held = this.unanswered.find((guess) => guess.id === id);
    this.unanswered = this.unanswered.filter((guess) => isNewer(guess.id, id));
  }

  /** Nothing that was sent will be answered. */
  forget(): void {
    this.unanswered = [];
    this.held = undefined;
  }

  /** Tells whether the request had not been answered yet. */
  ended(id: number): boolean {
    if (this.held?.id === id) this.held = undefined;
    const count = this.unanswered.length;
    this.unanswered = this.unanswered.filter((guess) => guess.id !== id);
    return this.unanswered.length < count;
  }

  /** The approved plan, less what a stop that is on its way may cut off. */
  certain(approved: Plan): Plan {
    const stop = this.unanswered.find(({ input }) => input.kind === "stop");
    return stop ? planUntil(approved, stop.shownAt) : approved;
  }

  /** What the server should make of the approved plan once it has every input, as far as that may be drawn. */
  expected(approved: Plan, gait: Gait): Plan {
    const { terrain } = this.surroundings;
    const held = this.held?.input;
    const oldest = this.unanswered.find(({ input }) => input.kind !== "unknown");
    const sureUntil = Math.min(held?.kind === "steer" ? endTimeOf(approved) : Infinity, oldest?.shownAt ?? Infinity);
    const horizon = Math.floor(sureUntil + MAX_PREDICTION_MS);
    let plan = held?.kind === "steer" ? planSteering(terrain, gait, approved, held.steering, horizon) : approved;
    let time = this.approvedAt;
    for (const [index, { input, startsAt }] of this.unanswered.entries()) {
      if (this.unanswered[index + 1]?.arrivesAt < startsAt) continue;
      time = Math.max(time, startsAt);
      if (time >= horizon) break;
      const next = this.planFor(
        input,
        { start: takeOver(terrain, MEDIA[gait.medium], plan, time), segments: [] },
        gait,
      );
      if (next) plan = splice(plan, next);
    }
    return planUntil(plan, horizon);
  }

  private planFor(input: Input, from: Plan, gait: Gait): Plan | undefined {
    const { terrain, navigator } = this.surroundings;
    const { start } = from;
    const target = input.kind === "goal" ? input.goal.target : undefined;
    // It was asked for in another room, perhaps on another map.
    const isLeftBehind =
      target?.kind === "thing" && terrain.things.get(target.thing.id)?.surface !== target.thing.surface;
    if (input.kind === "unknown" || isLeftBehind) return undefined;
    if (input.kind === "steer") return planSteering(terrain, gait, from, input.steering, start.time + STRETCH_MS);
    if (input.kind === "stop" || isAtHand(terrain, start, input.goal)) return standingPlan(start);
    const to = destinationOf(terrain, gait, start, input.goal.target);
    const route = navigator.route({ from: start, to, medium: gait.medium, budget: PREDICTION_SEARCH_BUDGET });
    if (route.outcome === "rejected" || route.reason === "search-limit") return undefined;
    return planJourney(terrain, gait, start, input.goal, route).plan;
  }
}
