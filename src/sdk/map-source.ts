import { unpack } from "msgpackr";
import type { RoomFile } from "../protocol/messages.ts";
import type { Scenery, SceneryRegion } from "../protocol/scenery.ts";

const DOWNLOAD_MS = 15_000;
const KEPT_ROOM_FILES = 128;

/** By address, least recently used first. Nothing changes them, so the clients of one process share them. */
const roomFiles = new Map<string, Promise<RoomFile>>();

/** A map's files. Their addresses hold a hash of the map, so browsers keep them for good and never use a stale one. */
export class MapSource {
  private readonly base: URL;

  constructor(serverUrl: URL, mapHash: string) {
    this.base = new URL(`maps/${mapHash}/`, serverUrl);
  }

  /** The shape of the world in and around a room. */
  roomFile(key: string): Promise<RoomFile> {
    const path = `rooms/${encodeURIComponent(key.slice(key.indexOf("/") + 1))}`;
    const url = this.base.href + path;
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
    return new URL(`images/${image}`, this.base).href;
  }

  private async download<Content>(path: string): Promise<Content> {
    const response = await fetch(new URL(path, this.base), { signal: AbortSignal.timeout(DOWNLOAD_MS) });
    if (!response.ok) throw new Error(`The map's ${path} could not be loaded: the server answered ${response.status}.`);
    return unpack(new Uint8Array(await response.arrayBuffer()));
  }
}
