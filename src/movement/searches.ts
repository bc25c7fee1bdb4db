import type { Navigator } from "../navigation/navigator.ts";
import type { Route, RouteQuery, SearchService } from "../navigation/route.ts";
import { MEDIA, type Medium } from "../world/cells.ts";
import { isClear } from "../world/collision.ts";
import type { Spot } from "../world/surface.ts";
import type { Terrain } from "../world/terrain.ts";
import type { Character, GoalRequest } from "./character.ts";
import { destinationOf, isAtHand, type Journey, planJourney, SEARCH_INTERVAL_MS } from "./goals.ts";
import type { Movers } from "./movers.ts";
import { ARRIVED, type Ending } from "./outcome.ts";
import type { Stance } from "./plan.ts";
import { SWEEP_RADIUS, standingPlan } from "./plan-edits.ts";

/** A goal whose result is out of date this many times running is answered `busy`. */
const MAX_ATTEMPTS = 3;

export interface SearchOptions {
  readonly navigator: Navigator;
  /** Steps that a search may take on this thread. */
  readonly inlineBudget: number;
  /** For the searches that need more. */
  readonly workers: SearchService;
  readonly onError: (error: unknown) => void;
}

type Approve = (character: Character, request: GoalRequest, journey: Journey) => void;

/** Turns each character's newest goal into a journey: one search at a time, and not too often. */
export class Searches {
  private readonly movers: Movers;
  private readonly options: SearchOptions;
  private readonly approve: Approve;
  /** How to call off the timer or the search that a waiting goal is waiting for. */
  private readonly pending = new Map<Character, () => void>();

  constructor(movers: Movers, options: SearchOptions, approve: Approve) {
    this.movers = movers;
    this.options = options;
    this.approve = approve;
  }

  /** The character keeps to its present plan until the new one is ready. */
  request(character: Character, request: GoalRequest): void {
    this.drop(character, { outcome: "replaced" });
    character.waiting = request;
    this.schedule(character, request, 1);
  }

  /** Ends the waiting goal, if there is one. The result of its search will be ignored. */
  drop(character: Character, ending: Ending): void {
    const request = this.takeWaiting(character);
    if (request) this.movers.emit("ended", character, request.id, ending);
  }

  /** Searches afresh for the waiting goal, if there is one. */
  restart(character: Character): void {
    const request = this.takeWaiting(character);
    if (request) this.request(character, request);
  }

  /** Calls off the search, and leaves the goal waiting. */
  suspend(character: Character): void {
    this.pending.get(character)?.();
    this.pending.delete(character);
  }

  private takeWaiting(character: Character): GoalRequest | undefined {
    const request = character.waiting;
    character.waiting = undefined;
    this.suspend(character);
    return request;
  }

  private schedule(character: Character, request: GoalRequest, attempt: number): void {
    const due = character.lastSearchAt + SEARCH_INTERVAL_MS;
    const search = (): void => {
      try {
        this.search(character, request, attempt);
      } catch (error) {
        this.fail(character, request, error);
      }
    };
    if (due <= this.movers.now()) search();
    else this.pending.set(character, this.movers.at(due, search));
  }

  private fail(character: Character, request: GoalRequest, error: unknown): void {
    this.options.onError(error);
    if (character.waiting === request) this.drop(character, { outcome: "busy" });
  }

  private search(character: Character, request: GoalRequest, attempt: number): void {
    const { movers } = this;
    const now = movers.now();
    movers.advance(character, now);
    character.lastSearchAt = now;
    const start = movers.stanceOf(character, now);
    if (isAtHand(movers.terrain, start, request)) {
      this.takeWaiting(character);
      this.approve(character, request, { plan: standingPlan(start), ending: ARRIVED });
      return;
    }
    const gait = movers.gaitOf(character);
    const to = destinationOf(movers.terrain, gait, start, request.target);
    const query: RouteQuery = { from: start, to, medium: gait.medium };
    const route = this.options.navigator.route({ ...query, budget: this.options.inlineBudget });
    if (route.reason === "search-limit")
      this.searchElsewhere(character, request, query, attempt).catch((error) => this.fail(character, request, error));
    else this.follow(character, request, start, route);
  }

  private async searchElsewhere(
    character: Character,
    request: GoalRequest,
    query: RouteQuery,
    attempt: number,
  ): Promise<void> {
    const { movers } = this;
    const { version } = movers.terrain;
    const search = new AbortController();
    this.pending.set(character, () => search.abort());
    const result = await this.options.workers.search(query, search.signal).catch((error: unknown) => {
      this.options.onError(error);
      return "busy" as const;
    });
    if (search.signal.aborted) return;
    if (result === "busy") return this.drop(character, { outcome: "busy" });

    const now = movers.now();
    movers.advance(character, now);
    const start = movers.stanceOf(character, now);
    // An edit may have opened the way that a partial route lacked; but a world that never rests must not starve it.
    const isCurrent = version === movers.terrain.version || result.outcome === "arrived" || attempt === MAX_ATTEMPTS;
    const route = isCurrent ? rejoin(movers.terrain, MEDIA[query.medium], start, result) : undefined;
    if (route) this.follow(character, request, start, route);
    else if (attempt < MAX_ATTEMPTS) this.schedule(character, request, attempt + 1);
    else this.drop(character, { outcome: "busy" });
  }

  private follow(character: Character, request: GoalRequest, start: Stance, route: Route): void {
    if (route.outcome === "rejected") {
      this.drop(character, { outcome: "rejected", reason: route.reason });
      return;
    }
    const journey = planJourney(this.movers.terrain, this.movers.gaitOf(character), start, request, route);
    this.takeWaiting(character);
    this.approve(character, request, journey);
  }
}

/** The route from where the character has walked to since it was asked for, if it is still clear all the way. */
function rejoin(terrain: Terrain, medium: Medium, start: Spot, route: Route): Route | undefined {
  if (route.outcome === "rejected") return undefined;
  const isOpen = (from: Spot, to: Spot): boolean =>
    isClear(terrain.surfaces[to.surface], medium, from, to, SWEEP_RADIUS);
  const { points } = route;
  // The joining leg is new and yet to be rounded, so it is held to the whole body.
  const joinable = (index: number): boolean =>
    points[index]?.surface === start.surface && isClear(terrain.surfaces[start.surface], medium, start, points[index]);
  const rest = points.slice(joinable(1) ? 1 : 0);
  if (rest.length === points.length && !joinable(0)) return undefined;
  if (!rest.every((to, index) => index === 0 || isOpen(rest[index - 1], to))) return undefined;
  return { ...route, points: [terrain.locate(start), ...rest] };
}
