import { doubled } from "./heap.ts";
import * as layout from "./node-layout.ts";

const { COST, FIELDS, NONE, SLOT, SURFACE, UNREACHED, X, Z } = layout;

const INITIAL_NODES = 1024;
const SLOTS_PER_NODE = 4;
/** Scratch that a rare huge search grew past this is given back. */
const KEPT_NODES = 16384;

/** The cells that one search has reached, in a hash table: memory follows the search, not the world. */
export class Nodes {
  fields = new Int32Array(INITIAL_NODES * FIELDS);
  private slots = new Int32Array(INITIAL_NODES * SLOTS_PER_NODE);
  private end = FIELDS;

  clear(): void {
    if (this.fields.length > KEPT_NODES * FIELDS) {
      this.fields = new Int32Array(KEPT_NODES * FIELDS);
      this.slots = new Int32Array(KEPT_NODES * SLOTS_PER_NODE);
    } else {
      for (let node = FIELDS; node < this.end; node += FIELDS) this.slots[this.fields[node + SLOT]] = NONE;
    }
    this.end = FIELDS;
  }

  /** A cell's node; a new one costs UNREACHED. This may replace `fields`. */
  at(surface: number, x: number, z: number): number {
    if (this.end === this.fields.length) this.grow();
    const slot = this.slotOf(surface, x, z);
    if (this.slots[slot] !== NONE) return this.slots[slot];
    const { fields, end: node } = this;
    this.end += FIELDS;
    this.slots[slot] = node;
    fields[node + X] = x;
    fields[node + Z] = z;
    fields[node + SURFACE] = surface;
    fields[node + COST] = UNREACHED;
    fields[node + SLOT] = slot;
    return node;
  }

  /** An order on nodes that follows from their cells alone. */
  precedes(a: number, b: number): boolean {
    const { fields } = this;
    return (
      (fields[a + X] - fields[b + X] || fields[a + Z] - fields[b + Z] || fields[a + SURFACE] - fields[b + SURFACE]) < 0
    );
  }

  private slotOf(surface: number, x: number, z: number): number {
    const { fields, slots } = this;
    const mask = slots.length - 1;
    const hash = Math.imul(x + (z << 13) + (surface << 25), 0x9e3779b1);
    for (let slot = hash >>> Math.clz32(mask); ; slot = (slot + 1) & mask) {
      const node = slots[slot];
      if (node === NONE) return slot;
      if (fields[node + X] === x && fields[node + Z] === z && fields[node + SURFACE] === surface) return slot;
    }
  }

  private grow(): void {
    const fields = doubled(this.fields);
    this.fields = fields;
    this.slots = new Int32Array(2 * this.slots.length);
    for (let node = FIELDS; node < this.end; node += FIELDS) {
      fields[node + SLOT] = this.slotOf(fields[node + SURFACE], fields[node + X], fields[node + Z]);
      this.slots[fields[node + SLOT]] = node;
    }
  }
}
