import { type Grid, isFree, type Medium } from "./cells.ts";
import { clamp, distance, norm, type Point } from "./geometry.ts";

/** Metres. Every route and stretch keeps the body this far from blocked cells. */
export const BODY_RADIUS = 0.31;
/** Added when moving a body off a wall, so that rounding to the millimetre leaves it clear. */
export const WALL_MARGIN = 0.002;
const EPSILON = 1e-9;

/** Where a moving body first touches a blocked cell. */
export interface Contact {
  /** Of the way, from 0 to 1. */
  readonly fraction: number;
  readonly cell: Point;
}

/**
 * Moves a circle along a line and finds its first contact; the cost is linear in the distance to that.
 * A circle that starts overlapping a cell may move along it or away from it, but no deeper.
 */
export function sweep(grid: Grid, medium: Medium, from: Point, to: Point, radius = BODY_RADIUS): Contact | undefined {
  const dx = to.x - from.x;
  const dz = to.z - from.z;
  // The line is cut into slices, one cell thick, along its longer axis; each has only a few cells across.
  const alongX = Math.abs(dx) > Math.abs(dz);
  const start = alongX ? from.x - grid.x : from.z - grid.z;
  const startAcross = alongX ? from.z - grid.z : from.x - grid.x;
  const length = alongX ? dx : dz;
  const step = length < 0 ? -1 : 1;
  const slope = length === 0 ? 0 : (alongX ? dz : dx) / length;
  const halfWidth = Math.abs(slope) / 2 + radius * norm(1, slope);
  const slices = (alongX ? grid.width : grid.depth) | 0;
  const cellsAcross = (alongX ? grid.depth : grid.width) | 0;
  const sliceStride = alongX ? 1 : grid.width | 0;
  const strideAcross = alongX ? grid.width | 0 : 1;
  const { cells } = grid;
  const { mask, want } = medium;

  let contact: Contact | undefined;
  let lastSlice = Math.floor(start + length + step * radius);
  for (let slice = Math.floor(start - step * radius) | 0; (slice - lastSlice) * step <= 0; slice += step) {
    const middle = startAcross + (slice + 0.5 - start) * slope;
    const first = Math.floor(middle - halfWidth) | 0;
    const last = Math.floor(middle + halfWidth) | 0;
    if (slice >= 0 && slice < slices && first >= 0 && last < cellsAcross && last - first < 3) {
      // Most slices are free, and reading them without a loop is several times faster.
      const index = slice * sliceStride;
      const before = cells[index + first * strideAcross] ^ want;
      const within = cells[index + ((first + last) >> 1) * strideAcross] ^ want;
      if (((before | within | (cells[index + last * strideAcross] ^ want)) & mask) === 0) continue;
    }
    for (let across = first; across <= last; across++) {
      const x = grid.x + (alongX ? slice : across);
      const z = grid.z + (alongX ? across : slice);
      if (isFree(grid, medium, x, z)) continue;
      const fraction = hitCell(from.x - x, from.z - z, dx, dz, radius - EPSILON);
      if (fraction > (contact?.fraction ?? 1)) continue;
      if (fraction === contact?.fraction && !isFurther(x - contact.cell.x, z - contact.cell.z, dx, dz)) continue;
      contact = { fraction, cell: { x, z } };
      lastSlice = Math.floor(start + length * fraction + step * radius);
    }
  }
  return contact;
}

/** Settles a tie between two cells touched at once: the later row wins, and then the later column. */
const isFurther = (columns: number, rows: number, dx: number, dz: number): boolean =>
  rows === 0 ? columns > 0 !== dx < 0 : rows > 0 !== dz < 0;

