import { unpack } from "msgpackr";
import type { RoomFile } from "../protocol/messages.ts";
import type { Scenery, SceneryRegion } from "../protocol/scenery.ts";
import type { Servers } from "./servers.ts";

const DOWNLOAD_MS = 15_000;
const KEPT_ROOM_FILES = 128;

/** By path, least recently used first. Nothing changes them, so the clients of one process share them. */
const roomFiles = new Map<string, Promise<RoomFile>>();

/** A map's files. Their addresses hold a hash of the map, so browsers keep them for good and never use a stale one. */
export class MapSource {
  private readonly servers: Servers;
  private readonly base: string;

  constructor(servers: Servers, mapHash: string) {
    this.servers = servers;
    this.base = `maps/${mapHash}/`;
  }

  /** The shape of the world in and around a room. */
  roomFile(key: string): Promise<RoomFile> {
    const path = `rooms/${encodeURIComponent(key.slice(key.indexOf("/") + 1))}`;
    const url = this.base + path;
    const file = roomFiles.get(url) ?? this.download<RoomFile>(path);
    roomFiles.delete(url);
    roomFiles.set(url, file);
    file.catch(() => roomFiles.delete(url));
    if (roomFiles.size > KEPT_ROOM_FILES) roomFiles.delete([...roomFiles.keys()][0]);
    return file;
  }

  scenery(): Promise<Scenery> {
    return this.download("scenery");
  }

  /** By region coordinates. */
  region(x: number, z: number): Promise<SceneryRegion> {
    return this.download(`regions/${x}/${z}`);
  }

  imageUrl(image: number): string {
    return `${this.servers.best}${this.base}images/${image}`;
  }

  private async download<Content>(path: string): Promise<Content> {
    const response = await this.servers.fetch(this.base + path, {}, DOWNLOAD_MS);
    if (!response.ok) throw new Error(`The map's ${path} could not be loaded: the server answered ${response.status}.`);
    return unpack(new Uint8Array(await response.arrayBuffer()));
  }
}
