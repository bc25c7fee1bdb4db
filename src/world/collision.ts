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
  const stepX = dx < 0 ? -1 : 1;
  const stepZ = dz < 0 ? -1 : 1;
  let contact: Contact | undefined;
  let limit = 1;
  for (let z = Math.floor(from.z - stepZ * radius); ; z += stepZ) {
    if ((z - Math.floor(from.z + dz * limit + stepZ * radius)) * stepZ > 0) return contact;
    // The part of the line from which the circle can reach this row.
    const enter = dz === 0 ? 0 : Math.max(0, (z + 0.5 - stepZ * (0.5 + radius) - from.z) / dz);
    const leave = dz === 0 ? limit : Math.min(limit, (z + 0.5 + stepZ * (0.5 + radius) - from.z) / dz);
    let last = Math.floor(from.x + dx * leave + stepX * radius);
    for (let x = Math.floor(from.x + dx * enter - stepX * radius); (x - last) * stepX <= 0; x += stepX) {
      if (isFree(grid, medium, x, z)) continue;
      const fraction = hitCell(from.x - x, from.z - z, dx, dz, radius - EPSILON);
      if (fraction > limit) continue;
      limit = fraction;
      contact = { fraction, cell: { x, z } };
      last = Math.floor(from.x + dx * Math.min(leave, limit) + stepX * radius);
    }
  }
}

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
