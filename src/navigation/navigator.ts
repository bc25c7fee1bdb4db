import { isFree, MEDIA, type Medium, type MediumName } from "../world/cells.ts";
import { isClear, nudgeClear } from "../world/collision.ts";
import { contains } from "../world/geometry.ts";
import type { Position, Spot } from "../world/surface.ts";
import type { Terrain } from "../world/terrain.ts";
import { Budget } from "./budget.ts";
import { fallbackFor } from "./fallback.ts";
import { Landmarks } from "./landmarks.ts";
import { findLargestArea, type GroundArea } from "./largest-area.ts";
import type { Route, RouteQuery } from "./route.ts";
import { Router } from "./router.ts";
import { siteOf } from "./steps.ts";

export { INLINE_BUDGET } from "./budget.ts";
export type { GroundArea } from "./largest-area.ts";

/** Finds routes over a live terrain. It builds what it needs on demand, and follows the terrain's edits. */
export class Navigator {
  private readonly terrain: Terrain;
  private readonly routers = new Map<MediumName, Router>();
  private largest: GroundArea | undefined;

  constructor(terrain: Terrain) {
    this.terrain = terrain;
    terrain.on("changed", (change) => {
      this.largest = undefined;
      for (const router of this.routers.values()) router.follow(change);
    });
  }

  route({ from, to, medium: mediumName, budget: steps }: RouteQuery): Route {
    const medium = MEDIA[mediumName];
    if (!this.isInWorld(to)) return { outcome: "rejected", reason: "invalid-goal", points: [] };
    if (!this.isFree(from, medium)) return { outcome: "rejected", reason: "invalid-start", points: [] };

    const goal = this.isFree(to, medium) ? this.nudged(to, medium) : undefined;
    if (goal && this.inSight(from, goal, medium)) return { outcome: "arrived", points: this.locate([from, goal]) };

    const router = this.routerFor(mediumName);
    const budget = new Budget(steps);
    const isReachable = goal !== undefined && router.reach.connected(siteOf(from), siteOf(goal));
    const { end, door } = isReachable ? { end: goal, door: undefined } : fallbackFor(router.reach, from, to, budget);
    const isBestEnd = isReachable || !budget.exhausted;
    const way =
      !isReachable && this.inSight(from, end, medium)
        ? { points: [from, end], complete: true }
        : router.wayTo(from, end, to, budget);

    const points = this.locate(way.points);
    if (!way.complete || !isBestEnd) return { outcome: "partial", reason: "search-limit", points };
    if (isReachable) return { outcome: "arrived", points };
    if (door === undefined) return { outcome: "partial", reason: "no-route", points };
    return { outcome: "partial", reason: "door", door, points };
  }

  /**
   * Builds now what routes would build on first use, and the landmarks that speed up long routes on land.
   * Call it again to get back landmarks that an edit made unsafe; otherwise a second call costs next to nothing.
   * Land is always prepared; `others` are the other media to prepare.
   */
  prepare(others: readonly MediumName[] = ["outdoors", "water"]): void {
    const land = this.routerFor("land");
    for (const { id, dungeon } of this.terrain.surfaces) {
      land.prepareSurface(id);
      if (dungeon !== undefined) continue;
      for (const medium of others) this.routerFor(medium).prepareSurface(id);
    }
    const seed = Landmarks.fitOn(this.terrain.surfaces[0]) && this.largestArea()?.randomSpot(() => 0);
    if (seed) land.prepareLandmarks(seed);
  }

  /** Whether a route from one spot to the other would arrive, as the doors stand. It does not search. */
  connected(a: Spot, b: Spot, medium: MediumName): boolean {
    const areFree = this.isFree(a, MEDIA[medium]) && this.isFree(b, MEDIA[medium]);
    return areFree && this.routerFor(medium).reach.connected(siteOf(a), siteOf(b));
  }

  /** The largest connected land area of the ground. Its `randomSpot` draws from whichever is largest by then. */
  largestArea(): GroundArea | undefined {
    const current = (): GroundArea | undefined => (this.largest ??= findLargestArea(this.routerFor("land").reach));
    const size = current()?.size;
    if (size === undefined) return undefined;
    return {
      size,
      randomSpot: (random) => {
        const area = current();
        if (!area) throw new RangeError("The ground has no free cell left.");
        return area.randomSpot(random);
      },
    };
  }

  private routerFor(medium: MediumName): Router {
    let router = this.routers.get(medium);
    if (!router) {
      router = new Router(this.terrain, MEDIA[medium]);
      this.routers.set(medium, router);
    }
    return router;
  }

  private isInWorld(spot: Spot): boolean {
    return this.terrain.surfaces[spot.surface] !== undefined && contains(this.terrain.bounds, spot);
  }

  private isFree(spot: Spot, medium: Medium): boolean {
    return (
      this.isInWorld(spot) &&
      isFree(this.terrain.surfaces[spot.surface], medium, Math.floor(spot.x), Math.floor(spot.z))
    );
  }

  private inSight(from: Spot, to: Spot, medium: Medium): boolean {
    return from.surface === to.surface && isClear(this.terrain.surfaces[from.surface], medium, from, to);
  }

  private nudged(spot: Spot, medium: Medium): Spot {
    const { x, z } = nudgeClear(this.terrain.surfaces[spot.surface], medium, spot);
    return { x, z, surface: spot.surface };
  }

  private locate(spots: readonly Spot[]): Position[] {
    return spots.map((spot) => this.terrain.locate(spot));
  }
}
