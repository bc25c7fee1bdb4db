import { forEachCell, grow, type Point, type Rect } from "../../../src/world/geometry.ts";
import { RED, translucent } from "../art/palette.ts";
import { type Art, framesOf, Picture, TILE } from "../art/picture.ts";
import { type Group, mapJson, ObjectLayer, TileLayer } from "../tiled/layers.ts";
import { Tileset } from "../tiled/tileset.ts";

export const rect = (x: number, z: number, width: number, depth: number): Rect => ({ x, z, width, depth });

export const collisionLayer = (): TileLayer => new TileLayer("collision", { visible: false });

/** The map under construction: its tilesets, its layers, and ways to put things on them. */
export class Site {
  readonly tilesets = {
    terrain: new Tileset("terrain", 0),
    buildings: new Tileset("buildings", 1),
    smallProps: new Tileset("small-props", 2),
    largeProps: new Tileset("large-props", 3),
    dungeon: new Tileset("dungeon", 4),
    markers: new Tileset("markers", 5),
  };

  /** The ground's layers, bottom first. */
  readonly ground = {
    grass: new TileLayer("grass"),
    soil: new TileLayer("sand and fields"),
    roads: new TileLayer("roads"),
    rock: new TileLayer("cobbles and cliffs"),
    water: new TileLayer("water"),
    details: new TileLayer("flowers and floors"),
    shadows: new TileLayer("shadows"),
    boardwalks: new TileLayer("boardwalks", { properties: { walkable: true } }),
    walls: new TileLayer("walls and furniture"),
    props: new ObjectLayer("trees and props"),
    things: new ObjectLayer("places and things"),
    collision: collisionLayer(),
    height: new TileLayer("height", { class: "height", visible: false }),
  };

  /** Decks and storeys. */
  readonly levels: Group[] = [];
  readonly roofs = new TileLayer("roofs", { class: "roof" });
  readonly above = new TileLayer("above");
  /** Where nothing may grow wild. Not saved. */
  readonly reserved = new TileLayer("reserved");
  readonly solidGid = this.tilesets.markers.gid(new Picture().fill(translucent(RED[2], 0.5)));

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
    this.ground.props.show(
      gid,
      (area.x + area.width / 2) * TILE - width / 2,
      (area.z + area.depth) * TILE,
      width,
      height,
    );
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

  /** The map, its tilesets and their images, by file name. */
  files(): Record<string, string | Buffer> {
    const tilesets = Object.values(this.tilesets);
    const map = mapJson([...Object.values(this.ground), ...this.levels, this.roofs, this.above], tilesets);
    return Object.assign({ "world.tmj": map }, ...tilesets.map((tileset) => tileset.files()));
  }
}
