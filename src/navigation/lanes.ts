import { norm } from "../world/geometry.ts";
import * as stepping from "./steps.ts";

const { larger } = stepping;

/** Whole numbers from `first` to `first + count - 1`. */
export interface Span {
  readonly first: number;
  readonly count: number;
}

/** Each 32 cells have four words side by side. */
const WORDS = 4;
const OPEN = 0;
/** Cells that stop every scan: landings, and the goal. */
const MARKS = 1;
/** Where a scan stops: at a closed cell, at a mark, or just past the end of a wall alongside. */
const FORWARD_STOPS = 2;
const BACKWARD_STOPS = 3;

const groupOf = (bit: number): number => (bit >> 5) << 2;

/**
 * The rows, or the columns, of a grid as bits, so that a scan passes 32 cells at a time.
 * A border of closed cells ends every scan.
 */
export class Lanes {
  /** Add this to a bit to get the same cell in the next lane. */
  readonly stride: number;
  private readonly firstLane: number;
  private readonly firstCell: number;
  private readonly words: Int32Array;

  constructor(lanes: Span, cells: Span) {
    // Two spare lanes on each side keep the words around any real word inside the array.
    this.firstLane = lanes.first - 2;
    this.firstCell = cells.first - 1;
    this.stride = (cells.count + 2 + 31) & ~31;
    this.words = new Int32Array(groupOf((lanes.count + 4) * this.stride));
    this.refresh(lanes, { first: this.firstCell, count: cells.count + 2 });
  }

  bitOf(lane: number, cell: number): number {
    return Math.imul(lane - this.firstLane, this.stride) + cell - this.firstCell;
  }

  isOpen(bit: number): boolean {
    return (this.words[groupOf(bit) + OPEN] & (1 << bit)) !== 0;
  }

  isMarked(bit: number): boolean {
    return (this.words[groupOf(bit) + MARKS] & (1 << bit)) !== 0;
  }

  /** How many cells away the next stop is, going by `step`, which is 1 or -1. It is negated for a closed cell. */
  scan(bit: number, step: number): number {
    const { words } = this;
    let group = groupOf(bit);
    let stops = 0;
    if (step > 0) {
      stops = words[group + FORWARD_STOPS] & (-2 << bit);
      while (stops === 0) {
        group += WORDS;
        stops = words[group + FORWARD_STOPS];
      }
      stops &= ~stops + 1;
    } else {
      stops = words[group + BACKWARD_STOPS] & ~(-1 << bit);
      while (stops === 0) {
        group -= WORDS;
        stops = words[group + BACKWARD_STOPS];
      }
    }
    const place = 31 - Math.clz32(stops);
    const sign = (((words[group + OPEN] >> place) & 1) << 1) - 1;
    return Math.imul((group << 3) + place - bit, Math.imul(step, sign));
  }

  /**
   * Whether a body of less than half a cell's radius passes from the middle of one cell to that of another, which is
   * `cells` along and `lanes` across. It tests the cells under the body a lane at a time, so `lanes` should be the less.
   */
  isClear(bit: number, cells: number, lanes: number, radius: number): boolean {
    if (cells < 0) return this.isClear(bit + cells + Math.imul(lanes, this.stride), -cells, -lanes | 0, radius);
    if (lanes === 0) return this.areOpen(bit, bit + cells);
    const count = Math.abs(lanes);
    const step = lanes < 0 ? -this.stride : this.stride;
    const slope = cells / count;
    // How far along its lane the middle of a cell can be from the line, and the cell still touch the body.
    const reach = (slope + 1) / 2 + radius * norm(1, slope);
    for (let lane = 0, start = bit; lane <= count; lane++, start += step) {
      const first = larger(Math.ceil(lane * slope - reach) | 0, 0);
      const last = cells - larger((cells - Math.floor(lane * slope + reach)) | 0, 0);
      if (!this.areOpen(start + first, start + last)) return false;
    }
    return true;
  }

  /** Call {@link refresh} afterwards. */
  setOpen(bit: number, open: boolean): void {
    this.write(groupOf(bit) + OPEN, bit, open);
  }

  setMark(bit: number, marked: boolean): void {
    this.write(groupOf(bit) + MARKS, bit, marked);
    this.findStops(groupOf(bit));
  }

  /** Works out the stops in these cells again. */
  refresh(lanes: Span, cells: Span): void {
    for (let lane = lanes.first; lane < lanes.first + lanes.count; lane++) {
      const last = groupOf(this.bitOf(lane, cells.first + cells.count - 1));
      for (let group = groupOf(this.bitOf(lane, cells.first)); group <= last; group += WORDS) this.findStops(group);
    }
  }

  private areOpen(first: number, last: number): boolean {
    const lastGroup = groupOf(last);
    let wanted = -1 << first;
    for (let group = groupOf(first); group < lastGroup; group += WORDS, wanted = -1) {
      if ((~this.words[group + OPEN] & wanted) !== 0) return false;
    }
    return (~this.words[lastGroup + OPEN] & wanted & ~(-2 << last)) === 0;
  }

  private findStops(group: number): void {
    const { words } = this;
    const lane = groupOf(this.stride);
    let forward = ~words[group + OPEN] | words[group + MARKS];
    let backward = forward;
    for (let side = group + OPEN - lane; side <= group + OPEN + lane; side += 2 * lane) {
      forward |= words[side] & ~((words[side] << 1) | (words[side - WORDS] >>> 31));
      backward |= words[side] & ~((words[side] >>> 1) | (words[side + WORDS] << 31));
    }
    words[group + FORWARD_STOPS] = forward;
    words[group + BACKWARD_STOPS] = backward;
  }

  private write(word: number, bit: number, on: boolean): void {
    this.words[word] = (this.words[word] & ~(1 << bit)) | (Number(on) << bit);
  }
}
