import {
  Cell,
  cellAt,
  contains,
  forEachCell,
  grow,
  type Point,
  type Rect,
  type SceneryRegion,
  type Surface,
} from "footfall/client";
import type Phaser from "phaser";
import { depthOf, OVERHEAD, standingDepth } from "../view/depths.ts";
import { isDeck, type Sight } from "../view/sight.ts";
import type { Art } from "./art.ts";
import type { Brush } from "./canvas.ts";
import { cellKey, connectedCells, touches } from "./cells.ts";
import { paintFlight } from "./flights.ts";
import { type Piece, Pieces } from "./pieces.ts";
import { paintPlainCell } from "./plain.ts";
import { plainCellsIn } from "./plain-cells.ts";
import { paintShade } from "./relief.ts";
import { type Stamp, type Stamps, stampsIn } from "./stamps.ts";

/** A tile that gives light indoors and underground. */
export interface Fire extends Point {
  readonly level: number;
  readonly reachM: number;
}

/** A fire is an animated tile with at least this share of flame. The more it has, the further it shines. */
const MIN_FLAME = 0.01;
const FIRE_REACH_M = { least: 2, perRootOfFlame: 14, most: 8 } as const;

/** A piece, and what decides whether it shows. */
export interface Part {
  readonly piece: Piece;
  /** A point in the building that it lifts away with. */
  readonly anchor: Point;
  readonly isRoof: boolean;
  readonly opacity: number;
}

/** Makes the images for one square of one level. */
export class ChunkMaker {
  private readonly pieces: Pieces;
  private readonly things: Phaser.Textures.Texture;
  private readonly art: Art;
  private readonly sight: Sight;

  constructor(scene: Phaser.Scene, art: Art, sight: Sight) {
    this.pieces = new Pieces(scene, art);
    this.things = scene.textures.get("things");
    this.art = art;
    this.sight = sight;
  }

  make(level: Surface, area: Rect, regions: readonly SceneryRegion[]): { parts: Part[]; fires: Fire[] } {
    const { stamps, missing } = stampsIn(area, level.id, regions, this.art);
    const { below = [], sorted = [], above = [], roof = [] } = Object.groupBy(stamps, ({ layer }) => layer.role);
    const parts: Part[] = [];
    const add = (piece: Piece, depth: number, anchor: Point, isRoof = false, opacity = 1): void => {
      piece.image.setDepth(depth);
      parts.push({ piece, anchor, isRoof, opacity });
    };
    const tilesOnly = (group: readonly Stamp[]): Piece => this.pieces.flat(area, group, (_, paint) => paint());
    const standingIn = (group: readonly Stamp[], has: Section["has"]): Stamp[] =>
      group.filter(({ foot }) => has(foot.x, foot.z));

    // One storey can span several buildings, and each must lift away by itself.
    const sections =
      level.floor > 0
        ? this.buildingsIn(area, (x, z) => !(cellAt(level, x, z) & Cell.Void))
        : [{ anchor: area, has: () => true }];
    for (const { anchor, has } of sections) {
      const floor = this.floor(level, area, { stamps: standingIn(below, has), missing }, has);
      add(floor, depthOf(level, "floor"), anchor);
      const overhead = standingIn(above, has);
      if (overhead.length > 0) add(tilesOnly(overhead), depthOf(level, "above"), anchor);
    }
    for (const stamp of sorted) {
      if (!contains(area, stamp.foot)) continue;
      const depth = standingDepth(level, stamp.foot.z);
      add(this.pieces.standing(stamp), depth, stamp.foot, false, stamp.layer.opacity);
    }

    const roofed = new Set(roof.map(({ foot }) => cellKey(foot.x, foot.z)));
    for (const { anchor, has } of roof.length > 0 ? this.buildingsIn(area, (x, z) => roofed.has(cellKey(x, z))) : []) {
      add(tilesOnly(standingIn(roof, has)), OVERHEAD.roofs + level.floor / 1000, anchor, true);
    }
    return { parts, fires: [...below, ...sorted].flatMap((stamp) => this.fireOf(stamp, level, area) ?? []) };
  }

  private fireOf({ gid, foot }: Stamp, level: Surface, area: Rect): Fire | undefined {
    if (!contains(area, foot) || !this.art.tilesets.tile(gid)?.animation) return undefined;
    const { flame } = this.art.swatches.of(gid);
    if (flame < MIN_FLAME) return undefined;
    const { least, perRootOfFlame, most } = FIRE_REACH_M;
    // Just before the tile, since a torch's own cell is a wall.
    return {
      x: foot.x,
      z: foot.z + 0.1,
      level: level.id,
      reachM: Math.min(least + perRootOfFlame * Math.sqrt(flame), most),
    };
  }

  /** The buildings in and around `area` that have a cell which passes `test`. */
  private buildingsIn(area: Rect, test: (x: number, z: number) => boolean): Section[] {
    const around = grow(area, this.art.tilesets.reach);
    const sections: Section[] = [];
    forEachCell(around, (x, z) => {
      if (!test(x, z) || sections.some(({ has }) => has(x, z))) return;
      const cells = connectedCells({ x, z }, around, (...cell) => test(...cell) || this.sight.isBuilding(...cell));
      sections.push({ anchor: { x, z }, has: (...point) => cells.has(cellKey(...point)) });
    });
    return sections;
  }

  private floor(level: Surface, area: Rect, tiles: Stamps, has: Section["has"]): Piece {
    const hasLayers = this.art.scenery.layers.some(({ surface }) => surface === level.id);
    const plain = plainCellsIn(area, level, this.sight.terrain, tiles, hasLayers);
    const decks = level.id === 0 ? this.sight.terrain.surfaces.filter(isDeck) : [];
    const paintPlain = (brush: Brush, cells: [number, number][]): void => {
      for (const [x, z] of cells) if (has(x, z)) paintPlainCell(brush, level, x, z);
    };
    return this.pieces.flat(area, tiles.stamps, (brush, paintTiles) => {
      paintPlain(brush, plain.under);
      paintTiles();
      paintPlain(brush, plain.over);
      paintShade(brush, level, area, decks);
      for (const { stairs } of level.flights) {
        // A ramp to a deck is painted once, on the ground.
        if (stairs && touches(stairs.run, area) && !(isDeck(level) && stairs.lower === 0)) {
          paintFlight(brush, stairs, level, this.things);
        }
      }
    });
  }
}

/** The cells of a chunk that show or lift away together. */
interface Section {
  readonly anchor: Point;
  has(x: number, z: number): boolean;
}
