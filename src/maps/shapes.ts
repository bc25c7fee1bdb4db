import { between, contains, distance, lerp, overlap, type Point, type Rect } from "../world/geometry.ts";

/** Where an object lies, in metres. `x`, `z`, `width` and `depth` are the box around its `points`. */
export interface Shape extends Rect {
  readonly kind: "point" | "rectangle" | "ellipse" | "capsule" | "polygon" | "polyline";
  /** With rotation applied. For an ellipse or a capsule, the corners of the rectangle that it fills. */
  readonly points: readonly Point[];
}

/** Overlaps thinner than this, in metres, are rounding errors. */
const SLIVER = 1e-6;
/** Keeps the outline of a curve within 0.01% of its radius. */
const CURVE_SEGMENTS = 256;

const outlines = new WeakMap<Shape, readonly Point[]>();

export function shapeOf(kind: Shape["kind"], points: readonly Point[]): Shape {
  let [west, north, east, south] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { x, z } of points) {
    [west, east] = [Math.min(west, x), Math.max(east, x)];
    [north, south] = [Math.min(north, z), Math.max(south, z)];
  }
  return { kind, x: west, z: north, width: east - west, depth: south - north, points };
}

/** The cells that a box stands for: its edges go to the nearest cell boundary, and it keeps at least one cell. */
export function snapToCells(box: Rect): Rect {
  const snap = (start: number, length: number): [number, number] => {
    const cells = Math.round(start + length) - Math.round(start);
    return cells > 0 ? [Math.round(start), cells] : [Math.floor(start + length / 2), 1];
  };
  const [x, width] = snap(box.x, box.width);
  const [z, depth] = snap(box.z, box.depth);
  return { x, z, width, depth };
}

export function hasArea({ kind, points }: Shape): boolean {
  if (kind === "point" || kind === "polyline") return false;
  const [a] = points;
  const b = points.find((point) => distance(a, point) > SLIVER) ?? a;
  return points.some(({ x, z }) => Math.abs((b.x - a.x) * (z - a.z) - (b.z - a.z) * (x - a.x)) > SLIVER ** 2);
}

export function containsPoint(shape: Shape, { x, z }: Point): boolean {
  if (!contains(shape, { x, z }) || !hasArea(shape)) return false;
  const outline = outlines.get(shape) ?? outlineOf(shape);
  outlines.set(shape, outline);
  let isInside = false;
  for (const [index, a] of outline.entries()) {
    const b = outline[(index + 1) % outline.length];
    if (a.z <= z !== b.z <= z && x < lerp(a.x, b.x, (z - a.z) / (b.z - a.z))) isInside = !isInside;
  }
  return isInside;
}

/** No less than the steps that {@link forEachCoveredCell} takes. */
export function coverCost(shape: Shape, within: Rect): number {
  const { width, depth } = overlap(shape, within);
  return width * depth + shape.points.length * (width + depth);
}

/** Visits, perhaps more than once, each cell of `within` that the shape overlaps with positive area. */
export function forEachCoveredCell(shape: Shape, within: Rect, visit: (x: number, z: number) => void): void {
  if (!hasArea(shape)) return;
  const visitSpan = (z: number, from: number, to: number): void => {
    const end = Math.min(Math.max(from, to) - SLIVER, within.x + within.width);
    for (let x = Math.max(Math.floor(Math.min(from, to) + SLIVER), within.x); x < end; x++) visit(x, z);
  };

  // A covered cell either has an edge running through it, or has the middle of its row inside the shape.
  const outline = outlineOf(shape);
  const crossingsByRow = new Map<number, number[]>();
  for (const [index, point] of outline.entries()) {
    const next = outline[(index + 1) % outline.length];
    const [north, south] = point.z <= next.z ? [point, next] : [next, point];
    const xAt = (z: number): number => lerp(north.x, south.x, (z - north.z) / (south.z - north.z));
    const end = Math.min(south.z - SLIVER, within.z + within.depth);
    for (let z = Math.max(Math.floor(north.z + SLIVER), within.z); z < end; z++) {
      visitSpan(z, z <= north.z ? north.x : xAt(z), z + 1 >= south.z ? south.x : xAt(z + 1));
      if (north.z > z + 0.5 || south.z <= z + 0.5) continue;
      const crossings = crossingsByRow.get(z) ?? [];
      crossings.push(xAt(z + 0.5));
      crossingsByRow.set(z, crossings);
    }
  }
  for (const [z, crossings] of crossingsByRow) {
    crossings.sort((a, b) => a - b);
    for (let index = 1; index < crossings.length; index += 2) visitSpan(z, crossings[index - 1], crossings[index]);
  }
}

function outlineOf({ kind, points }: Shape): readonly Point[] {
  if (kind !== "ellipse" && kind !== "capsule") return points;
  const [a, b, c, d] = points;
  const [across, down] = [distance(a, b), distance(a, d)];
  // Both are rectangles with round corners. The radii are fractions of the sides.
  const [radiusU, radiusV] = [across, down].map((side) => (kind === "ellipse" ? 1 : Math.min(across, down) / side) / 2);
  const steps = CURVE_SEGMENTS / 4;
  return [0, 1, 2, 3].flatMap((quarter) =>
    Array.from({ length: steps + 1 }, (_, step) => {
      const angle = ((quarter + step / steps) * Math.PI) / 2;
      const u = (quarter % 3 === 0 ? 1 - radiusU : radiusU) + radiusU * Math.cos(angle);
      const v = (quarter < 2 ? 1 - radiusV : radiusV) + radiusV * Math.sin(angle);
      return between(between(a, b, u), between(d, c, u), v);
    }),
  );
}
