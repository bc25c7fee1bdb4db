import { unpack } from "msgpackr";
import type { WorldFile } from "../protocol/messages.ts";
import type { Scenery, SceneryRegion } from "../protocol/scenery.ts";

/** The last world downloaded. Nothing changes a blueprint, so the clients of one process share it. */
let shared: { url: string; file: Promise<WorldFile> } | undefined;

/** The served map's files. Their addresses hold a hash of the map, so browsers keep them for good. */
export class MapSource {
  private readonly base: URL;

  constructor(serverUrl: URL, mapHash: string) {
    this.base = new URL(`maps/${mapHash}/`, serverUrl);
  }

  world(): Promise<WorldFile> {
    const url = this.base.href;
    if (shared?.url !== url) {
      const file = this.download<WorldFile>("world");
      shared = { url, file };
      file.catch(() => (shared = undefined));
    }
    return shared.file;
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
    const response = await fetch(new URL(path, this.base));
    if (!response.ok) throw new Error(`The map's ${path} could not be loaded: the server answered ${response.status}.`);
    return unpack(new Uint8Array(await response.arrayBuffer()));
  }
}
