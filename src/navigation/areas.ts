import { indexOf, type Medium } from "../world/cells.ts";
import { contains, forEachCell, isEmpty, overlap, type Point, type Rect } from "../world/geometry.ts";
import type { Surface } from "../world/surface.ts";
import { throughDoors } from "./steps.ts";

export const SECTOR_SIZE = 16;
export const NO_AREA = -1;
/** Along one side of a sector, free and blocked cells can alternate no more often. */
const JOINS_PER_SIDE = SECTOR_SIZE / 2;
const UNLABELLED = 255;

// Scratch for the sector that is being labelled: its free cells as a word of bits to a row, and its labels.
const free = new Int32Array(SECTOR_SIZE);
const found = new Uint8Array(SECTOR_SIZE * SECTOR_SIZE);

/**
 * The connected areas of one surface, with every doorway counted as a wall so that doors change nothing here.
 * Each 16 × 16 sector is split into *pieces*, and pieces that touch make an area: an edit redoes one sector.
 */
export class Areas {
  /** In sectors. */
  readonly columns: number;
  readonly rows: number;
  readonly surface: Surface;
  private readonly medium: Medium;
  private readonly doorways = new Map<number, Point[]>();
  /**
   * By sector, and row by row within it: each cell's piece, from 1; 0 when blocked. Most sectors have one piece and
   * no doorway, so their cells tell as much, and they go without.
   */
  private readonly labels: (Uint8Array | undefined)[];
  private readonly pieceCounts: Uint8Array;
  /** For each sector's east side and then its south side: pairs of labels that touch, a byte each. */
  private readonly joins: Uint16Array;
  private readonly firstPieces: Int32Array;
  private areaOfPiece = new Int32Array(0);
  private readonly stale = new Set<number>();

  constructor(surface: Surface, medium: Medium, doorways: Iterable<Point>) {
    this.surface = surface;
    this.medium = throughDoors(medium);
    this.columns = Math.ceil(surface.width / SECTOR_SIZE);
    this.rows = Math.ceil(surface.depth / SECTOR_SIZE);
    const sectors = this.columns * this.rows;
    this.labels = new Array(sectors).fill(undefined);
    this.pieceCounts = new Uint8Array(sectors);
    this.joins = new Uint16Array(sectors * 2 * JOINS_PER_SIDE);
    this.firstPieces = new Int32Array(sectors + 1);
    this.doorways = Map.groupBy(doorways, ({ x, z }) => this.sectorAt(x, z));
    for (let sector = 0; sector < sectors; sector++) this.label(sector);
    for (let sector = 0; sector < sectors; sector++) this.join(sector);
    this.unite();
  }

  /** The id of a cell's area, or NO_AREA. Ids last until {@link refresh} says otherwise. */
  at(x: number, z: number): number {
    if (!contains(this.surface, { x, z })) return NO_AREA;
    const sector = this.sectorAt(x, z);
    const label = this.labelAt(sector, x - this.surface.x, z - this.surface.z);
    return label === 0 ? NO_AREA : this.areaOfPiece[this.firstPieces[sector] + label - 1];
  }

  cellsOf(sector: number): Rect {
    const x = this.surface.x + (sector % this.columns) * SECTOR_SIZE;
    const z = this.surface.z + Math.floor(sector / this.columns) * SECTOR_SIZE;
    return overlap(this.surface, { x, z, width: SECTOR_SIZE, depth: SECTOR_SIZE });
  }

  /** Whether any area that `accept` takes has a cell in the sector. */
  holds(sector: number, accept: (area: number) => boolean): boolean {
    for (let piece = this.firstPieces[sector]; piece < this.firstPieces[sector + 1]; piece++) {
      if (accept(this.areaOfPiece[piece])) return true;
    }
    return false;
  }

  /** Visits every piece with its area and its number of cells. */
  census(visit: (sector: number, area: number, cells: number) => void): void {
    const counts = new Int32Array(UNLABELLED);
    for (let sector = 0; sector < this.pieceCounts.length; sector++) {
      counts.fill(0, 0, this.pieceCounts[sector] + 1);
      const { x, z, width, depth } = this.cellsOf(sector);
      const [west, north] = [x - this.surface.x, z - this.surface.z];
      for (let row = north; row < north + depth; row++) {
        for (let column = west; column < west + width; column++) counts[this.labelAt(sector, column, row)]++;
      }
      for (let label = 1; label <= this.pieceCounts[sector]; label++) {
        visit(sector, this.areaOfPiece[this.firstPieces[sector] + label - 1], counts[label]);
      }
    }
  }

  invalidate(changed: Rect): void {
    const area = overlap(this.surface, changed);
    if (!isEmpty(area)) forEachCell(area, (x, z) => this.stale.add(this.sectorAt(x, z)));
  }

  /** Catches up with the surface. Returns whether the areas were numbered anew, which most edits do not need. */
  refresh(): boolean {
    let changed = false;
    for (const sector of this.stale) changed = this.label(sector) || changed;
    for (const sector of this.stale) {
      for (const each of [sector, sector - 1, sector - this.columns])
        changed = (each >= 0 && this.join(each)) || changed;
    }
    this.stale.clear();
    if (changed) this.unite();
    return changed;
  }

