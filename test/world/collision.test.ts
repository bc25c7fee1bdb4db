import assert from "node:assert/strict";
import { clearance } from "../../sim/checker/motion.ts";
import { MEDIA } from "../../src/world/cells.ts";
import { fits, nearestFit, nudgeClear, sweep } from "../../src/world/collision.ts";
import { between } from "../../src/world/geometry.ts";
import { seededRandom } from "../../src/world/random.ts";
import { gap, isOpen } from "../support/route-judge.ts";
import { level, randomRows } from "../support/route-worlds.ts";

const GRIDS = Number(process.env.SEEDS ?? 30);
const { land } = MEDIA;

/** Random grids away from the origin, with points that often lie on cell edges or exactly a radius from them. */
function forRandomPoints(check) {
  for (let seed = 1; seed <= GRIDS; seed++) {
    const random = seededRandom(seed);
    const grid = level(randomRows(random, 12, 12), { x: -5, z: 3 });
    const along = (start) =>
      start + Math.floor(random() * 12) + ([0, 0.31, 0.5, 0.69][Math.floor(random() * 10)] ?? random());
    const point = () => ({ x: along(grid.x), z: along(grid.z) });
    for (let count = 0; count < 100; count++) check(grid, point(), point(), random);
  }
}

describe("collision", () => {
  it("sweeps to the first contact that a walk in tiny steps finds", () => {
    const seen = new Set();
    forRandomPoints((grid, from, far, random) => {
      const radius = random() < 0.8 ? 0.31 : 0.01;
      if (clearance(grid, "land", from) < radius - 1e-12) return;
      const to = [far, { ...far, x: from.x }, { ...far, z: from.z }, between(from, far, 0.1)][Math.floor(random() * 4)];
      const contact = sweep(grid, land, from, to, radius);
      const roomAt = (fraction) => clearance(grid, "land", between(from, to, fraction));
      const free = contact?.fraction ?? 1;
      const steps = Math.ceil(gap(from, to) * free * 200) + 1;
      const label = JSON.stringify({ from, to, radius });
      for (let step = 0; step <= steps; step++) assert.ok(roomAt((free * step) / steps) > radius - 1e-6, label);
      if (contact) assert.ok(roomAt(free) < radius + 1e-6 && !isOpen(grid, contact.cell.x, contact.cell.z), label);
      seen.add(contact === undefined);
    });
    assert.equal(seen.size, 2);
  });

  it("lets a body that overlaps a wall move along it or away, but no deeper", () => {
    const grid = level(["#", "."]);
    const from = { x: 0.4, z: 1.3 };
    const fractions = [
      { x: 0.6, z: 1.3 },
      { x: 0.4, z: 1.5 },
      { x: 0.6, z: 1.29 },
    ].map((to) => sweep(grid, land, from, to)?.fraction);
    assert.deepEqual(fractions, [undefined, undefined, 0]);
  });

  it("says that a body fits exactly where it is a radius from every wall", () => {
    forRandomPoints((grid, point) =>
      assert.equal(fits(grid, land, point), clearance(grid, "land", point) > 0.31 - 1e-9),
    );
  });

  it("nudges any point of a free cell clear, within that cell", () => {
    forRandomPoints((grid, point) => {
      const cell = [Math.floor(point.x), Math.floor(point.z)];
      if (!isOpen(grid, ...cell)) return;
      const nudged = nudgeClear(grid, land, point);
      assert.ok(clearance(grid, "land", nudged) > 0.31 - 1e-9);
      assert.deepEqual([Math.floor(nudged.x), Math.floor(nudged.z)], cell);
      if (clearance(grid, "land", point) > 0.31) assert.ok(gap(point, nudged) < 1e-9);
    });
  });

  it("finds a fit that no other is much nearer than", () => {
    forRandomPoints((grid, point, other) => {
      const nearest = nearestFit(grid, land, point, 20);
      assert.ok(clearance(grid, "land", nearest) > 0.31 - 1e-9);
      if (fits(grid, land, other)) assert.ok(gap(point, nearest) <= gap(point, other) + 0.15);
    });
  });
});
