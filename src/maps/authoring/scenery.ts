import type { SceneryLayer, ScenerySprite, SceneryTile, SceneryTileset } from "../../protocol/scenery.ts";
import { Cell, cellAt, indexOf } from "../../world/cells.ts";
import { distance, forEachCell, headingTo } from "../../world/geometry.ts";
import { seededRandom } from "../../world/random.ts";
import type { Level } from "../../world/surface.ts";
import { Artwork, type MapImage } from "../artwork.ts";
import { type Chunk, pack } from "../chunks.ts";
import type { Shape } from "../shapes.ts";
import { resolveFrom } from "../tiled/documents.ts";
import type { Layer, TiledMap } from "../tiled/tiled-map.ts";
import type { Tileset } from "../tiled/tilesets.ts";
import { warningAt } from "../warnings.ts";
import { isDrawn, roleOf } from "./conventions.ts";

/** Collects what a client needs to draw the map, and nothing else: no names, classes or properties. */
export function readArtwork(
  map: TiledMap,
  images: ReadonlyMap<string, MapImage>,
  surfaces: ReadonlyMap<Layer, number>,
  generated: ReadonlyMap<number, Level>,
  warnings: string[],
): Artwork {
  const { tileWidth, tileHeight, backgroundColor } = map;
  const imageNumbers = new Map(images.keys().map((path, number) => [path, number]));
  const tilesets = map.tilesets.all.map((tileset) => publishTileset(tileset, imageNumbers));
  const layers: SceneryLayer[] = [];
  const scenery = {
    tileWidth,
    tileHeight,
    backgroundColor: backgroundColor && toRgb(backgroundColor),
    tilesets,
    layers,
  };
  const artwork = new Artwork(scenery, images);

  for (const layer of map.layers.filter(isDrawn)) {
    const { opacity, offsetX, offsetY } = layer;
    if (layer.type === "imagelayer") warnings.push(warningAt(layer.name, undefined, "image layers are not drawn."));
    const surface = surfaces.get(layer);
    const decorations = layer.objects.filter((object) => object.visible && object.isDecoration);
    if (surface === undefined || (layer.type !== "tilelayer" && decorations.length === 0)) continue;
    const index = layers.push({ surface, role: roleOf(layer), opacity, offsetX, offsetY }) - 1;
    artwork.addTiles(index, layer.chunks);
    for (const { gid = 0, shape } of decorations) artwork.addSprite({ layer: index, gid, ...placeSprite(shape, map) });
  }

  const [floors, walls, faces] = ["dungeon-floor", "dungeon-wall", "dungeon-wall-face"].map((name) =>
    map.tilesets.gidsOfClass(name),
  );
  for (const [surface, level] of floors.length > 0 ? generated : []) {
    const index = layers.push({ surface, role: "below", opacity: 1, offsetX: 0, offsetY: 0 }) - 1;
    artwork.addTiles(index, pack(tileDungeonFloor(level, floors, walls, faces.length > 0 ? faces : walls)));
  }
  return artwork;
}

function publishTileset(tileset: Tileset, imageNumbers: ReadonlyMap<string, number>): SceneryTileset {
  const numberOf = (image?: string): number | undefined =>
    image ? imageNumbers.get(resolveFrom(tileset.file, image)) : undefined;
  const tiles = tileset.tiles.flatMap((tile): SceneryTile | [] => {
    const { id, x, y, width = tile.imagewidth, height = tile.imageheight } = tile;
    const image = numberOf(tile.image);
    const animation = tile.animation?.map(({ tileid, duration }) => ({ tile: tileid, durationMs: duration }));
    if (image === undefined && !animation?.length) return [];
    return {
      id,
      ...(image !== undefined && { source: { image, x, y, width, height } }),
      ...(animation?.length && { animation }),
    };
  });
  return {
    firstGid: tileset.firstGid,
    // A collection's ids can have gaps.
    tileCount: tileset.tiles.reduce((count, { id }) => Math.max(count, id + 1), tileset.tilecount),
    tileWidth: tileset.tilewidth,
    tileHeight: tileset.tileheight,
    columns: tileset.columns,
    margin: tileset.margin,
    spacing: tileset.spacing,
    offsetX: tileset.tileoffset.x,
    offsetY: tileset.tileoffset.y,
    transparentColor: tileset.transparentcolor && toRgb(tileset.transparentcolor),
    image: numberOf(tileset.image),
    tiles,
  };
}

/** Tiled writes `rrggbb`, `#rrggbb` or `#aarrggbb`. */
const toRgb = (colour: string): string | undefined =>
  /[\da-f]{6}$/i.test(colour) ? `#${colour.slice(-6)}` : undefined;

/** Tiled rotates in pixels, which differs from rotating in metres when cells are not square. */
function placeSprite({ points }: Shape, { tileWidth, tileHeight }: TiledMap): Omit<ScenerySprite, "layer" | "gid"> {
  const [topLeft, topRight = topLeft, , bottomLeft = topLeft] = points.map(({ x, z }) => ({
    x: x * tileWidth,
    z: z * tileHeight,
  }));
  return {
    x: bottomLeft.x / tileWidth,
    z: bottomLeft.z / tileHeight,
    width: distance(topLeft, topRight) / tileWidth,
    depth: distance(topLeft, bottomLeft) / tileHeight,
    rotation: headingTo(topLeft, topRight),
  };
}

function tileDungeonFloor(level: Level, floors: number[], walls: number[], faces: number[]): Chunk {
  const { x, z, width, depth } = level;
  const random = seededRandom(level.floor);
  const gids = new Uint32Array(width * depth);
  const isDug = (column: number, row: number): boolean => !(cellAt(level, column, row) & (Cell.Void | Cell.Solid));
  forEachCell(level, (column, row) => {
    if (cellAt(level, column, row) & Cell.Void) return;
    const variants = isDug(column, row) ? floors : isDug(column, row + 1) ? faces : walls;
    gids[indexOf(level, column, row)] = variants[Math.floor(random() * variants.length)] ?? 0;
  });
  return { x, z, width, depth, gids };
}
