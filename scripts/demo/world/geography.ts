import type { Field } from "../../../src/maps/generate/brush.ts";
import {
  between,
  contains,
  distance,
  distanceToRect,
  forEachCell,
  grow,
  lerp,
  norm,
  overlap,
  type Point,
  type Rect,
} from "../../../src/world/geometry.ts";
import { noise, smoothstep } from "../art/noise.ts";
import { rect } from "./site.ts";

export type { Field };

export const BOUNDS: Rect = { x: 0, z: 0, width: 384, depth: 256 };

/** x and z of one point after another. */
type Course = readonly number[];

export const SQUARE: Point = { x: 120, z: 120 };
/** Metres above the lake. */
export const VILLAGE_HEIGHT = 1;
export const RUINS = rect(316, 198, 16, 10);
const VILLAGE = rect(36, 68, 136, 92);
const CORNERS = rect(0, 0, BOUNDS.width + 1, BOUNDS.depth + 1);
/** Distances to a course are only worked out this far. */
const FAR_M = 24;

/** Metres outside the nearest of some winding strips, at whole coordinates; negative within one. */
function strips(courses: readonly (readonly [halfWidth: number, course: Course])[]): Field {
  const gaps = new Float32Array(CORNERS.width * CORNERS.depth).fill(FAR_M);
  for (const [halfWidth, course] of courses) {
    for (const point of pointsAlong(course)) {
      const near = grow(rect(Math.round(point.x), Math.round(point.z), 1, 1), FAR_M + Math.ceil(halfWidth));
      forEachCell(overlap(CORNERS, near), (x, z) => {
        const index = z * CORNERS.width + x;
        gaps[index] = Math.min(gaps[index], norm(x - point.x, z - point.z) - halfWidth);
      });
    }
  }
  return (x, z) => (contains(CORNERS, { x, z }) ? gaps[z * CORNERS.width + x] : FAR_M);
}

/** Rounds a course's bends by cutting its corners, and gives points at most half a metre apart. */
function pointsAlong(course: Course): Point[] {
  let points = course.flatMap((x, index) => (index % 2 ? [] : [{ x, z: course[index + 1] }]));
  const split = (fractions: (length: number) => number[]): Point[] =>
    points
      .slice(1)
      .flatMap((to, index) => fractions(distance(points[index], to)).map((t) => between(points[index], to, t)));
  for (let pass = 0; pass < 3; pass++) points = [points[0], ...split(() => [0.25, 0.75]), points[points.length - 1]];
  return split((length) =>
    Array.from({ length: Math.ceil(length * 2) + 1 }, (_, step) => step / Math.ceil(length * 2)),
  );
}

/** Roughly the metres outside an ellipse. */
export const ellipse =
  (centreX: number, centreZ: number, radiusX: number, radiusZ: number): Field =>
  (x, z) =>
    (norm((x - centreX) / radiusX, (z - centreZ) / radiusZ) - 1) * Math.min(radiusX, radiusZ);

export const roadGap = strips([
  [2.2, [79, 120, 200, 120, 232, 120, 262, 134, 296, 132]], // East street, to the foot of the downs
  [2.2, [120, 74, 120, 186]], // North and south streets
  [1.6, [120, 76, 120, 62, 128, 50, 128, 34, 146, 26, 160, 24]], // Up the scarp to the watchtower
  [1.2, [128, 36, 116, 28, 96, 34, 74, 34, 59, 34]], // Along the top, over the footbridge, to the hermit
  [1.2, [45, 34, 34, 34, 26, 32, 25, 27]],
  [1.6, [120, 184, 120, 200, 140, 216, 190, 214, 240, 206, 286, 212, 304, 203, 317, 203]], // To the ruins
  [1.6, [296, 132, 318, 128, 338, 108, 332, 88, 316, 86, 316, 76]], // Up to the stone circle
  [1.6, [40, 120, 30, 120, 22, 110, 22, 92]], // Over the bridge to the camp
  [1.6, [120, 82, 100, 82, 78, 86, 66, 100, 66, 114, 66, 130, 70, 142, 85, 146, 104, 146, 120, 146]], // Under the bridge
  [1.2, [74, 90, 68, 76, 67, 62, 65, 55]], // To the waterfall
  [1.2, [85, 146, 85, 154]], // To the jetty
  [1.2, [120, 92, 136, 92, 150, 93, 150, 82]], // To the crypt
  [1.2, [105, 108, 105, 120]], // To the inn
  [2.2, [138, 113, 145, 113]], // The stable yard
  [2.2, [141, 114, 141, 120]],
  [4.5, [22, 89, 23, 89]], // The camp's clearing
  [1.2, [214, 120, 214, 100, 216, 90]], // To the mill
  [1.2, [331, 116, 338, 116, 347, 116]], // To the sheepfold
  [1.2, [250, 128, 252, 160, 244, 184, 240, 206]], // Along the meadow
]);

