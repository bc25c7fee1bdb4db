import { isEmpty, type Rect } from "../../world/geometry.ts";
import { forEachTile, type PackedChunk } from "../chunks.ts";
import { Budget, checkCount, checkExtent, LIMITS } from "../limits.ts";
import { MapError, quote, type Source } from "../map-error.ts";
import { type Properties, propertyOf } from "../properties.ts";
import { LayerDocument, LayerName, MapDocument, parseAs, readDocument } from "./documents.ts";
import { ObjectReader, type TiledObject } from "./objects.ts";
import { readChunks } from "./tile-data.ts";
import { GID_MASK, readTileset, type Tileset, type TilesetCache, Tilesets } from "./tilesets.ts";

/** A Tiled map with its references followed and its data decoded, whichever way it was saved. */
export interface TiledMap {
  readonly file: string;
  /** What is ground even without tiles: a finite map has one, an infinite map none, and a world those of its maps. */
  readonly frames: readonly Rect[];
  /** Pixels per cell. */
  readonly tileWidth: number;
  readonly tileHeight: number;
  readonly backgroundColor: string | undefined;
  readonly properties: Properties;
  readonly tilesets: Tilesets;
  /** Bottom first, each group before what it holds. */
  readonly layers: readonly Layer[];
}

/** `visible`, `opacity` and the offsets include those of the groups around it. */
export interface Layer {
  readonly type: LayerDocument["type"];
  readonly name: string;
  /** In lower case. */
  readonly class: string;
  readonly properties: Properties;
  readonly group: Layer | undefined;
  readonly visible: boolean;
  readonly opacity: number;
  readonly offsetX: number;
  readonly offsetY: number;
  readonly chunks: readonly PackedChunk[];
  readonly objects: readonly TiledObject[];
}

/** What the maps of one world have in common while they are read. */
interface SharedReading {
  readonly tilesets: TilesetCache;
  readonly budget: Budget;
}

export const sharedReading = (): SharedReading => ({
  tilesets: new Map(),
  budget: new Budget(),
});

export async function readTiledMap(file: string, shared = sharedReading()): Promise<TiledMap> {
  const map = await readDocument(MapDocument, "map", file, shared.budget);
  if (map.orientation !== "orthogonal") {
    throw new MapError({ file }, `its orientation is ${quote(map.orientation)}; only orthogonal maps are supported.`);
  }
  const frame = frameOf(map);
  if (frame && isEmpty(frame)) throw new MapError({ file }, `its size is ${map.width} × ${map.height} cells.`);
  if (frame) checkExtent({ file }, frame);

  checkCount({ file }, map.tilesets.length, LIMITS.tilesets, "tilesets");
  const tilesetList: Tileset[] = [];
  for (const reference of map.tilesets)
    tilesetList.push(await readTileset(file, reference, shared.tilesets, shared.budget));
  const tilesets = new Tilesets(tilesetList);
  return {
    file,
    frames: frame ? [frame] : [],
    tileWidth: map.tilewidth,
    tileHeight: map.tileheight,
    backgroundColor: map.backgroundcolor,
    properties: map.properties,
    tilesets,
    layers: await readLayers(file, map, tilesets, shared.budget),
  };
}

const frameOf = ({ infinite, width, height }: MapDocument): Rect | undefined =>
  infinite ? undefined : { x: 0, z: 0, width, depth: height };

async function readLayers(file: string, map: MapDocument, tilesets: Tilesets, budget: Budget): Promise<Layer[]> {
  const objectReader = new ObjectReader(file, map, tilesets, budget);
  const frame = frameOf(map);
  const layers: Layer[] = [];

  async function read(value: unknown, group: Layer | undefined, depth: number): Promise<void> {
    const source = { file, layer: parseAs(LayerName, "layer", { file }, value).name };
    if (depth > LIMITS.nesting) throw new MapError(source, `groups are nested more than ${LIMITS.nesting} deep.`);
    checkCount(source, layers.length + 1, LIMITS.layers, "layers");
    budget.layers.spend(source, 1);
    const document = parseAs(LayerDocument, "layer", source, value);
    const chunks = piecesOf(map, document).flatMap(({ data, ...area }) => {
      checkExtent(source, area);
      budget.cells.spend(source, area.width * area.depth);
      const packed = readChunks(source, document, area, data);
      for (const chunk of packed) checkTiles(source, chunk, tilesets, budget);
      return packed;
    });
    const objects: TiledObject[] = [];
    for (const own of document.objects) {
      const object = await objectReader.read(own);
      budget.details.spend(source, 1 + object.shape.points.length + Object.keys(object.properties).length);
      objects.push(object);
    }

    const layer: Layer = {
      type: document.type,
      name: document.name,
      class: layerClassOf(document),
      properties: document.properties,
      group,
      visible: document.visible && (group?.visible ?? true),
      opacity: document.opacity * (group?.opacity ?? 1),
      offsetX: document.offsetx + (group?.offsetX ?? 0),
      offsetY: document.offsety + (group?.offsetY ?? 0),
      chunks: chunks.map((chunk) => ({ ...chunk, frame })),
      objects,
    };
    layers.push(layer);
    for (const child of document.layers) await read(child, layer, depth + 1);
  }

  for (const value of map.layers) await read(value, undefined, 0);
  return layers;
}

/** Layers have no class before Tiled 1.9, so a property can stand in for it. */
function layerClassOf(layer: LayerDocument): string {
  const name = layer.class || propertyOf(layer.properties, "class");
  return typeof name === "string" ? name.trim().toLowerCase() : "";
}

/** A layer's undecoded data: one piece in a finite map, and any number in an infinite one. */
function piecesOf(map: MapDocument, layer: LayerDocument): (Rect & { data: string | unknown[] })[] {
  const { type, chunks, data = [], width = map.width, height = map.height } = layer;
  if (chunks)
    return chunks.map((chunk) => ({
      x: chunk.x,
      z: chunk.y,
      width: chunk.width,
      depth: chunk.height,
      data: chunk.data,
    }));
  const isBlank = (typeof data === "string" ? data.trim() : data).length === 0;
  return type !== "tilelayer" || (map.infinite && isBlank) ? [] : [{ x: 0, z: 0, width, depth: height, data }];
}

function checkTiles(source: Source, chunk: PackedChunk, tilesets: Tilesets, budget: Budget): void {
  const { tilesInUse } = tilesets;
  const isSound = chunk.used.every((gid) => tilesets.tile(gid));
  budget.chunkTiles.spend(source, chunk.used.length);
  budget.details.spend(source, tilesets.tilesInUse - tilesInUse);
  if (isSound) return;
  forEachTile([chunk], chunk, (x, z, gid) => {
    if (tilesets.tile(gid)) return;
    throw new MapError(source, `cell ${x},${z} has the tile id ${gid & GID_MASK}, which no tileset has.`);
  });
}
