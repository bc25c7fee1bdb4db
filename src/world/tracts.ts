import { centreOf, clamp, distanceToRect, forEachCell, grow, isEmpty, overlap, type Rect, union } from "./geometry.ts";
import type { Spot, Surface } from "./surface.ts";
import type { Terrain } from "./terrain.ts";

/** The side of a region in metres. Region (0, 0) starts at the origin. */
export const REGION_SIZE = 128;

/** What one room is in charge of: a region of a map with all its storeys, or a dungeon with all its floors. */
export interface Tract {
  /** `town/1,0` or `town/#crypt`. */
  readonly key: string;
  readonly map: string;
  /** The id of the dungeon's entrance, if it is one. */
  readonly dungeon?: string;
  /** A region's square, or where a dungeon meets the surface. */
  readonly area: Rect;
}

/** Divides a map into tracts, and measures the way between them. */
export class Tracts {
  readonly byKey = new Map<string, Tract>();
  private readonly terrain: Terrain;
  private readonly grid: Rect;
  private readonly regions: Tract[] = [];
  /** For each dungeon, the flights that lead out of it. */
  private readonly dungeons = new Map<string, { tract: Tract; exits: Surface[] }>();

  constructor(map: string, terrain: Terrain) {
    this.terrain = terrain;
    this.grid = regionsOver(terrain.bounds);
    forEachCell(this.grid, (x, z) => {
      const area = { x: x * REGION_SIZE, z: z * REGION_SIZE, width: REGION_SIZE, depth: REGION_SIZE };
      this.regions.push({ key: `${map}/${x},${z}`, map, area });
    });
    for (const [dungeon, surfaces] of Map.groupBy(terrain.surfaces, (surface) => surface.dungeon)) {
      if (dungeon === undefined) continue;
      const exits = surfaces.filter(({ stairs }) => stairs?.landings.some(({ level }) => level.dungeon === undefined));
      const { x, z, width, depth } = exits.reduce<Rect>(union, exits[0] ?? surfaces[0]);
      this.dungeons.set(dungeon, {
        tract: { key: `${map}/#${dungeon}`, map, dungeon, area: { x, z, width, depth } },
        exits,
      });
    }
    for (const tract of [...this.regions, ...this.dungeons.values().map(({ tract }) => tract)])
      this.byKey.set(tract.key, tract);
  }

  at(spot: Spot): Tract {
    const { dungeon } = this.terrain.surfaces[spot.surface];
    return (dungeon === undefined ? undefined : this.dungeons.get(dungeon)?.tract) ?? this.regionAt(spot.x, spot.z);
  }

  /** Metres from a spot to the nearest part of a tract: 0 inside it, and Infinity from deep in a dungeon. */
  distanceTo(tract: Tract, spot: Spot): number {
    const surface = this.terrain.surfaces[spot.surface];
    if (surface.dungeon === undefined) {
      if (tract.dungeon === undefined) return distanceToRect(spot, tract.area);
      return Math.min(...this.exitsOf(tract.dungeon).map((exit) => distanceToRect(spot, exit)));
    }
    if (tract.dungeon !== undefined) return tract.dungeon === surface.dungeon ? 0 : Infinity;
    const levels = surface.stairs?.landings.map(({ level }) => level) ?? [surface];
    const waysOut = this.exitsOf(surface.dungeon).filter((exit) =>
      levels.some(({ flights }) => flights.includes(exit)),
    );
    return Math.min(...waysOut.map((exit) => distanceToRect(spot, exit) + distanceToRect(centreOf(exit), tract.area)));
  }

  /** The tracts from which something could be seen in this one. */
  around(tract: Tract): Tract[] {
    const surroundings = grow(tract.area, REGION_SIZE / 2);
    return [...this.byKey.values().filter((other) => other !== tract && !isEmpty(overlap(other.area, surroundings)))];
  }

  private exitsOf(dungeon: string): Surface[] {
    return this.dungeons.get(dungeon)?.exits ?? [];
  }

  /** The nearest region, for a point off the map. */
  private regionAt(x: number, z: number): Tract {
    const { grid } = this;
    const column = clamp(Math.floor(x / REGION_SIZE) - grid.x, 0, grid.width - 1);
    const row = clamp(Math.floor(z / REGION_SIZE) - grid.z, 0, grid.depth - 1);
    return this.regions[row * grid.width + column];
  }
}

/** The regions that some cells lie in, in region coordinates. */
function regionsOver({ x, z, width, depth }: Rect): Rect {
  const [left, top] = [Math.floor(x / REGION_SIZE), Math.floor(z / REGION_SIZE)];
  const [right, bottom] = [Math.ceil((x + width) / REGION_SIZE), Math.ceil((z + depth) / REGION_SIZE)];
  return { x: left, z: top, width: right - left, depth: bottom - top };
}