/** The fraction of (dx, dz) at which a circle at (x, z) touches the unit square, or Infinity. */
function hitCell(x: number, z: number, dx: number, dz: number, radius: number): number {
  const awayX = x - clamp(x, 0, 1);
  const awayZ = z - clamp(z, 0, 1);
  if (awayX === 0 && awayZ === 0) return 0;
  // Distance to a square never falls again once it has stopped falling.
  if (awayX * dx + awayZ * dz >= -EPSILON) return Infinity;
  if (awayX * awayX + awayZ * awayZ <= radius * radius) return 0;

  const reach = 0.5 + radius;
  if ((dx === 0 && Math.abs(x - 0.5) > reach) || (dz === 0 && Math.abs(z - 0.5) > reach)) return Infinity;
  const [middleX, spanX] = dx === 0 ? [0, Infinity] : [(0.5 - x) / dx, reach / Math.abs(dx)];
  const [middleZ, spanZ] = dz === 0 ? [0, Infinity] : [(0.5 - z) / dz, reach / Math.abs(dz)];
  const enter = Math.max(0, middleX - spanX, middleZ - spanZ);
  if (enter > Math.min(middleX + spanX, middleZ + spanZ)) return Infinity;

  const atX = x + dx * enter;
  const atZ = z + dz * enter;
  if ((atX >= 0 && atX <= 1) || (atZ >= 0 && atZ <= 1)) return enter;
  const cornerX = x - clamp(atX, 0, 1);
  const cornerZ = z - clamp(atZ, 0, 1);
  const closing = -(cornerX * dx + cornerZ * dz);
  const lengthSquared = dx * dx + dz * dz;
  const discriminant = closing * closing - lengthSquared * (cornerX * cornerX + cornerZ * cornerZ - radius * radius);
  return closing <= 0 || discriminant <= 0 ? Infinity : (closing - Math.sqrt(discriminant)) / lengthSquared;
}

export const isClear = (grid: Grid, medium: Medium, from: Point, to: Point, radius = BODY_RADIUS): boolean =>
  sweep(grid, medium, from, to, radius) === undefined;

/** Whether a body centred here overlaps no blocked cell. */
export function fits(grid: Grid, medium: Medium, { x, z }: Point, radius = BODY_RADIUS): boolean {
  for (let row = Math.floor(z - radius); row <= z + radius; row++) {
    for (let column = Math.floor(x - radius); column <= x + radius; column++) {
      if (isFree(grid, medium, column, row)) continue;
      if (norm(x - clamp(x, column, column + 1), z - clamp(z, row, row + 1)) < radius - EPSILON) return false;
    }
  }
  return true;
}

/** The nearest point to `point` in its own cell, which must be free, where a body fits. */
export function nudgeClear(grid: Grid, medium: Medium, point: Point): Point {
  const column = Math.floor(point.x);
  const row = Math.floor(point.z);
  const [cornerX, sideX] = point.x - column < 0.5 ? [column, -1] : [column + 1, 1];
  const [cornerZ, sideZ] = point.z - row < 0.5 ? [row, -1] : [row + 1, 1];
  let gapX = Math.abs(cornerX - point.x);
  let gapZ = Math.abs(cornerZ - point.z);
  if (gapX >= BODY_RADIUS && gapZ >= BODY_RADIUS) return point;

  const clearance = BODY_RADIUS + WALL_MARGIN;
  if (gapX < BODY_RADIUS && !isFree(grid, medium, column + sideX, row)) gapX = clearance;
  if (gapZ < BODY_RADIUS && !isFree(grid, medium, column, row + sideZ)) gapZ = clearance;
  const gap = norm(gapX, gapZ);
  if (gap < BODY_RADIUS && !isFree(grid, medium, column + sideX, row + sideZ)) {
    gapX = clearance * (gap === 0 ? Math.SQRT1_2 : gapX / gap);
    gapZ = clearance * (gap === 0 ? Math.SQRT1_2 : gapZ / gap);
  }
  return { x: cornerX - sideX * gapX, z: cornerZ - sideZ * gapZ };
}

/** The nearest point within `maxDistance` where a body fits and that `accept` takes, at most one per cell. */
export function nearestFit(
  grid: Grid,
  medium: Medium,
  around: Point,
  maxDistance: number,
  accept: (candidate: Point) => boolean = () => true,
): Point | undefined {
  const column = Math.floor(around.x);
  const row = Math.floor(around.z);
  let best: Point | undefined;
  let bestDistance = maxDistance;
  for (let ring = 0; ring - 1 <= bestDistance; ring++) {
    for (let z = row - ring; z <= row + ring; z++) {
      const stride = Math.abs(z - row) === ring ? 1 : 2 * ring;
      for (let x = column - ring; x <= column + ring; x += stride) {
        if (!isFree(grid, medium, x, z)) continue;
        const inCell = { x: clamp(around.x, x, x + 0.999), z: clamp(around.z, z, z + 0.999) };
        const candidate = nudgeClear(grid, medium, inCell);
        if (distance(around, candidate) > bestDistance || !accept(candidate)) continue;
        best = candidate;
        bestDistance = distance(around, candidate);
      }
    }
  }
  return best;
}
