import { resolve } from "node:path";
import type { Point } from "../../world/geometry.ts";
import { messageOf } from "../../world/message-of.ts";
import type { Budget } from "../limits.ts";
import { quote } from "../map-error.ts";
import type { Properties } from "../properties.ts";
import { type Shape, shapeOf } from "../shapes.ts";
import { type MapDocument, type ObjectDocument, readDocument, resolveFrom, TemplateDocument } from "./documents.ts";
import { classOf, GID_MASK, type Tile, type Tilesets } from "./tilesets.ts";

export interface TiledObject {
  readonly id: number;
  readonly name: string;
  readonly class: string;
  readonly properties: Properties;
  readonly shape: Shape;
  readonly visible: boolean;
  readonly gid?: number;
  /** A tile that has no class, and no properties beyond its tile's: nothing a game would want kept secret. */
  readonly isDecoration: boolean;
  /** Why its shape cannot be known. Whether that matters depends on its layer. */
  readonly fault?: string;
}

/** Fills in objects from their templates and tiles, and measures them in metres. */
export class ObjectReader {
  private readonly templates = new Map<string, Promise<ObjectDocument | string>>();
  private readonly file: string;
  private readonly map: MapDocument;
  private readonly tilesets: Tilesets;
  private readonly budget: Budget;

  constructor(file: string, map: MapDocument, tilesets: Tilesets, budget: Budget) {
    this.budget = budget;
    this.file = file;
    this.map = map;
    this.tilesets = tilesets;
  }

  async read(own: ObjectDocument): Promise<TiledObject> {
    const found = own.template ? await this.template(own.template) : {};
    const [template, templateFault] = typeof found === "string" ? [{}, found] : [found];
    const object = { ...template, ...own };
    const { id = 0, name = "", visible = true, gid } = object;
    const tile = gid ? this.tilesets.tile(gid) : undefined;
    const properties = { ...template.properties, ...own.properties };
    const className = classOf(own) || classOf(template) || tile?.class || "";
    return {
      id,
      name,
      class: className,
      properties: { ...tile?.properties, ...properties },
      shape: this.measure(object, tile),
      visible,
      gid,
      isDecoration: !!tile && !templateFault && className === "" && Object.keys(properties).length === 0,
      fault: templateFault ?? (gid && !tile ? `no tileset has its tile id ${gid & GID_MASK}.` : undefined),
    };
  }

  /** The template's object, or why it cannot be had. */
  private template(reference: string): Promise<ObjectDocument | string> {
    const template =
      this.templates.get(reference) ??
      this.readTemplate(resolveFrom(this.file, reference)).catch(
        (error) => `its template ${quote(reference)} cannot be read. ${messageOf(error)}`,
      );
    this.templates.set(reference, template);
    return template;
  }

  /** A template numbers its tile by itself, so the id is translated to the map's numbering. */
  private async readTemplate(file: string): Promise<ObjectDocument> {
    const { object, tileset } = await readDocument(TemplateDocument, "template", file, this.budget);
    if (!object.gid || !tileset?.source) return object;
    const tilesetFile = resolveFrom(file, tileset.source);
    const inMap = this.tilesets.all.find((candidate) => resolve(candidate.file) === tilesetFile);
    if (!inMap) throw new Error(`The map does not use its tileset ${quote(tileset.source)}.`);
    return { ...object, gid: object.gid - tileset.firstgid + inMap.firstGid };
  }

  private measure(object: ObjectDocument, tile: Tile | undefined): Shape {
    const { x = 0, y = 0, rotation = 0 } = object;
    const [kind, corners] = cornersOf(object, tile);
    const [cos, sin] = [Math.cos((rotation * Math.PI) / 180), Math.sin((rotation * Math.PI) / 180)];
    const place = (corner: Pixel): Point => ({
      x: (x + corner.x * cos - corner.y * sin) / this.map.tilewidth,
      z: (y + corner.x * sin + corner.y * cos) / this.map.tileheight,
    });
    return shapeOf(kind, corners.map(place));
  }
}

interface Pixel {
  readonly x: number;
  readonly y: number;
}

/** Relative to the object's position, before rotation. A box runs clockwise from its top left. */
function cornersOf(object: ObjectDocument, tile: Tile | undefined): [Shape["kind"], Pixel[]] {
  if (object.polygon?.length) return ["polygon", object.polygon];
  if (object.polyline?.length) return ["polyline", object.polyline];
  const image = tile?.tileset.tilesById.get(tile.id);
  const width = object.width || image?.width || image?.imagewidth || tile?.tileset.tilewidth || 0;
  const height = object.height || image?.height || image?.imageheight || tile?.tileset.tileheight || 0;
  if (object.point || (width === 0 && height === 0)) return ["point", [{ x: 0, y: 0 }]];

  const [across, down] = object.gid ? anchorOf(tile?.tileset.objectalignment ?? "") : [0, 0];
  const [left, top] = [-across * width, -down * height];
  const corners = [
    { x: left, y: top },
    { x: left + width, y: top },
    { x: left + width, y: top + height },
    { x: left, y: top + height },
  ];
  return [object.ellipse ? "ellipse" : object.capsule ? "capsule" : "rectangle", corners];
}

/** Where in its picture a tile object's position is, as fractions of the width and the height. */
function anchorOf(alignment: string): [number, number] {
  if (alignment === "" || alignment === "unspecified") return [0, 1];
  const along = (start: string, end: string): number =>
    alignment.includes(start) ? 0 : alignment.includes(end) ? 1 : 0.5;
  return [along("left", "right"), along("top", "bottom")];
}
