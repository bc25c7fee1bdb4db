import { Cell, indexOf, setFlag } from "./cells.ts";
import { clamp, forEachCell, lerp, overlap, type Point, type Rect } from "./geometry.ts";
import { pastMiddle, runLength, STEP } from "./stairs.ts";
import type { Level, Stairs, Surface } from "./surface.ts";

export const MAX_SLOPE_DEGREES = 50;
/** The steepest walkable rise per metre. */
export const MAX_GRADE = Math.tan((MAX_SLOPE_DEGREES * Math.PI) / 180);
/** How far a level's terrain can be from its base height, as 16-bit centimetres. */
export const MAX_RELIEF_M = 327;

/** The height in metres. It is continuous over a surface, and from a level onto its flights. */
export function heightAt(surface: Surface, point: Point): number {
  return surface.stairs ? stairsHeight(surface.stairs, point) : levelHeight(surface, point.x, point.z);
}

export function levelHeight(level: Level, x: number, z: number): number {
  const { heights, width, depth } = level;
  if (!heights) return level.baseHeight;
  const u = clamp(x - level.x, 0, width);
  const v = clamp(z - level.z, 0, depth);
  const column = Math.min(Math.floor(u), width - 1);
  const row = Math.min(Math.floor(v), depth - 1);
  const north = row * (width + 1) + column;
  const south = north + width + 1;
  const alongNorth = lerp(heights[north], heights[north + 1], u - column);
  const alongSouth = lerp(heights[south], heights[south + 1], u - column);
  return level.baseHeight + lerp(alongNorth, alongSouth, v - row) / 100;
}

/** A flight has no heights of its own: it spans whatever its two levels have at its ends. */
function stairsHeight(stairs: Stairs, point: Point): number {
  const length = runLength(stairs);
  const climbed = pastMiddle(stairs, point) + length / 2;
  const [lower, upper] = stairs.landings;
  if (climbed <= 0) return levelHeight(lower.level, point.x, point.z);
  if (climbed >= length) return levelHeight(upper.level, point.x, point.z);
  const up = STEP[stairs.up];
  const foot = levelHeight(lower.level, point.x - up.x * climbed, point.z - up.z * climbed);
  const head = levelHeight(upper.level, point.x + up.x * (length - climbed), point.z + up.z * (length - climbed));
  return lerp(foot, head, climbed / length);
}

/** Levels every corner of the cells in `area` at `height` metres. */
export function flatten(level: Level, area: Rect, height: number): void {
  level.heights ??= new Int16Array((level.width + 1) * (level.depth + 1));
  const centimetres = Math.round((height - level.baseHeight) * 100);
  for (let z = area.z; z <= area.z + area.depth; z++) {
    const first = (z - level.z) * (level.width + 1) + area.x - level.x;
    level.heights.fill(centimetres, first, first + area.width + 1);
  }
}

/** Marks the cells in `area` that are steeper than can be walked anywhere within them. */
export function markSteepCells(level: Level, area: Rect = level): void {
  const { heights } = level;
  if (!heights) return;
  const { x, z, width, depth } = overlap(level, area);
  const { cells } = level;
  const stride = level.width + 1;
  const limit = (MAX_GRADE * 100) ** 2;
  for (let row = z - level.z; row < z - level.z + depth; row++) {
    const first = indexOf(level, x, level.z + row);
    for (let cell = first; cell < first + width; cell++) {
      const north = cell + row;
      const south = north + stride;
      const eastward = Math.max(
        Math.abs(heights[north + 1] - heights[north]),
        Math.abs(heights[south + 1] - heights[south]),
      );
      const southward = Math.max(
        Math.abs(heights[south] - heights[north]),
        Math.abs(heights[south + 1] - heights[north + 1]),
      );
      const isSteep = eastward * eastward + southward * southward > limit;
      cells[cell] = isSteep ? cells[cell] | Cell.Steep : cells[cell] & ~Cell.Steep;
    }
  }
}

/** Marks the cells of a flight's run that are steeper than can be walked. */
export function markSteepRun(flight: Surface): void {
  const { stairs } = flight;
  if (!stairs) return;
  forEachCell(stairs.run, (x, z) => {
    const here = stairsHeight(stairs, { x, z });
    const eastward = stairsHeight(stairs, { x: x + 1, z }) - here;
    const southward = stairsHeight(stairs, { x, z: z + 1 }) - here;
    setFlag(flight, x, z, Cell.Steep, eastward ** 2 + southward ** 2 > MAX_GRADE ** 2);
  });
}
