import { indexOf, type Medium } from "../world/cells.ts";
import { contains, forEachCell, isEmpty, overlap, type Point, type Rect } from "../world/geometry.ts";
import type { Surface } from "../world/surface.ts";
import { throughDoors } from "./steps.ts";

export const SECTOR_SIZE = 16;
export const NO_AREA = -1;
/** Along one side of a sector, free and blocked cells can alternate no more often. */
const JOINS_PER_SIDE = SECTOR_SIZE / 2;
const UNLABELLED = 255;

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
  /** For each cell, its piece within its sector, from 1; 0 when blocked. */
  private readonly labels: Uint8Array;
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
    this.labels = new Uint8Array(surface.width * surface.depth);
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
    const label = this.labels[indexOf(this.surface, x, z)];
    return label === 0 ? NO_AREA : this.areaOfPiece[this.firstPieces[this.sectorAt(x, z)] + label - 1];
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
      for (let row = z; row < z + depth; row++) {
        const first = indexOf(this.surface, x, row);
        for (let index = first; index < first + width; index++) counts[this.labels[index]]++;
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

  /** Returns whether the number of pieces changed. */
  private label(sector: number): boolean {
    const { surface, labels } = this;
    const { mask, want } = this.medium;
    const { x, z, width, depth } = this.cellsOf(sector);
    const corner = indexOf(surface, x, z);
    const free = new Array<number>(depth);
    for (let row = 0; row < depth; row++) {
      const first = corner + row * surface.width;
      let bits = 0;
      for (let column = 0; column < width; column++) {
        bits |= Number((surface.cells[first + column] & mask) === want) << column;
        labels[first + column] = 0;
      }
      free[row] = bits;
    }
    for (const doorway of this.doorways.get(sector) ?? []) free[doorway.z - z] &= ~(1 << (doorway.x - x));

    let count = 0;
    // Takes the runs of free cells that touch `seeds`, and then whatever touches those.
    const flood = (row: number, seeds: number): void => {
      let run = seeds & free[row];
      if (run === 0) return;
      for (let before = 0; before !== run; run |= ((run << 1) | (run >> 1)) & free[row]) before = run;
      free[row] &= ~run;
      for (let rest = run; rest !== 0; rest &= rest - 1) {
        labels[corner + row * surface.width + 31 - Math.clz32(rest & -rest)] = count;
      }
      if (row + 1 < depth) flood(row + 1, run);
      if (row > 0) flood(row - 1, run);
    };
    for (let row = 0; row < depth; row++) {
      while (free[row] !== 0) {
        count++;
        flood(row, free[row] & -free[row]);
      }
    }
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
    const east = this.joinSide(2 * sector, indexOf(surface, x + width - 1, z), eastCells, surface.width, 1);
    const south = this.joinSide(2 * sector + 1, indexOf(surface, x, z + depth - 1), southCells, 1, surface.width);
    return east || south;
  }

  private joinSide(side: number, first: number, cells: number, along: number, across: number): boolean {
    const { labels, joins } = this;
    let changed = false;
    let next = side * JOINS_PER_SIDE;
    let last = 0;
    for (let index = first; index < first + cells * along; index += along) {
      const pair = (labels[index] << 8) | labels[index + across];
      if (labels[index] === 0 || labels[index + across] === 0 || pair === last) continue;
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
