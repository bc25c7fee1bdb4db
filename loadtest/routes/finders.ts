import PF from "pathfinding";
import { isFree, MEDIA } from "../../src/world/cells.ts";
import type { Level } from "../../src/world/surface.ts";
import { lengthOf, type Trip } from "./course.ts";
import { microsecondsOf } from "./timing.ts";

const options = { diagonalMovement: PF.DiagonalMovement.OnlyWhenNoObstacles, heuristic: PF.Heuristic.octile };

/** Finds the best 8-way path, which all lengths are measured against. */
export const OPTIMAL_FINDER = "A*";

/** Left out: Dijkstra and breadth-first, which use no heuristic, and IDA*, which does not finish on large maps. */
export const FINDERS: Record<string, PF.Finder> = {
  [OPTIMAL_FINDER]: new PF.AStarFinder(options),
  "two-way A*": new PF.BiAStarFinder(options),
  "jump point": PF.JumpPointFinder(options),
  "best-first": new PF.BestFirstFinder(options),
  "two-way best-first": new PF.BiBestFirstFinder(options),
};

export interface Result {
  readonly microseconds: number;
  readonly length: number;
}

/** What a finder leaves on the nodes that it opens. */
const CLEAN = { g: 0, f: 0, h: undefined, opened: false, closed: false, parent: undefined };

/** A grid for `pathfinding`. Its finders need a fresh one each time; here it is cleaned off the clock instead. */
export class FinderGrid {
  private readonly grid: PF.Grid;
  private readonly nodes: (PF.Node & { opened?: boolean })[] = [];

  constructor(ground: Level) {
    this.grid = new PF.Grid(ground.width, ground.depth);
    for (let z = 0; z < ground.depth; z++) {
      for (let x = 0; x < ground.width; x++) {
        this.grid.setWalkableAt(x, z, isFree(ground, MEDIA.land, x, z));
        this.nodes.push(Object.assign(this.grid.getNodeAt(x, z), CLEAN));
      }
    }
  }

  /** Times a second run, so that the finder has warm caches, as `world.route` does. */
  measure(finder: PF.Finder, { from, to }: Trip): Result {
    const find = (): number[][] =>
      finder.findPath(Math.floor(from.x), Math.floor(from.z), Math.floor(to.x), Math.floor(to.z), this.grid);
    const length = lengthOf(find().map(([x, z]) => ({ x, z })));
    const touched = this.nodes.filter((node) => node.opened);
    const clean = (): void => {
      for (const node of touched) Object.assign(node, CLEAN);
    };
    clean();
    const microseconds = microsecondsOf(find);
    clean();
    return { microseconds, length };
  }
}
