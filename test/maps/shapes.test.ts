import assert from "node:assert/strict";
import fc from "fast-check";
import { forEachCoveredCell, shapeOf, snapToCells } from "../../src/maps/shapes.ts";
import { between, forEachCell, type Point } from "../../src/world/geometry.ts";

const GRID = { x: -4, z: -4, width: 8, depth: 8 };

/** The area of a polygon within one cell, by clipping it to each side in turn. */
function areaInCell(polygon: Point[], x: number, z: number): number {
  const sides = [(p) => p.x - x, (p) => x + 1 - p.x, (p) => p.z - z, (p) => z + 1 - p.z];
  const edges = (points: Point[]) => points.map((point, index) => [point, points[(index + 1) % points.length]]);
  const clipped = sides.reduce(
    (points, depth) =>
      edges(points).flatMap(([a, b]) => [
        ...(depth(a) >= 0 ? [a] : []),
        ...(depth(a) * depth(b) < 0 ? [between(a, b, depth(a) / (depth(a) - depth(b)))] : []),
      ]),
    polygon,
  );
  return Math.abs(edges(clipped).reduce((sum, [a, b]) => sum + a.x * b.z - b.x * a.z, 0)) / 2;
}

describe("shapes", () => {
  it("cover exactly the cells that they overlap with positive area", () => {
    // One corner on each of eight rays makes a simple polygon, often concave, with many edges on cell boundaries.
    const rays = [
      [1, 0],
      [1, 1],
      [0, 1],
      [-1, 1],
      [-1, 0],
      [-1, -1],
      [0, -1],
      [1, -1],
    ];
    const halves = (min: number, max: number) => fc.integer({ min, max }).map((value) => value / 2);
    const reaches = fc.array(halves(1, 9), { minLength: 8, maxLength: 8 });
    const property = fc.property(halves(-6, 6), halves(-6, 6), reaches, fc.boolean(), (x, z, reach, isTriangle) => {
      const star = rays.map(([dx, dz], index) => ({ x: x + dx * reach[index], z: z + dz * reach[index] }));
      const polygon = isTriangle ? star.slice(0, 3) : star;
      const covered = new Set();
      const expected = new Set();
      forEachCoveredCell(shapeOf("polygon", polygon), GRID, (column, row) => covered.add(`${column},${row}`));
      forEachCell(GRID, (column, row) => areaInCell(polygon, column, row) > 1e-9 && expected.add(`${column},${row}`));
      assert.deepEqual(covered, expected);
    });
    fc.assert(property, { seed: 1, numRuns: 1000 });
  });

  it("snap a hand-drawn box to the cells that were meant", () => {
    assert.deepEqual(snapToCells({ x: 1.9, z: 3.1, width: 2.2, depth: 0.8 }), { x: 2, z: 3, width: 2, depth: 1 });
    assert.deepEqual(snapToCells({ x: -1, z: 3.7, width: 1, depth: 0.2 }), { x: -1, z: 3, width: 1, depth: 1 });
  });
});
