import type { Medium } from "../world/cells.ts";
import { BODY_RADIUS, fits, isClear } from "../world/collision.ts";
import { between, centreOf, clamp, contains, type Point } from "../world/geometry.ts";
import { nearerLanding, STEP } from "../world/stairs.ts";
import type { Spot, Stairs, Surface } from "../world/surface.ts";
import type { JumpGrid } from "./jump-grid.ts";
import { middleOf, type Site } from "./steps.ts";

/** A start may overlap a wall by this much, in metres, since plans are rounded. */
const START_OVERLAP = 0.006;
/** Metres. Closer points are the same point. */
const SAME_PLACE = 1e-6;

const coincide = (a: Point, b: Point): boolean => Math.abs(a.x - b.x) + Math.abs(a.z - b.z) < SAME_PLACE;

/** Turns paths of cells into any-angle legs that are never longer. */
export class Smoother {
  private readonly surfaces: readonly Surface[];
  private readonly medium: Medium;
  private readonly gridOf: (surface: number) => JumpGrid;

  constructor(surfaces: readonly Surface[], medium: Medium, gridOf: (surface: number) => JumpGrid) {
    this.gridOf = gridOf;
    this.surfaces = surfaces;
    this.medium = medium;
  }

  /** `from` lies in the first of the cells and `to` in the last. Each leg is on the surface of its end. */
  smooth(from: Spot, sites: readonly Site[], to: Spot): Spot[] {
    const way = this.wayThrough(from, sites, to);
    const points = [from];
    const add = (point: Spot): void => {
      if (!coincide(point, points[points.length - 1])) points.push(point);
    };
    for (let anchor = 0; anchor < way.length - 1; ) {
      const next = this.farthestInSight(way, anchor);
      if (next > anchor + 1 && changesSurface(way, anchor, next)) this.inSight(way, anchor, next, add);
      add(way[next]);
      anchor = next;
    }
    // A goal on a landing can be reached before the change of surface, which then takes a leg of no length.
    if (points.length === 1 || points[points.length - 1].surface !== to.surface) points.push(to);
    else points[points.length - 1] = to;
    return points;
  }

  /** The points to choose from. Each is in sight of the one before. */
  private wayThrough(from: Spot, sites: readonly Site[], to: Spot): Spot[] {
    const way = [from];
    for (let index = 0; index < sites.length; index++) {
      if (!isOnTheWay(sites, index)) way.push(middleOf(sites[index]));
    }
    way.push(to);
    if (way.length > 3) {
      this.skipOwnCentre(way, 0, 1);
      this.skipOwnCentre(way, way.length - 1, -1);
    }
    return way;
  }

  /** Heads for the next cell instead of the centre of the end's own, which would be a tiny leg, often backward. */
  private skipOwnCentre(way: Spot[], index: number, step: number): void {
    const end = way[index];
    const own = way[index + step];
    const next = way[index + 2 * step];
    if (coincide(end, own)) {
      way.splice(index + step, 1);
    } else if (next.surface === end.surface && next !== way[0] && next !== way[way.length - 1]) {
      const onward = {
        x: own.x + Math.sign(next.x - own.x),
        z: own.z + Math.sign(next.z - own.z),
        surface: end.surface,
      };
      if (this.isClear(end, onward)) way[index + step] = onward;
    }
  }

  /** Looks ever farther ahead and then halves back, which keeps long open stretches cheap. */
  private farthestInSight(way: readonly Spot[], anchor: number): number {
    let seen = anchor + 1;
    let hidden = way.length;
    for (let stride = 1; seen + 1 < hidden; stride *= 2) {
      const probe = hidden === way.length ? Math.min(seen + stride, hidden - 1) : (seen + hidden) >> 1;
      if (this.inSight(way, anchor, probe)) seen = probe;
      else hidden = probe;
    }
    return seen;
  }

  /** Whether a straight line joins two points of the way, over the same landings as the way between them. */
  private inSight(way: readonly Spot[], first: number, last: number, onCrossing?: (spot: Spot) => void): boolean {
    const { surfaces, medium } = this;
    let at: Point = way[first];
    for (let index = first; index < last; index++) {
      if (way[index].surface === way[index + 1].surface) continue;
      const here = surfaces[way[index].surface];
      const onto = surfaces[way[index + 1].surface];
      const stairs = here.stairs ?? onto.stairs;
      const crossing = stairs && crossingOf(stairs, way[index], at, way[last]);
      if (!crossing) return false;
      const radius = coincide(crossing, way[0]) ? BODY_RADIUS - START_OVERLAP : BODY_RADIUS;
      if (!fits(onto, medium, crossing, radius) || !isClear(here, medium, at, crossing)) return false;
      onCrossing?.({ x: crossing.x, z: crossing.z, surface: here.id });
      at = crossing;
    }
    return this.isClear(at, way[last]);
  }

  private isClear(from: Point, to: Spot): boolean {
    const x = Math.floor(from.x) | 0;
    const z = Math.floor(from.z) | 0;
    const toX = Math.floor(to.x) | 0;
    const toZ = Math.floor(to.z) | 0;
    const areMiddles = from.x - x === 0.5 && from.z - z === 0.5 && to.x - toX === 0.5 && to.z - toZ === 0.5;
    return areMiddles
      ? this.gridOf(to.surface).isClearBetween(x, z, toX, toZ)
      : isClear(this.surfaces[to.surface], this.medium, from, to);
  }
}

/** Where a line meets the centre line of the landing at `near`, or its own end if that is on the landing short of it. */
function crossingOf(stairs: Stairs, near: Point, from: Point, to: Point): Point | undefined {
  const { area } = nearerLanding(stairs, near);
  const axis = STEP[stairs.up].x === 0 ? "z" : "x";
  const span = to[axis] - from[axis];
  const crossing = between(from, to, span === 0 ? 0 : clamp((centreOf(area)[axis] - from[axis]) / span, 0, 1));
  return contains(area, crossing) ? crossing : undefined;
}

function changesSurface(way: readonly Spot[], first: number, last: number): boolean {
  for (let index = first; index < last; index++) if (way[index].surface !== way[last].surface) return true;
  return false;
}

/** Whether the path goes straight on through this cell. */
function isOnTheWay(sites: readonly Site[], index: number): boolean {
  if (index === 0 || index === sites.length - 1) return false;
  const before = sites[index - 1];
  const site = sites[index];
  const after = sites[index + 1];
  return (
    before.surface === site.surface &&
    after.surface === site.surface &&
    Math.sign(site.x - before.x) === Math.sign(after.x - site.x) &&
    Math.sign(site.z - before.z) === Math.sign(after.z - site.z)
  );
}
