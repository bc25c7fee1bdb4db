/** A position on the map in metres: `x` east, `z` south. */
export interface Point {
  readonly x: number;
  readonly z: number;
}

/** Whole cells: columns `x` to `x + width - 1`, rows `z` to `z + depth - 1`. */
export interface Rect extends Point {
  readonly width: number;
  readonly depth: number;
}

export const clamp = (value: number, min: number, max: number): number => Math.min(Math.max(value, min), max);

export const lerp = (from: number, to: number, fraction: number): number => from + (to - from) * fraction;

/** Several times faster than `Math.hypot`, and the same to the last bit in every engine. */
export const norm = (x: number, z: number): number => Math.sqrt(x * x + z * z);

export const distance = (a: Point, b: Point): number => norm(b.x - a.x, b.z - a.z);

export const between = (a: Point, b: Point, fraction: number): Point => ({
  x: lerp(a.x, b.x, fraction),
  z: lerp(a.z, b.z, fraction),
});

/** Radians: 0 is east, and it grows toward south. */
export const headingTo = (from: Point, to: Point): number => Math.atan2(to.z - from.z, to.x - from.x);

/** The same angle within half a turn of zero. */
export const wrapAngle = (angle: number): number => angle - 2 * Math.PI * Math.round(angle / (2 * Math.PI));

export const ahead = (from: Point, heading: number, metres: number): Point => ({
  x: from.x + Math.cos(heading) * metres,
  z: from.z + Math.sin(heading) * metres,
});

export const contains = (rect: Rect, { x, z }: Point): boolean =>
  x >= rect.x && x < rect.x + rect.width && z >= rect.z && z < rect.z + rect.depth;

export const cellOf = ({ x, z }: Point): Rect => ({ x: Math.floor(x), z: Math.floor(z), width: 1, depth: 1 });

export const centreOf = (rect: Rect): Point => ({ x: rect.x + rect.width / 2, z: rect.z + rect.depth / 2 });

export const nearestIn = (rect: Rect, { x, z }: Point): Point => ({
  x: clamp(x, rect.x, rect.x + rect.width),
  z: clamp(z, rect.z, rect.z + rect.depth),
});

export const distanceToRect = (point: Point, rect: Rect): number => distance(point, nearestIn(rect, point));

export const grow = ({ x, z, width, depth }: Rect, cells: number): Rect => ({
  x: x - cells,
  z: z - cells,
  width: width + 2 * cells,
  depth: depth + 2 * cells,
});

/** The cells in both; its width or depth is 0 when there are none. */
export function overlap(a: Rect, b: Rect): Rect {
  const x = Math.max(a.x, b.x);
  const z = Math.max(a.z, b.z);
  return {
    x,
    z,
    width: Math.max(0, Math.min(a.x + a.width, b.x + b.width) - x),
    depth: Math.max(0, Math.min(a.z + a.depth, b.z + b.depth) - z),
  };
}

export const isEmpty = (rect: Rect): boolean => rect.width === 0 || rect.depth === 0;

/** The smallest rectangle around both. */
export function union(a: Rect, b: Rect): Rect {
  const x = Math.min(a.x, b.x);
  const z = Math.min(a.z, b.z);
  return {
    x,
    z,
    width: Math.max(a.x + a.width, b.x + b.width) - x,
    depth: Math.max(a.z + a.depth, b.z + b.depth) - z,
  };
}

export function forEachCell(rect: Rect, visit: (x: number, z: number) => void): void {
  for (let z = rect.z; z < rect.z + rect.depth; z++) {
    for (let x = rect.x; x < rect.x + rect.width; x++) visit(x, z);
  }
}
