import { type RequestHandler, Router } from "express";
import { LRUCache } from "lru-cache";
import type { Logger } from "pino";
import type { MapOutline, Measure, PlayerFile, PlayerReport } from "../../protocol/operations.ts";
import type { ClusterNode } from "../../rooms/cluster-node.ts";
import type { CharacterSummary, Destination } from "../../rooms/game/definition.ts";
import type { Game } from "../../rooms/room-context.ts";
import { MEDIA } from "../../world/cells.ts";
import { nearestFit } from "../../world/collision.ts";
import { nearestIn, type Point } from "../../world/geometry.ts";
import type { CensusTaker } from "./census.ts";
import { pictureOf } from "./picture.ts";

const UNSTICK_RANGE_M = 64;
const MAX_BANS_LISTED = 500;
/** The terrain can be edited, so a picture is drawn again when it is this old. */
const PICTURE_LIFE_MS = 60_000;

const failure = (status: number, message: string): Error => Object.assign(new Error(message), { status, expose: true });

/** What the operator's page reads and does. It must be mounted behind the password, and outside CORS. */
export function operatorRoutes(node: ClusterNode, census: CensusTaker, log: Logger): Router {
  const { api, atlas } = node.game;
  const pictures = new LRUCache<string, Buffer>({
    max: atlas.maps.size,
    ttl: PICTURE_LIFE_MS,
    fetchMethod: (name) => pictureOf(atlas.map(name).world.terrain.surfaces[0]),
  });
  const playerWith = async (id: unknown): Promise<CharacterSummary> => {
    const player = await api.read(textOf(id));
    if (!player?.isPlayer) throw failure(404, `No player has the id ${JSON.stringify(id)}.`);
    return player;
  };
  const measures: Record<Measure, (player: CharacterSummary) => Promise<void>> = {
    unstick: (player) => api.teleport(present(player).id, refugeFor(node.game, player)),
    kick: (player) => api.kick(present(player).id, "An operator has removed you from the game."),
    ban: ({ id }) => api.ban(id),
    unban: ({ id }) => api.ban(id, false),
  };

  // Ids and names go in the query, since a game's may be anything, `..` included.
  const router = Router()
    .get("/maps", (_, response) => {
      const outlines = atlas.maps.entries().map(([name, { world }]): MapOutline => {
        const { x, z, width, depth } = world.terrain.surfaces[0];
        return { name, bounds: { x, z, width, depth } };
      });
      response.json([...outlines]);
    })
    .get("/picture", async ({ query }, response) => {
      const name = textOf(query.map);
      if (!atlas.maps.has(name)) throw failure(404, `The game has no map named ${JSON.stringify(name)}.`);
      response.type("png").send(await pictures.fetch(name));
    })
    .get("/census", async (_, response) => response.json(await census.take()))
    .get("/bans", async (_, response) => response.json(await node.host.store.banned(MAX_BANS_LISTED)))
    .get("/players", async ({ query }, response) => {
      const text = textOf(query.find);
      const [byId, byName] = await Promise.all([api.read(text), api.find(text)]);
      const found = byId?.isPlayer ? [byId, ...byName.filter(({ id }) => id !== text)] : byName;
      response.json(found.map(reportOf));
    })
    .get("/player", async ({ query }, response) => {
      const player = await playerWith(query.id);
      const { host } = node;
      const [{ isBanned }, trail] = await Promise.all([
        host.store.access(player.id),
        host.command(player.id, "trail", null, player.room),
      ]);
      response.json({ ...reportOf(player), isBanned, trail: trail?.result ?? [] } satisfies PlayerFile);
    });
  for (const [measure, take] of Object.entries(measures)) {
    router.post(`/${measure}`, ownPageOnly, async ({ query }, response) => {
      const player = await playerWith(query.id);
      await take(player);
      log.info({ character: player.id, measure }, "an operator acted on a player");
      response.status(204).end();
    });
  }
  return router;
}

/** A browser adds the password to other sites' requests too, but lets them add no header without CORS. */
const ownPageOnly: RequestHandler = (request, _response, next) =>
  next(request.get("x-footfall-operator") ? undefined : failure(403, "This needs the header X-Footfall-Operator."));

function textOf(value: unknown): string {
  if (typeof value === "string" && /^\P{Cc}+$/u.test(value)) return value;
  throw failure(400, "Expected one name or id, without control characters.");
}

function present(player: CharacterSummary): CharacterSummary {
  if (player.room === undefined) throw failure(409, `${player.name} is not in the game.`);
  return player;
}

function reportOf({ id, name, map, room, pose, posture, mount }: CharacterSummary): PlayerReport {
  return { id, name, map, room, x: pose.x, z: pose.z, floor: pose.floor, posture, mount };
}

/** The nearest free spot of the ground's largest connected area; else the map's spawn. */
function refugeFor({ atlas, spawnSpot }: Game, { map, pose }: CharacterSummary): Destination {
  const { terrain, navigator } = atlas.map(map).world;
  const ground = terrain.surfaces[0];
  const mainland = navigator.largestArea()?.randomSpot(() => 0);
  const isOnMainland = (point: Point): boolean =>
    mainland !== undefined && navigator.connected(mainland, { ...point, surface: ground.id }, "land");
  const near = nearestFit(ground, MEDIA.land, nearestIn(ground, pose), UNSTICK_RANGE_M, isOnMainland);
  return { ...(near ?? spawnSpot(atlas.map(map))), map };
}
