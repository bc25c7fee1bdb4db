import { isFree, type Medium } from "../world/cells.ts";
import { cellOf, centreOf, distance, forEachCell, type Point, type Rect, union } from "../world/geometry.ts";
import type { Spot } from "../world/surface.ts";
import type { Change, Terrain } from "../world/terrain.ts";
import type { Budget } from "./budget.ts";
import { JumpGrid } from "./jump-grid.ts";
import { Landmarks } from "./landmarks.ts";
import { Reach } from "./reach.ts";
import { type Path, Search, type Stage } from "./search.ts";
import { Smoother } from "./smooth.ts";
import { middleOf, type Site, siteOf } from "./steps.ts";
import { type Gate, SurfaceTree } from "./surface-tree.ts";

/** Metres. Browsers predict routes to nearer goals, with no landmarks, and must find what the server finds. */
const PREDICTED_DISTANCE = 48;
/** For each stage of a route to such a goal, before it is taken for a detour. */
const QUICK_STEPS = 700;

/** Everything needed to find ways in one medium, built on demand for each surface and kept in step with edits. */
export class Router {
  readonly reach: Reach;
  private readonly terrain: Terrain;
  private readonly medium: Medium;
  private readonly tree: SurfaceTree;
  private readonly grids: (JumpGrid | undefined)[];
  private readonly search = new Search((surface) => this.gridOf(surface));
  private readonly smoother: Smoother;
  private landmarks: Landmarks | undefined;

  constructor(terrain: Terrain, medium: Medium) {
    this.terrain = terrain;
    this.medium = medium;
    this.reach = new Reach(terrain, medium);
    this.tree = new SurfaceTree(terrain.surfaces);
    this.grids = terrain.surfaces.map(() => undefined);
    this.smoother = new Smoother(terrain.surfaces, medium, (surface) => this.gridOf(surface));
  }

  follow(change: Change): void {
    this.reach.follow(change);
    for (const surface of change.surfaces) {
      this.grids[surface.id]?.update(change.area);
      if (!this.landmarks?.survives(surface, change.area)) this.landmarks = undefined;
    }
  }

  prepareSurface(surface: number): void {
    this.gridOf(surface);
    this.reach.zonesOf(surface);
  }

  prepareLandmarks(seed: Spot): void {
    this.landmarks ??= Landmarks.build(this.tree.aroundGround(), this.medium, siteOf(seed));
  }

  /** A way to `end`, which must be reachable, for a walker who asked for `goal`. */
  wayTo(from: Spot, end: Spot, goal: Point, budget: Budget): { points: Spot[]; complete: boolean } {
    const isPredicted = distance(from, goal) <= PREDICTED_DISTANCE;
    const { sites, complete } = this.findPath(siteOf(from), siteOf(end), isPredicted, budget);
    if (!complete && sites.length === 1) return { points: [from], complete };
    return { points: this.smoother.smooth(from, sites, complete ? end : middleOf(sites[sites.length - 1])), complete };
  }

  /** Landmarks sway a quick search, so a predicted route gets their help only in an exact one. */
  private findPath(start: Site, end: Site, isPredicted: boolean, budget: Budget): Path {
    const { search, landmarks } = this;
    if (!isPredicted) return search.find(start, this.stagesBetween(start, end, landmarks), "quick", budget);
    const stages = this.stagesBetween(start, end, undefined);
    const path = budget.lend(QUICK_STEPS * stages.length, (part) => search.find(start, stages, "quick", part));
    if (path.complete || budget.exhausted) return path;
    return search.find(start, this.stagesBetween(start, end, landmarks), "exact", budget);
  }

  private stagesBetween(start: Site, end: Site, landmarks: Landmarks | undefined): Stage[] {
    const stages: Stage[] = [];
    const add = (target: Site, cells: Rect, gate?: Gate): void => {
      const isCovered = landmarks?.covers(target.surface, target.x, target.z);
      stages.push({ target, cells, gate, landmarks: isCovered ? landmarks : undefined });
    };
    if (start.surface !== end.surface) {
      for (const gate of this.tree.gatesBetween(start.surface, end.surface)) {
        const cells = this.freeStretchOf(gate);
        if (!cells) continue;
        const { x, z } = centreOf(cells);
        add(siteOf({ x, z, surface: gate.from.id }), cells, gate);
      }
    }
    add(end, cellOf(end));
    return stages;
  }

  /** The gate's free cells, if they are all in one piece. A landing split by an obstacle may have to be crossed twice. */
  private freeStretchOf({ area, from }: Gate): Rect | undefined {
    let stretch: Rect | undefined;
    let count = 0;
    forEachCell(area, (x, z) => {
      if (!isFree(from, this.medium, x, z)) return;
      stretch = union(stretch ?? cellOf({ x, z }), cellOf({ x, z }));
      count++;
    });
    return stretch && stretch.width * stretch.depth === count ? stretch : undefined;
  }

  private gridOf(surface: number): JumpGrid {
    this.grids[surface] ??= new JumpGrid(this.terrain.surfaces[surface], this.medium);
    return this.grids[surface];
  }
}
