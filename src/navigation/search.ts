import { contains, type Rect } from "../world/geometry.ts";
import { Budget } from "./budget.ts";
import { Heap } from "./heap.ts";
import type { JumpGrid } from "./jump-grid.ts";
import type { Landmarks } from "./landmarks.ts";
import * as layout from "./node-layout.ts";
import { Nodes } from "./nodes.ts";
import type { Site } from "./steps.ts";
import * as stepping from "./steps.ts";
import type { Gate } from "./surface-tree.ts";

const { COST, ESTIMATE, NONE, PARENT, STATE, SURFACE, UNREACHED, X, Z } = layout;
const { DIAGONAL, larger, magnitude, STRAIGHT } = stepping;

/**
 * How a search trades length for work.
 *
 * - `quick` overrates what is left by {@link GREED}, and a path is never more than that longer than the best.
 * - `exact` follows every shortest path and picks one by a fixed rule, so landmarks cannot change the result.
 */
export type Manner = "quick" | "exact";

/** In 128ths: 7.03%. */
const GREED = 9;
/** Keeps a path from changing surface for nothing. */
const LANDING_COST = 1;
/** A diagonal scan leaves the rest to a node of its own after this many cells, which may never be needed. */
const MAX_DIAGONAL_CELLS = 16;
/** The same for one that leads away from the target, in a search that expects no detour. */
const MAX_STRAYING_CELLS = 2;
const STEPS_PER_NODE = 3;
const CELLS_PER_STEP_LOG2 = 8;

/** One of 11 bits. */
const arrival = (dx: number, dz: number): number => 1 << (dx + 1 + ((dz + 1) << 2));
const ANY_DIRECTION = arrival(0, 0);
/** A node's state holds the arrivals that are yet to be followed, then all arrivals at its present cost, then a flag. */
const ARRIVAL_BITS = 11;
const WAITING = (1 << ARRIVAL_BITS) - 1;
const WAS_EXPANDED = 1 << (2 * ARRIVAL_BITS);

/** The cost of crossing this many columns and rows of open ground. */
function octile(dx: number, dz: number): number {
  const columns = magnitude(dx);
  const rows = magnitude(dz);
  return (DIAGONAL - STRAIGHT) * (columns + rows) + (2 * STRAIGHT - DIAGONAL) * larger(columns, rows);
}

/** One part of a search. It ends when all of `cells` are reached on the target's surface. */
export interface Stage {
  readonly target: Site;
  /** A rectangle of free cells around the target. */
  readonly cells: Rect;
  /** Crossed after the stage, and never during it or back again. */
  readonly gate: Gate | undefined;
  readonly landmarks: Landmarks | undefined;
}

/** Cells from the start onward, joined by straight or diagonal lines, or by a change of surface in place. */
export interface Path {
  readonly sites: Site[];
  /** False when the budget ran out: the path then ends at the most promising cell so far. */
  readonly complete: boolean;
}

/** Jump point search on 8-way grids that cuts no corners, and changes surface on landings. */
export class Search {
  private readonly gridOf: (surface: number) => JumpGrid;
  private readonly nodes = new Nodes();
  private readonly frontier = new Heap();
  private budget = new Budget();
  private isExact = false;
  private stage!: Stage;
  private gateBehind: Gate | undefined;
  private mostPromising = NONE;
  /** The node being expanded, and where it is. */
  private parent = NONE;
  private surface = 0;
  private grid!: JumpGrid;

  constructor(gridOf: (surface: number) => JumpGrid) {
    this.gridOf = gridOf;
  }

  /** The last stage's target is the goal, which must be reachable. */
  find(start: Site, stages: readonly Stage[], manner: Manner, budget: Budget): Path {
    const goal = stages[stages.length - 1].target;
    const grid = this.gridOf(goal.surface);
    const isLanding = grid.isMarked(goal.x, goal.z);
    this.budget = budget;
    this.isExact = manner === "exact";
    this.gateBehind = undefined;
    this.nodes.clear();
    grid.setMark(goal.x, goal.z, true);
    const complete = this.runStages(start, stages);
    grid.setMark(goal.x, goal.z, isLanding);
    return { sites: this.trace(this.mostPromising), complete };
  }

  private runStages(start: Site, stages: readonly Stage[]): boolean {
    let arrivals: number[] = [];
    for (const stage of stages) {
      this.stage = stage;
      this.frontier.size = 0;
      stage.landmarks?.aimAt(stage.target);
      if (this.gateBehind) {
        for (const node of arrivals) this.stepOnto(this.gateBehind.onto.id, node);
      } else {
        this.parent = NONE;
        this.surface = start.surface;
        this.reach(start.x, start.z, 0, ANY_DIRECTION);
        this.mostPromising = this.nodes.at(start.surface, start.x, start.z);
      }
      arrivals = this.runStage(this.surface);
      if (arrivals.length === 0) return false;
      this.gateBehind = stage.gate;
      this.mostPromising = arrivals[0];
    }
    return true;
  }

