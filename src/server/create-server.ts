import type { Server } from "node:http";
import { Router } from "express";
import type { World } from "../maps/world.ts";
import { refusalOf } from "../rooms/access.ts";
import { Atlas } from "../rooms/atlas.ts";
import { ClusterNode, type NodeOptions } from "../rooms/cluster-node.ts";
import type { Fields, NoFields } from "../rooms/game/definition.ts";
import { openRoom, type RegionRoomOptions } from "../rooms/region-room.ts";
import { systemClock } from "../sdk/system-clock.ts";
import { MIGRATIONS } from "../storage/migrations.ts";
import { Store } from "../storage/store.ts";
import { startColyseus } from "./colyseus.ts";
import { openDatabase } from "./database.ts";
import { Gateway } from "./gateway.ts";
import { guardedClock } from "./guarded-clock.ts";
import { tuneHeap } from "./heap.ts";
import { createApp } from "./http-app.ts";
import { openLog, rejectionLogger } from "./log.ts";
import { identify, type LoginOptions, loginRoutes } from "./login-routes.ts";
import { MANIFEST } from "./manifest.ts";
import { hashOf, mapHash, mapRoutes, rulebookOf } from "./map-routes.ts";
import { createMetrics } from "./metrics.ts";
import { CensusTaker } from "./ops/census.ts";
import { ServiceState, Unavailable, watchBus, watchDatabase } from "./ops/outages.ts";
import { type Checks, readinessRoutes } from "./ops/readiness.ts";
import { operatorRoutes } from "./ops/routes.ts";
import { countTraffic } from "./ops/traffic.ts";
import { type RouteApi, type ServerOptions, type Settings, settingsFrom } from "./options.ts";
import { SearchPool } from "./search-pool.ts";
import { spawner } from "./spawner.ts";
import { randomText, Tokens } from "./tokens.ts";
import { followDatabaseClock } from "./world-clock.ts";

export interface FootfallServer<Synced = Fields, Private = Fields> extends RouteApi<Synced, Private> {
  readonly url: string;
  readonly port: number;
  /** The map that new characters start on. */
  readonly world: World;
  readonly worlds: readonly World[];
  readonly monitorPassword: string;
  /** Saves everything and stops. The players' clients join another process, or this one when it is back. */
  close(): Promise<void>;
}

let isRunning = false;

/** Starts serving a game's maps. It resolves once players can connect; if it rejects, nothing is left running. */
export async function createServer<
  Synced extends Fields = NoFields,
  Private extends Fields = NoFields,
  Inputs = unknown,
>(options: ServerOptions<Synced, Private, Inputs>): Promise<FootfallServer<Synced, Private>> {
  const settings = settingsFrom(options as ServerOptions);
  if (isRunning) throw new Error("Colyseus allows one server to a process. Close the running one first.");
  isRunning = true;
  const cleanup = new AsyncDisposableStack();
  cleanup.defer(() => {
    isRunning = false;
  });
  let closing: Promise<void> | undefined;
  const close = (): Promise<void> => (closing ??= cleanup.disposeAsync());
  try {
    return { ...(await start(settings, cleanup)), close } as FootfallServer<Synced, Private>;
  } catch (error) {
    await close();
    throw error;
  }
}

