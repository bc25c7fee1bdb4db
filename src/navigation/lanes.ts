/** Whole numbers from `first` to `first + count - 1`. */
export interface Span {
  readonly first: number;
  readonly count: number;
}

/**
 * The rows, or the columns, of a grid as bits, so that a scan passes 32 cells at a time.
 * A border of closed cells ends every scan.
 */
export class Lanes {
  private readonly laneOrigin: number;
  private readonly cellOrigin: number;
  private readonly wordsPerLane: number;
  private readonly open: Int32Array;
  /** Cells that stop every scan: landings, and the goal. */
  private readonly marks: Int32Array;
  /** Where a scan stops: at a closed cell, at a mark, or just past the end of a wall alongside. */
  private readonly forwardStops: Int32Array;
  private readonly backwardStops: Int32Array;

  constructor(lanes: Span, cells: Span) {
    // Two spare lanes on each side keep the words around any real word inside the arrays.
    this.laneOrigin = lanes.first - 2;
    this.cellOrigin = cells.first - 1;
    this.wordsPerLane = (cells.count + 2 + 31) >> 5;
    const words = (lanes.count + 4) * this.wordsPerLane;
    this.open = new Int32Array(words);
    this.marks = new Int32Array(words);
    this.forwardStops = new Int32Array(words).fill(-1);
    this.backwardStops = new Int32Array(words).fill(-1);
  }

  isOpen(lane: number, cell: number): boolean {
    const bit = this.bitOf(lane, cell);
    return (this.open[bit >> 5] & (1 << bit)) !== 0;
  }

  isMarked(lane: number, cell: number): boolean {
    const bit = this.bitOf(lane, cell);
    return (this.marks[bit >> 5] & (1 << bit)) !== 0;
  }

  /** How many cells away the next stop is, in the direction of `step`, which is 1 or -1. */
  distanceToStop(lane: number, cell: number, step: number): number {
    const bit = this.bitOf(lane, cell);
    let word = bit >> 5;
    if (step > 0) {
      let stops = this.forwardStops[word] & (-2 << bit);
      while (stops === 0) stops = this.forwardStops[++word];
      return (word << 5) + 31 - Math.clz32(stops & (~stops + 1)) - bit;
    }
    let stops = this.backwardStops[word] & ~(-1 << bit);
    while (stops === 0) stops = this.backwardStops[--word];
    return bit - ((word << 5) + 31 - Math.clz32(stops));
  }

  /** Call {@link refresh} afterwards. */
  setOpen(lane: number, cell: number, open: boolean): void {
    setBit(this.open, this.bitOf(lane, cell), open);
  }

  setMark(lane: number, cell: number, marked: boolean): void {
    const bit = this.bitOf(lane, cell);
    setBit(this.marks, bit, marked);
    this.findStops(bit >> 5);
  }

  /** Works out the stops in these cells again. */
  refresh(lanes: Span, cells: Span): void {
    for (let lane = lanes.first; lane < lanes.first + lanes.count; lane++) {
      const last = this.bitOf(lane, cells.first + cells.count - 1) >> 5;
      for (let word = this.bitOf(lane, cells.first) >> 5; word <= last; word++) this.findStops(word);
    }
  }

  private findStops(word: number): void {
    const { open } = this;
    let forward = ~open[word] | this.marks[word];
    let backward = forward;
    for (let side = word - this.wordsPerLane; side <= word + this.wordsPerLane; side += 2 * this.wordsPerLane) {
      forward |= open[side] & ~((open[side] << 1) | (open[side - 1] >>> 31));
      backward |= open[side] & ~((open[side] >>> 1) | (open[side + 1] << 31));
    }
    this.forwardStops[word] = forward;
    this.backwardStops[word] = backward;
  }

  private bitOf(lane: number, cell: number): number {
    return (((lane - this.laneOrigin) * this.wordsPerLane) << 5) + cell - this.cellOrigin;
  }
}

function setBit(words: Int32Array, bit: number, on: boolean): void {
  words[bit >> 5] = (words[bit >> 5] & ~(1 << bit)) | (Number(on) << bit);
}
