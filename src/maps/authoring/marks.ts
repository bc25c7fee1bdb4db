import { Cell, type Grid, indexOf, setFlag } from "../../world/cells.ts";
import type { Point } from "../../world/geometry.ts";
import { forEachTile } from "../chunks.ts";
import { Allowance, LIMITS } from "../limits.ts";
import { MapError } from "../map-error.ts";
import { isSet, type Properties } from "../properties.ts";
import { coverCost, forEachCoveredCell, hasArea } from "../shapes.ts";
import type { Layer, TiledMap } from "../tiled/tiled-map.ts";
import type { Tile } from "../tiled/tilesets.ts";
import { hasClass, isBlocking, isWalkable } from "./conventions.ts";
import { Fields, isOfClass } from "./fields.ts";

/** One tile where it lies in a layer. */
export interface TileInfo extends Point {
  /** The names of its layer and its tileset. */
  readonly layer: string;
  readonly tileset: string;
  /** Within its tileset. */
  readonly id: number;
  readonly class: string;
  readonly properties: Properties;
}

export interface MapOptions {
  /** Layers whose tiles and shapes block their cells, besides those that the map itself marks. */
  readonly blockedLayer?: string | readonly string[];
  /** A further folder whose images the map may publish. */
  readonly imageRoot?: string;
  /** Has the last word on each tile: true blocks its cell, false makes it no obstacle, undefined leaves it to the map. */
  readonly isBlocked?: (tile: TileInfo) => boolean | undefined;
}

const SOLID_PROPERTIES = ["collides", "solid", "ge_collide"];

/** Turns a map's marks for walls, water and indoors into the bits of its levels' cells. */
export class MarkPainter {
  private readonly map: TiledMap;
  private readonly blockedLayers: readonly string[];
  private readonly isBlocked: MapOptions["isBlocked"];
  private readonly warnings: string[];
  private readonly allowance = new Allowance(LIMITS.paintedCells, "cells under its shapes");
  private readonly bitsByGid = new Map<number, number>();

  constructor(map: TiledMap, { blockedLayer = [], isBlocked }: MapOptions, warnings: string[]) {
    this.map = map;
    this.blockedLayers = [blockedLayer].flat();
    this.isBlocked = isBlocked;
    this.warnings = warnings;
  }

  paint(grid: Grid, layers: readonly Layer[]): void {
    const blockedByGame: number[] = [];
    for (const layer of layers) {
      const layerBits =
        (isBlocking(layer, this.blockedLayers) ? Cell.Solid : 0) | (hasClass(layer, "water") ? Cell.Water : 0);
      this.paintTiles(grid, layer, layerBits, blockedByGame);
      this.paintObjects(grid, layer, layerBits);
    }
    for (const { chunks } of layers.filter(isWalkable)) {
      forEachTile(chunks, grid, (x, z) => setFlag(grid, x, z, Cell.Solid | Cell.Water, false));
    }
    for (const index of blockedByGame) grid.cells[index] |= Cell.Solid;
  }

  private paintTiles(grid: Grid, layer: Layer, layerBits: number, blockedByGame: number[]): void {
    const marking = layer.chunks.filter(
      ({ used }) => this.isBlocked || used.some((gid) => layerBits | this.bitsOf(gid)),
    );
    forEachTile(marking, grid, (x, z, gid) => {
      const verdict = this.isBlocked?.(this.describe(layer, x, z, gid));
      const bits = layerBits | this.bitsOf(gid);
      grid.cells[indexOf(grid, x, z)] |= verdict === false ? bits & ~Cell.Solid : bits;
      if (verdict) blockedByGame.push(indexOf(grid, x, z));
    });
  }

  private paintObjects(grid: Grid, layer: Layer, layerBits: number): void {
    const source = { file: this.map.file, layer: layer.name };
    for (const object of layer.objects) {
      const { shape, fault } = object;
      const warn = (mistake: string): void =>
        Fields.ofObject({ ...object, layer: layer.name }, this.warnings).warn(mistake);
      // Guessing at a wall would let characters through it.
      if (fault && layerBits & Cell.Solid) throw new MapError(source, `object ${object.id} is a wall, but ${fault}`);
      if (fault) warn(`is incomplete: ${fault}`);

      const bits =
        layerBits | (isOfClass(object, "water") ? Cell.Water : 0) | (isOfClass(object, "indoor") ? Cell.Indoor : 0);
      if (bits === 0) continue;
      if (!hasArea(shape)) warn("has no area, so it marks no cell.");
      this.allowance.spend(source, coverCost(shape, grid));
      forEachCoveredCell(shape, grid, (x, z) => setFlag(grid, x, z, bits, true));
    }
  }

  private bitsOf(gid: number): number {
    let bits = this.bitsByGid.get(gid);
    if (bits === undefined) {
      const { properties, hasCollisionShape } = this.map.tilesets.tile(gid) as Tile;
      const isSolid = hasCollisionShape || SOLID_PROPERTIES.some((name) => isSet(properties, name));
      bits = (isSolid ? Cell.Solid : 0) | (isSet(properties, "water") ? Cell.Water : 0);
      this.bitsByGid.set(gid, bits);
    }
    return bits;
  }

  private describe(layer: Layer, x: number, z: number, gid: number): TileInfo {
    const { tileset, id, class: className, properties } = this.map.tilesets.tile(gid) as Tile;
    return { x, z, layer: layer.name, tileset: tileset.name, id, class: className, properties };
  }
}