/** Cleanup runs backward: the rooms save and say goodbye before the sockets and the database close. */
async function start(settings: Settings, cleanup: AsyncDisposableStack): Promise<Omit<FootfallServer, "close">> {
  const { worlds, gaits, redisUrl, monitorPassword = randomText(12) } = settings;
  const log = typeof settings.log === "string" ? openLog(settings.log, cleanup) : settings.log;
  const onError = (error: unknown): void => {
    if (!(error instanceof Unavailable)) log.error(error, "unexpected error");
  };
  // A promise that game code forgot to await would otherwise end the process, and everyone's game with it.
  process.on("unhandledRejection", onError);
  cleanup.defer(() => void process.off("unhandledRejection", onError));
  tuneHeap();
  const rulebook = rulebookOf(settings);
  const atlas = new Atlas(worlds, (world) => mapHash(world, rulebook));
  const spawnSpot = spawner(settings);

  const workers = new SearchPool(
    worlds.map(({ terrain }) => terrain),
    { ...settings.search, onError },
  );
  // Ending a thread that is still loading can abort the process.
  cleanup.defer(() => Promise.allSettled([workers.ready()]).then(() => workers.close()));
  const [database, redis] = [new ServiceState("database", log), new ServiceState("redis", log)];
  const { main, urgent, isAlone } = await openDatabase(settings, cleanup);
  const store = new Store(watchDatabase(main, database));
  const clock = await followDatabaseClock(urgent, systemClock);
  cleanup.defer(() => clock.stop());
  const tokens = new Tokens(settings.secret ?? (await store.setting("secret", randomText(32))), clock);

  const gateway = new Gateway();
  cleanup.defer(() => gateway.close());
  const gameId = await store.setting("game", randomText(9));
  const presence = await startColyseus({ transport: gateway.transport, redisUrl, gameId, log }, cleanup);
  const bus = redisUrl ? await watchBus(presence, redis, systemClock, cleanup) : presence;
  const traffic = countTraffic(gateway.transport.server as Server);
  const address = await gateway.open(settings);
  const publicAddress = settings.publicAddress ?? (redisUrl && new URL(address.url).host);

  const checks: Checks = () => ({
    database: database.isUp,
    lease: node.host.membership.isHeld,
    ...(redisUrl && { redis: redis.isUp }),
  });
  const metrics = createMetrics({
    checks,
    traffic,
    players: () => node.host.players,
    rooms: () => node.host.rooms.size,
    loginsWaiting: () => node.host.queue.length,
    searchesWaiting: () => workers.waiting,
  });
  const game: NodeOptions["game"] = {
    atlas,
    gaits,
    rules: settings.rules,
    spawnSpot,
    tickMs: settings.tickMs,
    poseRefreshMs: settings.poseRefreshMs,
    inlineBudget: settings.search.inlineBudget,
    workersFor: (terrain) => workers.serviceFor(terrain),
    onError,
    ...metrics.hooks,
    onRejected: rejectionLogger(log),
  };
  const census = new CensusTaker(() => node.host, bus, publicAddress ?? new URL(address.url).host);
  const onTick: RegionRoomOptions["onTick"] = (durationMs, region, roomId) => {
    metrics.onTick(durationMs);
    census.noteTick(region, roomId, durationMs);
  };
  const roomOptions = { tickMs: settings.tickMs, publicAddress, onTick, onError };
  const node: ClusterNode = new ClusterNode({
    game,
    store,
    leaseStore: new Store(watchDatabase(urgent, database)),
    isAlone,
    bus,
    clock: guardedClock(clock, onError),
    // Without Redis no other process could be reached, so none may be worked with.
    build: redisUrl ? buildOf(atlas, settings) : randomText(9),
    leaseMs: settings.leaseMs,
    roomIdleMs: settings.roomIdleMs,
    spreadAbove: Math.min(settings.spreadAbove, settings.maxPlayers),
    capacity: settings.loadTest ? undefined : settings,
    newId: () => randomText(9),
    openShell: (tract, createRegion) => openRoom(tract, roomOptions, createRegion),
    onSetAside: ({ map, key }) => log.warn({ map, key }, "a stored edit no longer fits the map, and is set aside"),
    onGone: (process) => log.info({ process }, "another process has left the cluster"),
    onLeaseLost: () => log.error("this process was given up for dead; its players are joining again"),
  });
  cleanup.defer(async () => {
    if (!(await node.stop(settings.stopWithinMs))) log.error("stopped before everything was saved");
  });
  await Promise.all([node.start(), workers.ready(), census.listen(cleanup)]);
  if (redisUrl) log.info({ process: node.host.membership.id, publicAddress }, "this process has joined the cluster");

  const login: LoginOptions = {
    ...settings,
    tokens,
    refusalOf: (id, issuedAt) => refusalOf({ store, game: node.game }, id, issuedAt),
    loginsPerMinute: settings.loadTest ? undefined : settings.loginsPerMinute,
    // A seat is noted in Redis, so requests for one would pile up until it is back.
    admit: async (identity, options) => (redis.isUp ? node.host.admit(identity, options) : undefined),
    keepPlace: (id, room) => node.host.keepPlace(id, room),
  };
  const api: RouteApi = { ...node.game.api, identify: (token) => identify(login, token) };
  const own = Router();
  settings.routes?.(own, api);
  const routes = [readinessRoutes(checks), loginRoutes(login), mapRoutes(atlas, rulebook), own];
  const operatorApi = operatorRoutes(node, census, log);
  gateway.serve(createApp({ ...settings, routes, operatorApi, monitorPassword, metrics: metrics.registry, log }));
  cleanup.defer(() => gateway.turnAway());
  return { ...address, world: worlds[0], worlds, monitorPassword, ...api };
}

/** What must be the same in processes that work together. The maps' hashes cover mounts, actions and the protocol. */
const buildOf = ({ maps }: Atlas, { rules }: Settings): string =>
  hashOf(
    MANIFEST.version,
    MIGRATIONS.length,
    [...maps.values()].map(({ hash }) => hash),
    rules.fields?.migrations?.length,
  );
