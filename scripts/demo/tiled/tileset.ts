import type { Brush } from "../../../src/maps/generate/brush.ts";
import { tiledJson } from "../../../src/maps/generate/layers.ts";
import { type Properties, propertiesJson } from "../../../src/maps/generate/properties.ts";
import { type Art, framesOf, type Picture, sheetOf } from "../art/picture.ts";

export interface TileDetails {
  readonly class?: string;
  readonly properties?: Properties;
  readonly frameMs?: number;
}

/** The ids set aside for each tileset, since a map uses them before the sheets are complete. */
const MAX_TILES = 1024;
const COLUMNS = 16;
const DEFAULT_FRAME_MS = 160;
/** The order in which Tiled lists a tile's sides and corners, as our corner bits; sides are unused. */
const WANG_ORDER = [0, 2, 0, 8, 0, 4, 0, 1];

/** A sheet that grows as pictures are used, and holds each one once. */
export class Tileset {
  readonly name: string;
  readonly firstGid: number;
  readonly brushes: Record<string, Brush> = {};
  private readonly pictures: Picture[] = [];
  private readonly tiles: object[] = [];
  private readonly wangsets: object[] = [];
  private readonly ids = new Map<string, number>();

  constructor(name: string, index: number) {
    this.name = name;
    this.firstGid = 1 + index * MAX_TILES;
  }

  /** The tile's id in the map. */
  gid(art: Art, details: TileDetails = {}): number {
    const all = framesOf(art);
    const looks = all.map(({ pixels }) => Buffer.from(pixels.buffer).toString("latin1"));
    const key = JSON.stringify(details) + looks.join();
    const id = this.ids.get(key) ?? this.append(new Set(looks).size > 1 ? all : [all[0]], details);
    this.ids.set(key, id);
    return this.firstGid + id;
  }

  /** Lets Tiled's terrain brush paint with these tiles, which are listed by their covered corners. */
  addBrush(name: string, gidsByCorners: Brush): void {
    const wangtiles = gidsByCorners.flatMap((gids, corners) =>
      [...new Set(gids)].map((gid) => ({
        tileid: gid - this.firstGid,
        wangid: WANG_ORDER.map((bit) => (corners & bit ? 1 : 0)),
      })),
    );
    const colors = [{ name, color: "#ff0000", probability: 1, tile: -1 }];
    this.brushes[name] = gidsByCorners;
    this.wangsets.push({ name, type: "corner", tile: wangtiles.at(-1)?.tileid, colors, wangtiles });
  }

  /** The .tsj and its image, by file name. */
  files(): Record<string, string | Buffer> {
    const sheet = sheetOf(this.pictures, COLUMNS);
    const { width, height } = this.pictures[0];
    const tileset = {
      type: "tileset",
      version: "1.10",
      name: this.name,
      image: `${this.name}.png`,
      imagewidth: sheet.width,
      imageheight: sheet.height,
      tilewidth: width,
      tileheight: height,
      tilecount: (COLUMNS * sheet.height) / height,
      columns: COLUMNS,
      margin: 0,
      spacing: 0,
      tiles: this.tiles,
      wangsets: this.wangsets,
    };
    return { [`${this.name}.tsj`]: tiledJson(tileset), [tileset.image]: sheet.toPng() };
  }

  private append(frames: readonly Picture[], { class: type, properties, frameMs }: TileDetails): number {
    const id = this.pictures.length;
    if (this.pictures.push(...frames) > MAX_TILES) throw new RangeError(`"${this.name}" has over ${MAX_TILES} tiles.`);
    const duration = frameMs ?? DEFAULT_FRAME_MS;
    const animation = frames.length > 1 ? frames.map((_, index) => ({ tileid: id + index, duration })) : undefined;
    if (type || properties || animation)
      this.tiles.push({ id, type, properties: propertiesJson(properties), animation });
    return id;
  }
}
