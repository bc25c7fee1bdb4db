import { messageOf } from "../../world/message-of.ts";
import type { Budget } from "../limits.ts";
import { MapError, quote } from "../map-error.ts";
import type { Properties } from "../properties.ts";
import {
  parseAs,
  readDocument,
  resolveFrom,
  type TileDocument,
  TilesetDocument,
  type TilesetReference,
} from "./documents.ts";

/** Leaves out the bits that flip and rotate a tile. */
export const GID_MASK = 0x0fff_ffff;

export interface Tileset extends TilesetDocument {
  readonly firstGid: number;
  /** The absolute path of the file that holds it, which its images are relative to. */
  readonly file: string;
  readonly tilesById: ReadonlyMap<number, TileDocument>;
}

export interface Tile {
  readonly tileset: Tileset;
  /** Within its tileset. */
  readonly id: number;
  readonly class: string;
  readonly properties: Properties;
  readonly hasCollisionShape: boolean;
}

/** By file, so that the maps of a world read each tileset once. */
export type TilesetCache = Map<string, Omit<Tileset, "firstGid">>;

export async function readTileset(
  mapFile: string,
  reference: TilesetReference,
  cache: TilesetCache,
  budget: Budget,
): Promise<Tileset> {
  const { source, firstgid: firstGid } = reference;
  if (source === undefined) {
    return { ...indexTiles(parseAs(TilesetDocument, "tileset", { file: mapFile }, reference), mapFile), firstGid };
  }
  const file = resolveFrom(mapFile, source);
  const refuse = (error: unknown): never => {
    throw new MapError({ file: mapFile }, `its tileset ${quote(source)} cannot be read. ${messageOf(error)}`);
  };
  const tileset =
    cache.get(file) ?? indexTiles(await readDocument(TilesetDocument, "tileset", file, budget).catch(refuse), file);
  cache.set(file, tileset);
  return { ...tileset, firstGid };
}

const indexTiles = (document: TilesetDocument, file: string): Omit<Tileset, "firstGid"> => ({
  ...document,
  ...sheetSize(document),
  file,
  tilesById: new Map(document.tiles.map((tile) => [tile.id, tile])),
});

/** Older files leave the counts to be worked out from the image. */
function sheetSize(tileset: TilesetDocument): { columns: number; tilecount: number } {
  const { margin, spacing } = tileset;
  const tilesIn = (pixels: number, tile: number): number =>
    tile === 0 ? 0 : Math.max(0, Math.floor((pixels - margin + spacing) / (tile + spacing)));
  const columns = tileset.columns || tilesIn(tileset.imagewidth, tileset.tilewidth);
  return {
    columns,
    tilecount: Math.max(tileset.tilecount, columns * tilesIn(tileset.imageheight, tileset.tileheight)),
  };
}

/** A map's tilesets, looked up by global tile id. */
export class Tilesets {
  /** By first global id. */
  readonly all: readonly Tileset[];
  private readonly found = new Map<number, Tile | undefined>();

  constructor(tilesets: readonly Tileset[]) {
    this.all = tilesets.toSorted((a, b) => a.firstGid - b.firstGid);
  }

  /** How many different tiles have been looked up. */
  get tilesInUse(): number {
    return this.found.size;
  }

  tile(flippedGid: number): Tile | undefined {
    const gid = flippedGid & GID_MASK;
    if (!this.found.has(gid)) this.found.set(gid, this.lookUp(gid));
    return this.found.get(gid);
  }

  gidsOfClass(name: string): number[] {
    return this.all.flatMap(({ firstGid, tiles }) =>
      tiles.filter((tile) => classOf(tile).toLowerCase() === name).map((tile) => firstGid + tile.id),
    );
  }

  private lookUp(gid: number): Tile | undefined {
    const tileset = this.all.findLast(({ firstGid }) => firstGid <= gid);
    if (!tileset) return undefined;
    const id = gid - tileset.firstGid;
    const tile = tileset.tilesById.get(id);
    // A sheet that states no size at all may hold any id.
    const isOnSheet = tileset.image !== undefined && (id < tileset.tilecount || tileset.tilecount === 0);
    if (!tile && !isOnSheet) return undefined;
    return {
      tileset,
      id,
      class: tile ? classOf(tile) : "",
      properties: tile?.properties ?? {},
      hasCollisionShape: (tile?.objectgroup?.objects.length ?? 0) > 0,
    };
  }
}

/** Tiled 1.9 saves `class`; the versions before and after it save `type`. */
export const classOf = (item: { class?: string; type?: string }): string => item.class || item.type || "";
