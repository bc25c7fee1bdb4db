import { indexOf, type Medium } from "../world/cells.ts";
import { BODY_RADIUS } from "../world/collision.ts";
import { forEachCell, grow, isEmpty, overlap, type Rect } from "../world/geometry.ts";
import type { Surface } from "../world/surface.ts";
import { Lanes, type Span } from "./lanes.ts";
import { type Link, linksOf } from "./steps.ts";

const rowsOf = ({ z, depth }: Rect): Span => ({ first: z | 0, count: depth | 0 });
const columnsOf = ({ x, width }: Rect): Span => ({ first: x | 0, count: width | 0 });

/** One surface, in one medium, in the form that the search scans. */
export class JumpGrid {
  readonly rows: Lanes;
  readonly columns: Lanes;
  readonly links: readonly Link[];
  private readonly surface: Surface;
  private readonly medium: Medium;

  constructor(surface: Surface, medium: Medium) {
    this.surface = surface;
    this.medium = medium;
    this.rows = new Lanes(rowsOf(surface), columnsOf(surface));
    this.columns = new Lanes(columnsOf(surface), rowsOf(surface));
    this.links = linksOf(surface);
    for (const { area } of this.links) forEachCell(overlap(surface, area), (x, z) => this.setMark(x, z, true));
    this.update(surface);
  }

  isMarked(x: number, z: number): boolean {
    return this.rows.isMarked(this.rows.bitOf(z, x));
  }

  setMark(x: number, z: number, marked: boolean): void {
    this.rows.setMark(this.rows.bitOf(z, x), marked);
    this.columns.setMark(this.columns.bitOf(x, z), marked);
  }

  /** What a sweep between the middles of two cells would say, several times faster. */
  isClearBetween(x: number, z: number, toX: number, toZ: number): boolean {
    const { rows, columns } = this;
    return Math.abs(toX - x) >= Math.abs(toZ - z)
      ? rows.isClear(rows.bitOf(z, x), toX - x, toZ - z, BODY_RADIUS)
      : columns.isClear(columns.bitOf(x, z), toZ - z, toX - x, BODY_RADIUS);
  }

  /** Reads the cells in `changed` from the surface again. */
  update(changed: Rect): void {
    const { surface, rows, columns } = this;
    const { mask, want } = this.medium;
    const area = overlap(surface, changed);
    if (isEmpty(area)) return;
    for (let z = area.z; z < area.z + area.depth; z++) {
      for (let x = area.x, index = indexOf(surface, x, z); x < area.x + area.width; x++, index++) {
        const open = (surface.cells[index] & mask) === want;
        rows.setOpen(rows.bitOf(z, x), open);
        columns.setOpen(columns.bitOf(x, z), open);
      }
    }
    const around = overlap(surface, grow(area, 1));
    rows.refresh(rowsOf(around), columnsOf(around));
    columns.refresh(columnsOf(around), rowsOf(around));
  }
}