  /** The nodes of the stage's cells; none if the budget runs out first. */
  private runStage(firstSurface: number): number[] {
    const { frontier, budget } = this;
    const { target, cells } = this.stage;
    const arrivals: number[] = [];
    let leastEstimate = UNREACHED;
    /** No shortest path to any of the arrivals passes a node of higher priority. */
    let lastPriority = 0;
    const areAllReached = (): boolean => arrivals.length === cells.width * cells.depth;
    while (frontier.size > 0 && !(frontier.leastPriority > lastPriority && areAllReached())) {
      if (budget.exhausted) return [];
      const node = frontier.pop();
      const { fields } = this.nodes;
      if ((fields[node + STATE] & WAITING) === 0) continue;
      const surface = fields[node + SURFACE];
      if (fields[node + ESTIMATE] < leastEstimate && (surface === target.surface || surface === firstSurface)) {
        leastEstimate = fields[node + ESTIMATE];
        this.mostPromising = node;
      }
      const cell = { x: fields[node + X], z: fields[node + Z] };
      if (surface === target.surface && contains(cells, cell) && !arrivals.includes(node)) {
        arrivals.push(node);
        if (!this.isExact && areAllReached()) break;
        lastPriority = larger(lastPriority, fields[node + COST] + octile(target.x - cell.x, target.z - cell.z));
      }
      this.expand(node);
    }
    return arrivals;
  }

  private expand(node: number): void {
    const { fields } = this.nodes;
    const x = fields[node + X];
    const z = fields[node + Z];
    const cost = fields[node + COST];
    const state = fields[node + STATE];
    fields[node + STATE] = (state & ~WAITING) | WAS_EXPANDED;
    this.parent = node;
    this.surface = fields[node + SURFACE];
    this.grid = this.gridOf(this.surface);
    this.budget.spend(STEPS_PER_NODE);
    for (let waiting = state & WAITING; waiting !== 0; waiting &= waiting - 1) {
      const direction = 31 - Math.clz32(waiting & -waiting);
      this.scanOnward(x, z, (direction & 3) - 1, (direction >> 2) - 1, cost);
    }
    if (this.grid.isMarked(x, z)) this.changeSurface(node, x, z);
  }

  /** Scans in every direction that a shortest path can take after arriving along (dx, dz). */
  private scanOnward(x: number, z: number, dx: number, dz: number, cost: number): void {
    const { rows } = this.grid;
    const bit = rows.bitOf(z, x);

    if (dx === 0 && dz === 0) {
      for (let side = -1; side <= 1; side += 2) {
        this.scanStraight(x, z, side, 0, cost);
        this.scanStraight(x, z, 0, side, cost);
        this.scanDiagonal(x, z, side, -1, cost);
        this.scanDiagonal(x, z, side, 1, cost);
      }
    } else if (dx !== 0 && dz !== 0) {
      this.scanStraight(x, z, dx, 0, cost);
      this.scanStraight(x, z, 0, dz, cost);
      this.scanDiagonal(x, z, dx, dz, cost);
    } else {
      this.scanStraight(x, z, dx, dz, cost);
      // Only round the end of a wall can a turn be part of a shortest path.
      for (let side = -1; side <= 1; side += 2) {
        const turnX = dx === 0 ? side : 0;
        const turnZ = dx === 0 ? 0 : side;
        const beside = bit + turnX + Math.imul(turnZ, rows.stride);
        if (rows.isOpen(beside - dx - Math.imul(dz, rows.stride)) || !rows.isOpen(beside)) continue;
        this.scanStraight(x, z, turnX, turnZ, cost);
        this.scanDiagonal(x, z, dx + turnX, dz + turnZ, cost);
      }
    }
  }

  private scanStraight(x: number, z: number, dx: number, dz: number, cost: number): void {
    const { rows, columns } = this.grid;
    const cells = dz === 0 ? rows.scan(rows.bitOf(z, x), dx) : columns.scan(columns.bitOf(x, z), dz);
    this.budget.spend(1 + (magnitude(cells) >> CELLS_PER_STEP_LOG2));
    if (cells > 0) this.reach(x + dx * cells, z + dz * cells, cost + STRAIGHT * cells, arrival(dx, dz));
  }

