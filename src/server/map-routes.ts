import { createHash } from "node:crypto";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import { type Response, Router } from "express";
import { LRUCache } from "lru-cache";
import { Packr } from "msgpackr";
import type { MapImage } from "../maps/artwork.ts";
import type { World } from "../maps/world.ts";
import { PROTOCOL_VERSION, type RoomFile } from "../protocol/messages.ts";
import type { Atlas, GameMap } from "../rooms/atlas.ts";
import { excerptFor } from "../world/excerpt.ts";
import type { Settings } from "./options.ts";

const FOR_GOOD = "public, max-age=31536000, immutable";
const CACHE_BYTES = 32 * 1024 * 1024;
const packr = new Packr({ useRecords: false, moreTypes: true });

/** What a client needs to know of the game's rules. */
type Rulebook = Omit<RoomFile, "excerpt">;

export function rulebookOf({ gaits, rules }: Pick<Settings, "gaits" | "rules">): Rulebook {
  const actions = Object.entries(rules.actions ?? {}).map(([name, { range, chases, cooldownMs, durationMs }]) => [
    name,
    { range, chases, cooldownMs, durationMs },
  ]);
  return { gaits, actions: Object.fromEntries(actions) };
}

export const hashOf = (...parts: unknown[]): string =>
  createHash("sha256")
    .update(JSON.stringify([PROTOCOL_VERSION, ...parts]))
    .digest("hex")
    .slice(0, 16);

export const mapHash = ({ name, fingerprint }: World, rulebook: Rulebook): string =>
  hashOf(name, fingerprint, rulebook);

/** Serves what a client needs of each map, a piece at a time, and nothing else of it: its shape, tiles and images. */
export function mapRoutes(atlas: Atlas, rulebook: Rulebook): Router {
  const files = new LRUCache<string, Buffer, () => unknown>({
    maxSize: CACHE_BYTES,
    sizeCalculation: (file) => file.length + 1024,
    fetchMethod: (_key, _stale, { context }) => promisify(gzip)(Buffer.from(packr.pack(context()))),
    ignoreFetchAbort: true,
  });

  const routesOf = ({ world, tracts, hash }: GameMap): Router => {
    const send = async (response: Response, path: string, content: () => unknown): Promise<void> => {
      const file = await files.fetch(`${hash}/${path}`, { context: content });
      response.type("application/msgpack").set("content-encoding", "gzip");
      response.set("cache-control", FOR_GOOD).send(file);
    };
    return Router()
      .get("/scenery", (_, response) => send(response, "scenery", () => world.scenery))
      .get("/rooms/:name", ({ params }, response, next) => {
        const tract = tracts.byKey.get(`${world.name}/${params.name}`);
        if (!tract) return next();
        return send(response, tract.key, (): RoomFile => ({ excerpt: excerptFor(world.terrain, tract), ...rulebook }));
      })
      .get("/regions/:x/:z", ({ params }, response, next) => {
        const [x, z] = [Number(params.x), Number(params.z)];
        if (!Number.isInteger(x) || !Number.isInteger(z)) return next();
        // There is no end of empty regions, and they would push the rest out of the cache.
        const path = world.artwork.hasRegion(x, z) ? `${x}/${z}` : "empty";
        return send(response, path, () => world.sceneryRegion(x, z));
      })
      .get("/images/:index", ({ params }, response, next) => {
        const image: MapImage | undefined = world.artwork.imageFiles[Number(params.index)];
        if (!image) return next();
        response.set("cache-control", FOR_GOOD).set("x-content-type-options", "nosniff");
        return response.type(image.mediaType).send(image.bytes);
      });
  };

  const router = Router();
  for (const map of atlas.maps.values()) router.use(`/maps/${map.hash}`, routesOf(map));
  return router;
}
