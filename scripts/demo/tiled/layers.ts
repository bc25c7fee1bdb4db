import { deflateSync } from "node:zlib";
import { contains, forEachCell, type Point, type Rect } from "../../../src/world/geometry.ts";
import { TILE } from "../art/picture.ts";
import { type Properties, propertiesJson } from "./properties.ts";
import { type Tileset, tiledJson } from "./tileset.ts";

export const BOUNDS: Rect = { x: 0, z: 0, width: 384, depth: 256 };

interface LayerDetails {
  readonly class?: string;
  readonly visible?: boolean;
  readonly properties?: Properties;
}

/** The next unused ids. */
interface Ids {
  layer: number;
  object: number;
}

export abstract class Layer {
  readonly name: string;
  private readonly details: LayerDetails;

  constructor(name: string, details: LayerDetails = {}) {
    this.name = name;
    this.details = details;
  }

  json(ids: Ids): object {
    const { visible = true, properties, class: type } = this.details;
    const head = { id: ids.layer++, name: this.name, class: type, x: 0, y: 0, opacity: 1, visible };
    return { ...head, properties: propertiesJson(properties), ...this.contents(ids) };
  }

  protected abstract contents(ids: Ids): object;
}

export class TileLayer extends Layer {
  private readonly gids = Buffer.alloc(BOUNDS.width * BOUNDS.depth * 4);

  has(x: number, z: number): boolean {
    return contains(BOUNDS, { x, z }) && this.gids.readUInt32LE((z * BOUNDS.width + x) * 4) !== 0;
  }

  set(x: number, z: number, gid: number): void {
    if (contains(BOUNDS, { x, z })) this.gids.writeUInt32LE(gid, (z * BOUNDS.width + x) * 4);
  }

  fill(area: Rect, gid: number): void {
    forEachCell(area, (x, z) => this.set(x, z, gid));
  }

  protected contents(): object {
    const data = deflateSync(this.gids, { level: 9 }).toString("base64");
    return {
      type: "tilelayer",
      width: BOUNDS.width,
      height: BOUNDS.depth,
      encoding: "base64",
      compression: "zlib",
      data,
    };
  }
}

export class ObjectLayer extends Layer {
  private readonly objects: object[] = [];

  /** A point, or a rectangle, in metres. */
  mark(type: string, name: string, where: Point | Rect, properties?: Properties): void {
    const shape =
      "width" in where
        ? { width: where.width * TILE, height: where.depth * TILE }
        : { width: 0, height: 0, point: true };
    this.add({ name, type, x: where.x * TILE, y: where.z * TILE, ...shape, properties: propertiesJson(properties) });
  }

  /** A tile as an object, in pixels from its bottom left corner. */
  show(gid: number, x: number, y: number, width: number, height: number): void {
    this.add({ gid, x, y, width, height });
  }

  protected contents(ids: Ids): object {
    const objects = this.objects.map((object) => ({ id: ids.object++, ...object }));
    return { type: "objectgroup", draworder: "topdown", objects };
  }

  private add(object: object): void {
    this.objects.push({ ...object, rotation: 0, visible: true });
  }
}

export class Group extends Layer {
  readonly layers: Layer[] = [];

  protected contents(ids: Ids): object {
    return { type: "group", layers: this.layers.map((layer) => layer.json(ids)) };
  }
}

export function mapJson(layers: readonly Layer[], tilesets: readonly Tileset[]): string {
  const ids = { layer: 1, object: 1 };
  const contents = layers.map((layer) => layer.json(ids));
  return tiledJson({
    type: "map",
    version: "1.10",
    orientation: "orthogonal",
    renderorder: "right-down",
    infinite: false,
    width: BOUNDS.width,
    height: BOUNDS.depth,
    tilewidth: TILE,
    tileheight: TILE,
    backgroundcolor: "#1f4236",
    nextlayerid: ids.layer,
    nextobjectid: ids.object,
    tilesets: tilesets.map(({ name, firstGid }) => ({ firstgid: firstGid, source: `${name}.tsj` })),
    layers: contents,
  });
}
