import { deflateSync } from "node:zlib";
import { indexOf } from "../../world/cells.ts";
import { contains, forEachCell, type Point, type Rect } from "../../world/geometry.ts";
import { type Properties, propertiesJson } from "./properties.ts";

// Maps that are drawn by code, and saved as Tiled saves them. Positions are the world's, in cells.

/** Pixels per cell in the demo's tilesets. */
export const TILE = 16;

interface LayerDetails {
  readonly class?: string;
  readonly visible?: boolean;
  readonly properties?: Properties;
  /** Pixels. */
  readonly offsetX?: number;
}

/** One map while it is being saved. */
interface Saving {
  readonly origin: Point;
  nextLayerId: number;
  nextObjectId: number;
}

export abstract class Layer {
  readonly name: string;
  private readonly details: LayerDetails;

  constructor(name: string, details: LayerDetails = {}) {
    this.name = name;
    this.details = details;
  }

  json(saving: Saving): object {
    const { visible = true, class: type, offsetX: offsetx } = this.details;
    // Before 1.9, Tiled drops a layer's class when it saves, but keeps a property.
    const properties = type ? { class: type, ...this.details.properties } : this.details.properties;
    const head = { id: saving.nextLayerId++, name: this.name, class: type, x: 0, y: 0, offsetx, opacity: 1, visible };
    return { ...head, properties: propertiesJson(properties), ...this.contents(saving) };
  }

  protected abstract contents(saving: Saving): object;
}

/** It ignores whatever is drawn outside its bounds. */
export class TileLayer extends Layer {
  readonly gids: Uint32Array;
  private readonly bounds: Rect;

  constructor(name: string, bounds: Rect, details?: LayerDetails) {
    super(name, details);
    this.bounds = bounds;
    this.gids = new Uint32Array(bounds.width * bounds.depth);
  }

  has(x: number, z: number): boolean {
    return contains(this.bounds, { x, z }) && this.gids[indexOf(this.bounds, x, z)] !== 0;
  }

  set(x: number, z: number, gid: number): void {
    if (contains(this.bounds, { x, z })) this.gids[indexOf(this.bounds, x, z)] = gid;
  }

  fill(area: Rect, gid: number): void {
    forEachCell(area, (x, z) => this.set(x, z, gid));
  }

  protected contents(): object {
    const { width, depth: height } = this.bounds;
    const data = deflateSync(this.gids).toString("base64");
    return { type: "tilelayer", width, height, encoding: "base64", compression: "zlib", data };
  }
}

/** A point, a rectangle, or a tile that stands on its bottom left corner. */
export interface DrawnObject extends Point, Partial<Pick<Rect, "width" | "depth">> {
  readonly type?: string;
  readonly name?: string;
  readonly gid?: number;
  readonly properties?: Properties;
}

export class ObjectLayer extends Layer {
  readonly objects: DrawnObject[] = [];

  mark(type: string, name: string, where: Point | Rect, properties?: Properties): void {
    this.objects.push({ ...where, type, name, properties });
  }

  protected contents(saving: Saving): object {
    const objects = this.objects.map(({ name, type, gid, x, z, width, depth = 0, properties }) => ({
      id: saving.nextObjectId++,
      name,
      type,
      gid,
      x: (x - saving.origin.x) * TILE,
      y: (z - saving.origin.z) * TILE,
      width: (width ?? 0) * TILE,
      height: depth * TILE,
      point: width === undefined || undefined,
      properties: propertiesJson(properties),
      rotation: 0,
      visible: true,
    }));
    return { type: "objectgroup", draworder: "topdown", objects };
  }
}

export class Group extends Layer {
  readonly layers: Layer[] = [];

  protected contents(saving: Saving): object {
    return { type: "group", layers: this.layers.map((layer) => layer.json(saving)) };
  }
}

export interface TilesetLink {
  readonly name: string;
  readonly firstGid: number;
}

/** The text of a .tmj. `tilesetFolder` leads from the map to its tilesets, and ends with a slash. */
export function mapJson(
  bounds: Rect,
  layers: readonly Layer[],
  tilesets: readonly TilesetLink[],
  tilesetFolder = "",
): string {
  const saving = { origin: bounds, nextLayerId: 1, nextObjectId: 1 };
  const contents = layers.map((layer) => layer.json(saving));
  return tiledJson({
    type: "map",
    version: "1.10",
    orientation: "orthogonal",
    renderorder: "right-down",
    infinite: false,
    width: bounds.width,
    height: bounds.depth,
    tilewidth: TILE,
    tileheight: TILE,
    backgroundcolor: "#1f4236",
    nextlayerid: saving.nextLayerId,
    nextobjectid: saving.nextObjectId,
    tilesets: tilesets.map(({ name, firstGid }) => ({ firstgid: firstGid, source: `${tilesetFolder}${name}.tsj` })),
    layers: contents,
  });
}

/** One layer, object or tile to a line, which keeps files small and their diffs readable. */
export const tiledJson = (value: object): string => `${JSON.stringify(value).replaceAll('{"id":', '\n{"id":')}\n`;
