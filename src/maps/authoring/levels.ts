import { Cell, cellAt, type Grid, indexOf, setFlag } from "../../world/cells.ts";
import { centreOf, forEachCell, overlap, type Rect, union } from "../../world/geometry.ts";
import { levelHeight, markSteepCells } from "../../world/heights.ts";
import type { Level } from "../../world/surface.ts";
import { boundsOfTiles, forEachTile, type PackedChunk, unpack } from "../chunks.ts";
import { FLOOR_HEIGHT_M } from "../draft.ts";
import { Allowance, checkExtent, LIMITS } from "../limits.ts";
import { MapError, quote, type Source } from "../map-error.ts";
import { sharedCells } from "../shared-memory.ts";
import type { TiledObject } from "../tiled/objects.ts";
import type { Layer, TiledMap } from "../tiled/tiled-map.ts";
import { isLevelGroup, roleOf } from "./conventions.ts";
import { Fields, faultOfName, isOfClass } from "./fields.ts";
import { type MapOptions, MarkPainter } from "./marks.ts";
import { shapeRelief } from "./relief.ts";

export interface DrawnLevel {
  readonly level: Level;
  /** Bottom first. */
  readonly layers: readonly Layer[];
}

const MAX_FLOOR = 100;
const MAX_HEIGHT_M = 10_000;

/** Makes the ground, and a level of each storey, deck and dungeon floor. A level's index is its surface id. */
export class LevelReader {
  private readonly cellAllowance = new Allowance(LIMITS.worldCells, "cells in its levels");
  private readonly levelAllowance = new Allowance(LIMITS.levels, "levels");
  private readonly map: TiledMap;
  private readonly painter: MarkPainter;
  private readonly warnings: string[];
  private readonly names = new Set(["ground"]);

  constructor(map: TiledMap, options: MapOptions, warnings: string[]) {
    this.map = map;
    this.painter = new MarkPainter(map, options, warnings);
    this.warnings = warnings;
  }

  read(): DrawnLevel[] {
    const layersByGroup = Map.groupBy(this.map.layers, levelGroupOf);
    const ground = this.readGround(layersByGroup.get(undefined) ?? []);
    const entrances = ground.layers.flatMap((layer) => layer.objects).filter((object) => isOfClass(object, "dungeon"));
    const others = [...layersByGroup].flatMap(
      ([group, layers]) => (group && this.readGroup(group, layers, ground.level, entrances)) ?? [],
    );
    return [ground, ...others];
  }

  /** Counts a level against the map's limits. */
  admit(source: Source, area: Rect): void {
    checkExtent(source, area);
    this.levelAllowance.spend(source, 1);
    this.cellAllowance.spend(source, area.width * area.depth);
  }

  private readGround(layers: readonly Layer[]): DrawnLevel {
    const unframed = layers.flatMap((layer) => layer.chunks).filter((chunk) => !chunk.frame);
    const grid = this.cover(this.map, unframed, this.map.frames);
    if (!grid)
      throw new MapError(this.map, "it is an infinite map with no tiles on the ground, so nothing is walkable.");
    return this.fill({ name: "ground", floor: 0, baseHeight: 0, ...grid }, layers);
  }

  private readGroup(
    group: Layer,
    layers: readonly Layer[],
    ground: Level,
    entrances: TiledObject[],
  ): DrawnLevel | undefined {
    const fields = Fields.ofGroup(group, this.warnings);
    const underfoot = layers.filter((layer) => roleOf(layer) !== "roof" && roleOf(layer) !== "above");
    const grid = this.cover(
      { file: this.map.file, layer: group.name },
      underfoot.flatMap((layer) => layer.chunks),
    );
    if (!grid) return fields.warn("has no tiles to stand on; it is left out.");
    const name = fields.claimName(this.names, group.class);
    const height = fields.number("height", -MAX_HEIGHT_M, MAX_HEIGHT_M);
    if (group.class === "deck") {
      const baseHeight = height ?? 0;
      if (baseHeight <= meanHeightUnder(grid, ground)) fields.warn(`is at ${baseHeight} m, no higher than the ground.`);
      return this.fill({ name, floor: 0, baseHeight, ...grid }, layers);
    }

    forEachCovered(grid, grid, (x, z) => setFlag(grid, x, z, Cell.Indoor, true));
    if (group.class === "storey") {
      const floor = fields.whole("floor", 1, MAX_FLOOR) ?? 1;
      const baseHeight = height ?? meanHeightUnder(grid, ground) + floor * FLOOR_HEIGHT_M;
      forEachCovered(grid, ground, (x, z) => setFlag(ground, x, z, Cell.Indoor, true));
      return this.fill({ name, floor, baseHeight, ...grid }, layers);
    }

    const floor = fields.whole("floor", -MAX_FLOOR, -1) ?? -1;
    const wanted = fields.text("dungeon") || (entrances.length === 1 ? entrances[0].name.trim() : "");
    const dungeon = wanted === "" || faultOfName(wanted) ? name : wanted;
    const entrance = entrances.find((object) => object.name.trim() === dungeon);
    if (!entrance) fields.warn(`has no entrance: no dungeon object on the ground is named ${quote(dungeon)}.`);
    const { x, z } = centreOf(entrance?.shape ?? grid);
    const baseHeight = height ?? levelHeight(ground, x, z) + floor * FLOOR_HEIGHT_M;
    return this.fill({ name, floor, dungeon, baseHeight, ...grid }, layers);
  }

  /** A grid that is void except in the frames and where the chunks have tiles. */
  private cover(source: Source, chunks: readonly PackedChunk[], frames: readonly Rect[] = []): Grid | undefined {
    const areas = [...frames, ...chunks.flatMap((chunk) => boundsOfTiles(unpack(chunk), chunk.frame) ?? [])];
    if (areas.length === 0) return undefined;
    const area = areas.reduce(union, areas[0]);
    this.admit(source, area);
    const grid = { ...area, cells: sharedCells(area.width * area.depth).fill(Cell.Void) };
    for (const { x, z, width, depth } of frames) {
      for (let row = z; row < z + depth; row++)
        grid.cells.fill(0, indexOf(grid, x, row), indexOf(grid, x + width, row));
    }
    forEachTile(chunks, grid, (x, z) => setFlag(grid, x, z, Cell.Void, false));
    return grid;
  }

  private fill(level: Level, layers: readonly Layer[]): DrawnLevel {
    this.painter.paint(level, layers);
    shapeRelief(level, layers, this.map.tilesets, this.warnings);
    markSteepCells(level);
    return { level, layers };
  }
}

function levelGroupOf(layer: Layer | undefined): Layer | undefined {
  return !layer || isLevelGroup(layer) ? layer : levelGroupOf(layer.group);
}

function forEachCovered(grid: Grid, within: Rect, visit: (x: number, z: number) => void): void {
  forEachCell(overlap(grid, within), (x, z) => {
    if (!(cellAt(grid, x, z) & Cell.Void)) visit(x, z);
  });
}

/** To the centimetre. */
function meanHeightUnder(grid: Grid, ground: Level): number {
  let sum = 0;
  let count = 0;
  forEachCovered(grid, grid, (x, z) => {
    sum += levelHeight(ground, x + 0.5, z + 0.5);
    count++;
  });
  return Math.round((sum / count) * 100) / 100;
}
