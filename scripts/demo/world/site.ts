import {
  type GroundLayers,
  groundLayers,
  type SkyLayers,
  skyLayers,
} from "../../../src/maps/generate/ground-layers.ts";
import { type Group, type Layer, mapJson, ObjectLayer, TileLayer } from "../../../src/maps/generate/layers.ts";
import { forEachCell, grow, type Point, type Rect } from "../../../src/world/geometry.ts";
import { RED, translucent } from "../art/palette.ts";
import { type Art, framesOf, Picture, TILE } from "../art/picture.ts";
import { Tileset } from "../tiled/tileset.ts";

export const rect = (x: number, z: number, width: number, depth: number): Rect => ({ x, z, width, depth });

type Tilesets = Record<"terrain" | "buildings" | "smallProps" | "largeProps" | "dungeon" | "markers", Tileset>;

const newTilesets = (): Tilesets => ({
  terrain: new Tileset("terrain", 0),
  buildings: new Tileset("buildings", 1),
  smallProps: new Tileset("small-props", 2),
  largeProps: new Tileset("large-props", 3),
  dungeon: new Tileset("dungeon", 4),
  markers: new Tileset("markers", 5),
});

/** A map under construction: its tilesets, its layers, and ways to put things on them. */
export class Site {
  readonly bounds: Rect;
  readonly tilesets: Tilesets;
  readonly ground: GroundLayers;
  /** Decks and storeys. */
  readonly levels: Group[] = [];
  readonly sky: SkyLayers;
  /** Where nothing may grow wild. Not saved. */
  readonly reserved: TileLayer;
  readonly solidGid: number;

  constructor(bounds: Rect, tilesets = newTilesets()) {
    this.bounds = bounds;
    this.tilesets = tilesets;
    this.ground = groundLayers(bounds);
    this.sky = skyLayers(bounds);
    this.reserved = new TileLayer("reserved", bounds);
    this.solidGid = tilesets.markers.gid(new Picture().fill(translucent(RED[2], 0.5)));
  }

  reserve(area: Rect): void {
    this.reserved.fill(area, 1);
  }

  block(area: Rect): void {
    this.ground.collision.fill(area, this.solidGid);
    this.reserve(grow(area, 1));
  }

  /** Cuts a picture into tiles and lays them from a north-west cell. Returns the cells that it spans. */
  stamp(layer: TileLayer, art: Art, x: number, z: number): Rect {
    const frames = framesOf(art);
    const area = rect(x, z, frames[0].width / TILE, frames[0].height / TILE);
    forEachCell(area, (column, row) => {
      const tile = frames.map((frame) => frame.crop((column - x) * TILE, (row - z) * TILE, TILE, TILE));
      if (tile.some(({ pixels }) => pixels.some(Boolean))) layer.set(column, row, this.tilesets.buildings.gid(tile));
    });
    return area;
  }

  /** Stands a prop on the south edge of `area`, where it sorts among the characters. */
  show(art: Art, area: Rect): void {
    const { width, height } = framesOf(art)[0];
    const gid = (width > TILE ? this.tilesets.largeProps : this.tilesets.smallProps).gid(art);
    const x = area.x + (area.width - width / TILE) / 2;
    this.ground.props.objects.push({ gid, x, z: area.z + area.depth, width: width / TILE, depth: height / TILE });
  }

  /** Shows a prop and blocks the cells under it. */
  put(art: Art, x: number, z: number, width = 1, depth = 1): void {
    this.show(art, rect(x, z, width, depth));
    this.block(rect(x, z, width, depth));
  }

  place(name: string, at: Point): void {
    this.ground.things.mark("place", name, at);
    this.reserve(grow(rect(Math.floor(at.x), Math.floor(at.z), 1, 1), 3));
  }

  /** Bottom first. */
  usedLayers(): Layer[] {
    const isUsed = (layer: TileLayer | ObjectLayer): boolean =>
      layer instanceof ObjectLayer ? layer.objects.length > 0 : layer.gids.some(Boolean);
    return [...Object.values(this.ground).filter(isUsed), ...this.levels, ...Object.values(this.sky).filter(isUsed)];
  }

  /** The map, its tilesets and their images, by file name. */
  files(): Record<string, string | Buffer> {
    const tilesets = Object.values(this.tilesets);
    const map = mapJson(this.bounds, this.usedLayers(), tilesets);
    return Object.assign({ "world.tmj": map }, ...tilesets.map((tileset) => tileset.files()));
  }
}
