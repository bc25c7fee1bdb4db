// Judges routes from the cells alone, with none of the code under test.
import assert from "node:assert/strict";
import { cellAt, MEDIA } from "../../src/world/cells.ts";

const RADIUS = 0.31;

export const gap = (a, b) => Math.hypot(a.x - b.x, a.z - b.z);

export const lengthOf = (points) => points.slice(1).reduce((sum, point, index) => sum + gap(points[index], point), 0);

export const isOpen = (surface, x, z, { mask, want } = MEDIA.land) => (cellAt(surface, x, z) & mask) === want;

function touchesWall(surface, { x, z }, medium, radius) {
  for (let row = Math.floor(z - radius); row <= z + radius; row++) {
    for (let column = Math.floor(x - radius); column <= x + radius; column++) {
      const away = Math.hypot(Math.max(column - x, 0, x - column - 1), Math.max(row - z, 0, z - row - 1));
      if (away < radius && !isOpen(surface, column, row, medium)) return true;
    }
  }
  return false;
}

const inside = (area, { x, z }) => x >= area.x && z >= area.z && x < area.x + area.width && z < area.z + area.depth;

/** The level that a body on this surface is also on, at this point. */
const levelAt = (surface, point) =>
  surface.stairs ? surface.stairs.landings.find(({ area }) => inside(area, point))?.level : surface;

/** The route begins at the start, touches no wall, and changes surface only on landings. */
export function assertWalkable(terrain, from, { points }, { medium = "land", radius = RADIUS } = {}) {
  assert.deepEqual([points[0].x, points[0].z, points[0].surface], [from.x, from.z, from.surface]);
  for (let index = 1; index < points.length; index++) {
    const [a, b] = [points[index - 1], points[index]];
    const surface = terrain.surfaces[b.surface];
    if (a.surface !== b.surface) {
      const shared = levelAt(surface, a);
      assert.ok(shared && shared === levelAt(terrain.surfaces[a.surface], a), `leaps surfaces at ${a.x},${a.z}`);
    }
    const steps = Math.ceil(gap(a, b) / 0.05) || 1;
    for (let step = 0; step <= steps; step++) {
      const spot = { x: a.x + ((b.x - a.x) * step) / steps, z: a.z + ((b.z - a.z) * step) / steps };
      if (touchesWall(surface, spot, MEDIA[medium], radius - 1e-6))
        assert.fail(`touches a wall at ${spot.x},${spot.z}`);
    }
  }
}

export const keyOf = ({ x, z, surface }) => `${surface} ${Math.floor(x)} ${Math.floor(z)}`;

/** The length of the best 8-way path to every reachable cell of every surface, by {@link keyOf}. */
export function floodFrom(terrain, from, medium = MEDIA.land) {
  const first = { x: Math.floor(from.x), z: Math.floor(from.z), surface: from.surface, length: 0 };
  const cells = new Map([[keyOf(first), first]]);
  const queue = [first];
  const offer = (cell) => {
    if (cell.length > (cells.get(keyOf(cell))?.length ?? Infinity) - 1e-9) return;
    cells.set(keyOf(cell), cell);
    queue.push(cell);
  };
  for (const cell of queue) {
    const { x, z, length } = cell;
    const surface = terrain.surfaces[cell.surface];
    const open = (dx, dz) => isOpen(surface, x + dx, z + dz, medium);
    for (const dx of [-1, 0, 1]) {
      for (const dz of [-1, 0, 1]) {
        if (!open(dx, dz) || !open(dx, 0) || !open(0, dz)) continue;
        offer({ x: x + dx, z: z + dz, surface: surface.id, length: length + Math.hypot(dx, dz) });
      }
    }
    const level = levelAt(surface, cell);
    for (const other of level ? [level, ...level.flights] : []) {
      if (levelAt(other, cell) === level) offer({ x, z, surface: other.id, length });
    }
  }
  return cells;
}
