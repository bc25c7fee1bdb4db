import { indexOf, isFree, type Medium } from "../world/cells.ts";
import { forEachCell, grow, overlap, type Point, type Rect, union } from "../world/geometry.ts";
import type { Surface } from "../world/surface.ts";
import * as stepping from "./steps.ts";

const { DIAGONAL, larger, magnitude, STRAIGHT, throughDoors } = stepping;

const MAX_LANDMARKS = 8;
/** Of 2 bytes each. A larger ground gets fewer landmarks, and at last none. */
const MAX_TABLE_ENTRIES = 9_000_000;
const MIN_LANDMARKS = 2;
const UNREACHED = 2 ** 30 - 1;
/** In the table, for a cell that was not reached. */
const UNKNOWN = 0xffff;
const BOTH_UNKNOWN = -1;

/**
 * The cost from a few far-flung cells to every other. Two cells are at least as far apart as their costs
 * differ, which tells a search about the walls ahead. Costs are measured on all the given surfaces laid
 * flat, with every door open, so doors, bridges and new obstacles never make a bound too high.
 */
export class Landmarks {
  private readonly medium: Medium;
  private readonly surfaces: boolean[] = [];
  /** With a closed border. */
  private readonly area: Rect;
  private readonly open: Uint8Array;
  /** Each cell's costs in units of `scale`, rounded down. They are read two to a word, which is faster. */
  private readonly pairs: Int32Array;
  private readonly targetPairs: Int32Array;
  /** What finds a cell's pairs, as small integers: the area's own numbers may be stored as floats. */
  private readonly width: number;
  private readonly origin: number;
  private readonly pairsPerCell: number;
  private readonly scale: number;

  /** False for a ground that is too large to have any. */
  static fitOn({ width, depth }: Rect): boolean {
    return width * depth * MIN_LANDMARKS <= MAX_TABLE_ENTRIES;
  }

  /** Covers what can be reached from `seed`. Gives nothing when the tables would be too large. */
  static build(surfaces: ReadonlySet<Surface>, medium: Medium, seed: Point): Landmarks | undefined {
    const area = grow([...surfaces].reduce<Rect>(union, [...surfaces][0]), 1);
    const count = Math.min(MAX_LANDMARKS, 2 * Math.floor(MAX_TABLE_ENTRIES / (2 * area.width * area.depth)));
    return count < MIN_LANDMARKS ? undefined : new Landmarks(surfaces, medium, seed, area, count);
  }

  private constructor(surfaces: ReadonlySet<Surface>, medium: Medium, seed: Point, area: Rect, count: number) {
    this.medium = throughDoors(medium);
    this.area = area;
    this.open = new Uint8Array(area.width * area.depth);
    const table = new Uint16Array(this.open.length * count);
    this.pairs = new Int32Array(table.buffer);
    this.width = area.width | 0;
    this.origin = indexOf(area, 0, 0) | 0;
    this.pairsPerCell = count >> 1;
    this.targetPairs = new Int32Array(this.pairsPerCell);
    for (const surface of surfaces) {
      this.surfaces[surface.id] = true;
      forEachCell(surface, (x, z) => {
        if (isFree(surface, this.medium, x, z)) this.open[indexOf(area, x, z)] = 1;
      });
    }
    // Each landmark is the cell farthest from those before it.
    const nearest = new Int32Array(this.open.length);
    // One array for all: a worker that then idles would keep every discarded one.
    const costs = new Int32Array(this.open.length);
    measureFrom(indexOf(area, seed.x, seed.z), this.open, area.width, nearest);
    // No two cells are farther apart than twice the farthest from the seed.
    this.scale = Math.floor((2 * nearest[farthest(nearest)]) / UNKNOWN) + 1;
    for (let landmark = 0; landmark < count; landmark++) {
      measureFrom(farthest(nearest), this.open, area.width, costs);
      for (let cell = 0; cell < costs.length; cell++) {
        table[cell * count + landmark] = costs[cell] === UNREACHED ? UNKNOWN : costs[cell] / this.scale;
        nearest[cell] = landmark === 0 ? costs[cell] : Math.min(nearest[cell], costs[cell]);
      }
    }
  }

  covers(surface: number, x: number, z: number): boolean {
    return this.surfaces[surface] === true && this.pairs[this.firstPairOf(x, z)] !== BOTH_UNKNOWN;
  }

  /** The target must be covered. */
  aimAt({ x, z }: Point): void {
    const { pairs, targetPairs } = this;
    const first = this.firstPairOf(x, z);
    for (let pair = 0; pair < this.pairsPerCell; pair++) targetPairs[pair] = pairs[first + pair];
  }

  lowerBound(surface: number, x: number, z: number): number {
    if (this.surfaces[surface] !== true) return 0;
    const { pairs, targetPairs } = this;
    const first = this.firstPairOf(x, z);
    if (pairs[first] === BOTH_UNKNOWN) return 0;
    let bound = 0;
    for (let pair = 0; pair < this.pairsPerCell; pair++) {
      bound = larger(bound, widerGap(pairs[first + pair], targetPairs[pair]));
    }
    return Math.imul(bound - 1, this.scale);
  }

  /** False once a cell that was measured as blocked is free: it may be a short cut. */
  survives(surface: Surface, changed: Rect): boolean {
    let valid = true;
    if (!this.surfaces[surface.id]) return valid;
    forEachCell(overlap(surface, changed), (x, z) => {
      valid &&= this.open[indexOf(this.area, x, z)] === 1 || !isFree(surface, this.medium, x, z);
    });
    return valid;
  }

  private firstPairOf(x: number, z: number): number {
    return Math.imul(Math.imul(z, this.width) + x + this.origin, this.pairsPerCell);
  }
}

const widerGap = (a: number, b: number): number =>
  larger(magnitude((a & 0xffff) - (b & 0xffff)), magnitude((a >>> 16) - (b >>> 16)));

function farthest(costs: Int32Array): number {
  let best = 0;
  let highest = -1;
  for (let cell = 0; cell < costs.length; cell++) {
    if (costs[cell] <= highest || costs[cell] === UNREACHED) continue;
    best = cell;
    highest = costs[cell];
  }
  return best;
}

/** Dijkstra's search in bands one straight step wide: no cell can improve another in its own band. */
function measureFrom(source: number, open: Uint8Array, width: number, costs: Int32Array): void {
  costs.fill(UNREACHED);
  const bands: number[][] = [[source], [], []];
  const offer = (cell: number, cost: number): void => {
    if (cost >= costs[cell]) return;
    const band = (cost / STRAIGHT) | 0;
    if (band !== ((costs[cell] / STRAIGHT) | 0)) bands[band % 3].push(cell);
    costs[cell] = cost;
  };
  costs[source] = 0;
  for (let band = 0; bands.some((cells) => cells.length > 0); band++) {
    for (const cell of bands[band % 3]) {
      const cost = costs[cell];
      if (cost < band * STRAIGHT) continue;
      for (let side = -1; side <= 1; side += 2) {
        if (open[cell + side * width]) offer(cell + side * width, cost + STRAIGHT);
        if (!open[cell + side]) continue;
        offer(cell + side, cost + STRAIGHT);
        if (open[cell - width] & open[cell - width + side]) offer(cell - width + side, cost + DIAGONAL);
        if (open[cell + width] & open[cell + width + side]) offer(cell + width + side, cost + DIAGONAL);
      }
    }
    bands[band % 3] = [];
  }
}
