/** A binary heap of 32-bit integers, least priority first. */
export class Heap {
  size = 0;
  /** Pairs of priority and item. */
  private entries = new Int32Array(16);

  push(priority: number, item: number): void {
    if (2 * this.size === this.entries.length) this.entries = doubled(this.entries);
    const { entries } = this;
    let at = this.size++;
    while (at > 0) {
      const parent = (at - 1) >> 1;
      if (entries[2 * parent] < priority) break;
      entries[2 * at] = entries[2 * parent];
      entries[2 * at + 1] = entries[2 * parent + 1];
      at = parent;
    }
    entries[2 * at] = priority;
    entries[2 * at + 1] = item;
  }

  /** The heap must not be empty. */
  get leastPriority(): number {
    return this.entries[0];
  }

  /** The heap must not be empty. */
  pop(): number {
    const { entries } = this;
    const least = entries[1];
    const size = --this.size;
    const priority = entries[2 * size];
    let at = 0;
    for (let child = 1; child < size; child = 2 * at + 1) {
      child += Number(entries[2 * child + 2] < entries[2 * child]);
      if (entries[2 * child] >= priority) break;
      entries[2 * at] = entries[2 * child];
      entries[2 * at + 1] = entries[2 * child + 1];
      at = child;
    }
    entries[2 * at] = priority;
    entries[2 * at + 1] = entries[2 * size + 1];
    return least;
  }
}

export function doubled(array: Int32Array): Int32Array<ArrayBuffer> {
  const larger = new Int32Array(2 * array.length);
  larger.set(array);
  return larger;
}