  /** Scans the row and the column from each cell of a diagonal. What they find descends from the diagonal's start. */
  private scanDiagonal(x: number, z: number, dx: number, dz: number, cost: number): void {
    const { rows, columns } = this.grid;
    let rowBit = rows.bitOf(z, x);
    let columnBit = columns.bitOf(x, z);
    if (!rows.isOpen(rowBit + dx) || !columns.isOpen(columnBit + dz)) return;
    const rowStep = dx + dz * rows.stride;
    const columnStep = dz + dx * columns.stride;
    const { target, landmarks } = this.stage;
    const isStraying = !this.isExact && !landmarks && ((target.x - x) * dx <= 0 || (target.z - z) * dz <= 0);
    const maxCells = isStraying ? MAX_STRAYING_CELLS : MAX_DIAGONAL_CELLS;
    let steps = 0;
    for (let cells = 1; rows.isOpen(rowBit + rowStep); cells++) {
      rowBit += rowStep;
      columnBit += columnStep;
      x += dx;
      z += dz;
      cost += DIAGONAL;
      if (cells === maxCells || rows.isMarked(rowBit)) {
        this.reach(x, z, cost, arrival(dx, dz));
        break;
      }
      const across = rows.scan(rowBit, dx);
      const down = columns.scan(columnBit, dz);
      steps += 1 + ((magnitude(across) + magnitude(down)) >> CELLS_PER_STEP_LOG2);
      if (across > 0) this.reach(x + dx * across, z, cost + STRAIGHT * across, arrival(dx, 0));
      if (down > 0) this.reach(x, z + dz * down, cost + STRAIGHT * down, arrival(0, dz));
      // A closed cell right alongside: going on would cut its corner.
      if (across === -1 || down === -1) break;
    }
    this.budget.spend(steps);
  }

  private changeSurface(node: number, x: number, z: number): void {
    const { links } = this.grid;
    this.budget.spend(links.length >> 3);
    for (const { area, onto } of links) {
      const isGate = area === this.stage.gate?.area || area === this.gateBehind?.area;
      if (!isGate && contains(area, { x, z })) this.stepOnto(onto.id, node);
    }
  }

  /** A landing's cells are the same on both its surfaces, so there is nothing to check. */
  private stepOnto(surface: number, node: number): void {
    const { fields } = this.nodes;
    this.parent = node;
    this.surface = surface;
    this.reach(fields[node + X], fields[node + Z], fields[node + COST] + LANDING_COST, ANY_DIRECTION);
  }

  private reach(x: number, z: number, cost: number, direction: number): void {
    const node = this.nodes.at(this.surface, x, z);
    const { fields } = this.nodes;
    const known = fields[node + COST];
    if (cost > known || (cost === known && !this.isExact)) return;
    if (known === UNREACHED) {
      fields[node + ESTIMATE] = this.estimate(x, z);
      fields[node + STATE] = 0;
    }
    const state = cost < known ? fields[node + STATE] & WAS_EXPANDED : fields[node + STATE];
    if (cost < known || this.nodes.precedes(this.parent, fields[node + PARENT])) fields[node + PARENT] = this.parent;
    if (state & (direction << ARRIVAL_BITS)) return;
    fields[node + COST] = cost;
    fields[node + STATE] = state | direction | (direction << ARRIVAL_BITS);

    const estimate = fields[node + ESTIMATE];
    // A second expansion is put off for as long as the promise on length allows, and so is seldom needed.
    const greed = this.isExact ? 0 : ((state & WAS_EXPANDED ? cost + estimate : estimate) >> 7) * GREED;
    this.frontier.push(cost + estimate + greed, node);
    this.budget.spend(STEPS_PER_NODE);
  }

  private estimate(x: number, z: number): number {
    const { target, landmarks } = this.stage;
    const direct = octile(target.x - x, target.z - z);
    return landmarks ? larger(direct, landmarks.lowerBound(this.surface, x, z)) : direct;
  }

  private trace(last: number): Site[] {
    const { fields } = this.nodes;
    const sites: Site[] = [];
    for (let node = last; node !== NONE; node = fields[node + PARENT]) {
      const site = { x: fields[node + X], z: fields[node + Z], surface: fields[node + SURFACE] };
      const next = sites.at(-1) ?? site;
      // A scan goes diagonally first, then straight.
      const dx = next.x - site.x;
      const dz = next.z - site.z;
      const cells = Math.min(Math.abs(dx), Math.abs(dz));
      if (cells > 0 && Math.abs(dx) !== Math.abs(dz)) {
        sites.push({
          x: site.x + (dx < 0 ? -cells : cells),
          z: site.z + (dz < 0 ? -cells : cells),
          surface: site.surface,
        });
      }
      sites.push(site);
    }
    return sites.reverse();
  }
}
