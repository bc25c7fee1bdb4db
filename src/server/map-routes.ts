import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import { type Response, Router } from "express";
import { Packr } from "msgpackr";
import type { World } from "../maps/world.ts";
import type { Gaits } from "../movement/gait.ts";
import type { WorldFile } from "../protocol/messages.ts";
import { REGION_SIZE } from "../protocol/scenery.ts";
import { forEachCell, type Rect } from "../world/geometry.ts";

const FOR_GOOD = { maxAge: "1y", immutable: true };
const packr = new Packr({ useRecords: false, moreTypes: true });

export interface PublishedMap {
  /** Changes whenever anything that a client would download does. */
  readonly hash: string;
  readonly routes: Router;
}

/** Serves what a client needs of a map, and nothing else of it: its shape, its tiles and its own images. */
export async function publishMap(world: World, gaits: Gaits): Promise<PublishedMap> {
  const hasher = createHash("sha256");
  const files = new Map<string, Promise<Buffer>>();
  const publish = (path: string, content: unknown): void => {
    const packed = packr.pack(content);
    hasher.update(packed);
    files.set(path, promisify(gzip)(Buffer.from(packed)));
  };
  publish("world", { blueprint: world.terrain.blueprint, gaits } satisfies WorldFile);
  publish("scenery", world.scenery);
  publish("regions/empty", { patches: [], sprites: [] });
  forEachCell(regionsOver(world.terrain.bounds), (x, z) => publish(`regions/${x}/${z}`, world.sceneryRegion(x, z)));
  for (const image of world.images) hasher.update(await readFile(image));
  const hash = hasher.digest("hex").slice(0, 16);

  const send = async (response: Response, file: Promise<Buffer> | undefined): Promise<void> => {
    response.type("application/msgpack").set("content-encoding", "gzip");
    response.set("cache-control", "public, max-age=31536000, immutable").send(await file);
  };
  const routes = Router()
    .get("/world", (_, response) => send(response, files.get("world")))
    .get("/scenery", (_, response) => send(response, files.get("scenery")))
    .get("/regions/:x/:z", ({ params: { x, z } }, response) =>
      send(response, files.get(`regions/${x}/${z}`) ?? files.get("regions/empty")),
    )
    .get("/images/:index", ({ params }, response, next) => {
      const image: string | undefined = world.images[Number(params.index)];
      if (image === undefined) return next();
      // An SVG from a map must not run as a page of this origin.
      return response.set("content-security-policy", "sandbox").sendFile(image, { ...FOR_GOOD, dotfiles: "allow" });
    });
  return { hash, routes: Router().use(`/maps/${hash}`, routes) };
}

/** With one to spare on each side, for art that hangs over the edge. */
function regionsOver({ x, z, width, depth }: Rect): Rect {
  const [left, top] = [Math.floor(x / REGION_SIZE) - 1, Math.floor(z / REGION_SIZE) - 1];
  const [right, bottom] = [Math.ceil((x + width) / REGION_SIZE) + 1, Math.ceil((z + depth) / REGION_SIZE) + 1];
  return { x: left, z: top, width: right - left, depth: bottom - top };
}