  private sectorAt(x: number, z: number): number {
    return (((z - this.surface.z) / SECTOR_SIZE) | 0) * this.columns + (((x - this.surface.x) / SECTOR_SIZE) | 0);
  }

  /** Of a cell in the sector, counted from the surface's corner. */
  private labelAt(sector: number, column: number, row: number): number {
    const labels = this.labels[sector];
    if (labels) return labels[(row % SECTOR_SIZE) * SECTOR_SIZE + (column % SECTOR_SIZE)];
    return Number((this.surface.cells[row * this.surface.width + column] & this.medium.mask) === this.medium.want);
  }

  /** Returns whether the number of pieces changed. */
  private label(sector: number): boolean {
    const { surface } = this;
    const { cells } = surface;
    const { mask, want } = this.medium;
    const { x, z, width, depth } = this.cellsOf(sector);
    free.fill(0);
    for (let row = 0; row < depth; row++) {
      const first = indexOf(surface, x, z + row);
      let bits = 0;
      for (let column = 0; column < width; column++) bits |= Number((cells[first + column] & mask) === want) << column;
      free[row] = bits;
    }
    const doorways = this.doorways.get(sector);
    for (const doorway of doorways ?? []) free[doorway.z - z] &= ~(1 << (doorway.x - x));

    found.fill(0);
    let count = 0;
    for (let row = 0; row < depth; row++) while (free[row] !== 0) flood(row, free[row] & -free[row], ++count);
    this.labels[sector] = count > 1 || doorways ? found.slice() : undefined;
    const changed = count !== this.pieceCounts[sector];
    this.pieceCounts[sector] = count;
    return changed;
  }

  /** Returns whether the sector's joins changed. */
  private join(sector: number): boolean {
    const { surface } = this;
    const { x, z, width, depth } = this.cellsOf(sector);
    const eastCells = x + width < surface.x + surface.width ? depth : 0;
    const southCells = z + depth < surface.z + surface.depth ? width : 0;
    const [west, north] = [x - surface.x, z - surface.z];
    const east = this.joinSide(2 * sector, west + width - 1, north, eastCells);
    const south = this.joinSide(2 * sector + 1, west, north + depth - 1, southCells);
    return east || south;
  }

  /** The side starts at a cell that is counted from the surface's corner. */
  private joinSide(side: number, column: number, row: number, cells: number): boolean {
    const { joins } = this;
    const sector = side >> 1;
    const southward = side & 1;
    const eastward = 1 - southward;
    const neighbour = sector + eastward + southward * this.columns;
    let changed = false;
    let next = side * JOINS_PER_SIDE;
    let last = 0;
    for (let along = 0; along < cells; along++, column += southward, row += eastward) {
      const here = this.labelAt(sector, column, row);
      const there = this.labelAt(neighbour, column + eastward, row + southward);
      const pair = (here << 8) | there;
      if (here === 0 || there === 0 || pair === last) continue;
      changed ||= joins[next] !== pair;
      joins[next++] = last = pair;
    }
    for (; next < (side + 1) * JOINS_PER_SIDE && joins[next] !== 0; next++) {
      joins[next] = 0;
      changed = true;
    }
    return changed;
  }

  /** Union-find over all pieces. An area's id is its first piece. */
  private unite(): void {
    const { firstPieces, pieceCounts, joins } = this;
    for (let sector = 0; sector < pieceCounts.length; sector++) {
      firstPieces[sector + 1] = firstPieces[sector] + pieceCounts[sector];
    }
    const parents = new Int32Array(firstPieces[pieceCounts.length]);
    for (let piece = 0; piece < parents.length; piece++) parents[piece] = piece;
    const rootOf = (piece: number): number => {
      while (parents[piece] !== piece) piece = parents[piece] = parents[parents[piece]];
      return piece;
    };
    for (let side = 0; side < 2 * pieceCounts.length; side++) {
      const sector = side >> 1;
      const neighbour = sector + (side & 1 ? this.columns : 1);
      for (let at = side * JOINS_PER_SIDE; at < (side + 1) * JOINS_PER_SIDE && joins[at] !== 0; at++) {
        const here = rootOf(firstPieces[sector] + (joins[at] >> 8) - 1);
        const there = rootOf(firstPieces[neighbour] + (joins[at] & 255) - 1);
        parents[Math.max(here, there)] = Math.min(here, there);
      }
    }
    for (let piece = 0; piece < parents.length; piece++) parents[piece] = parents[parents[piece]];
    this.areaOfPiece = parents;
  }
}

/** Moves from `free` to `found` the runs of cells in a row that touch `seeds`, and then whatever touches those. */
function flood(row: number, seeds: number, label: number): void {
  let run = seeds & free[row];
  if (run === 0) return;
  for (let before = 0; before !== run; run |= ((run << 1) | (run >> 1)) & free[row]) before = run;
  free[row] &= ~run;
  for (let rest = run; rest !== 0; rest &= rest - 1) found[row * SECTOR_SIZE + 31 - Math.clz32(rest & -rest)] = label;
  if (row + 1 < SECTOR_SIZE) flood(row + 1, run, label);
  if (row > 0) flood(row - 1, run, label);
}