const riverGap = strips([
  [3.6, [44, -6, 42, 12, 52, 26, 52, 40, 52, 54]],
  [4.4, [52, 54, 56, 70, 48, 88, 56, 104, 56, 120, 56, 136, 60, 150, 66, 170]],
  [4, [60, 190, 52, 216, 64, 236, 58, 262]],
]);
const POOLS = [
  ellipse(52, 58, 8, 5),
  // The lake and its two bays
  ellipse(70, 176, 32, 23),
  ellipse(94, 196, 17, 13),
  ellipse(44, 194, 16, 11),
  ellipse(276, 168, 13, 8),
  ellipse(284, 174, 7, 7),
  ellipse(250, 66, 9, 6),
];
const island = ellipse(62, 182, 10, 8);

/** The lesser of two gaps, rounded where they are alike, so that waters join without a seam. */
const merge = (a: number, b: number): number => Math.min(a, b) - Math.max(0, 7 - Math.abs(a - b)) ** 2 / 28;

/** Metres to the waterline: negative in the water. */
export function shoreGap(x: number, z: number): number {
  const ripple = noise(x, z, 9, 1) * 2.2;
  const pools = POOLS.map((pool) => pool(x, z)).reduce(merge) + ripple;
  return Math.max(merge(riverGap(x, z), pools), ripple / 2 - island(x, z));
}

/** A step up to the north of `edge`: sheer, but for a long slope within `passHalfWidth` of the pass. */
function scarp(x: number, z: number, edge: number, passX: number): number {
  const run = lerp(16, 2.6, smoothstep(3, 12, Math.abs(x - passX)));
  return smoothstep(edge + run, edge - run, z);
}

/** The heights that water follows too: the northern plateau. */
function plateau(x: number, z: number): number {
  const edge = 45 + noise(x, 0, 26, 2) * 7 * smoothstep(8, 24, Math.abs(x - 52)) - 60 * smoothstep(200, 310, x);
  return 7 * scarp(x, z, edge + noise(x, 0, 5, 19) * 1.6 * smoothstep(6, 12, Math.abs(x - 52)), 127);
}

const HILLS = [
  { x: 160, z: 20, radius: 26, height: 4 },
  { x: 216, z: 84, radius: 26, height: 4 },
  { x: 316, z: 72, radius: 62, height: 11 },
  { x: 356, z: 150, radius: 36, height: 7 },
  { x: 322, z: 204, radius: 40, height: 4 },
  { x: 14, z: 150, radius: 26, height: 5 },
  { x: 170, z: 240, radius: 30, height: 5 },
];

/** A wedge that rises gently from the north and drops sheer to the south. */
function crag(x: number, z: number, at: Point, halfWidth: number): number {
  const edge = at.z - ((x - at.x) / halfWidth) ** 2 * 5 + noise(x, 0, 6, 3) * 2.5;
  const flank = smoothstep(halfWidth + 8, halfWidth - 10, Math.abs(x - at.x));
  return 7 * flank * smoothstep(edge - 30, edge - 6, z) * smoothstep(edge + 2, edge - 2, z);
}

export function heightOf(x: number, z: number): number {
  const hills = HILLS.reduce(
    (sum, hill) => sum + hill.height * smoothstep(hill.radius, 2, distance(hill, { x, z })),
    0,
  );
  const crags = crag(x, z, { x: 296, z: 108 }, 20) + crag(x, z, { x: 356, z: 180 }, 16);
  const rolling = (noise(x, z, 30, 4) + 1) * 1.3 + hills;
  const wildness = smoothstep(0, 22, distanceToRect({ x, z }, VILLAGE));
  const shore = shoreGap(x, z);
  return (
    plateau(x, z) + crags + VILLAGE_HEIGHT * smoothstep(0, 5, shore) + rolling * wildness * smoothstep(0, 22, shore)
  );
}
