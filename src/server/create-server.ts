import { matchMaker, Server } from "@colyseus/core";
import { pino } from "pino";
import type { World } from "../maps/world.ts";
import { RegionRoom, type RegionRoomOptions } from "../rooms/region-room.ts";
import { systemClock } from "../sdk/system-clock.ts";
import { type GameApi, gameApi } from "./game-api.ts";
import { Gateway } from "./gateway.ts";
import { guardedClock } from "./guarded-clock.ts";
import { createApp } from "./http-app.ts";
import { loginRoutes } from "./login-routes.ts";
import { publishMap } from "./map-routes.ts";
import { createMetrics } from "./metrics.ts";
import { type ServerOptions, type Settings, settingsFrom } from "./options.ts";
import { SearchPool } from "./search-pool.ts";
import { spawner } from "./spawner.ts";
import { randomText, storedSecret, Tokens } from "./tokens.ts";

export interface FootfallServer extends GameApi {
  readonly url: string;
  readonly port: number;
  readonly world: World;
  readonly monitorPassword: string;
  /** Tells the players, and stops. */
  close(): Promise<void>;
}

let isRunning = false;

/** Starts serving a world. It resolves once players can connect; if it rejects, nothing is left running. */
export async function createServer(options: ServerOptions): Promise<FootfallServer> {
  const settings = settingsFrom(options);
  if (isRunning) throw new Error("Colyseus allows one server to a process. Close the running one first.");
  isRunning = true;
  const cleanup = new AsyncDisposableStack();
  cleanup.defer(() => {
    isRunning = false;
  });
  let closing: Promise<void> | undefined;
  const close = (): Promise<void> => (closing ??= cleanup.disposeAsync());
  try {
    return { ...(await start(settings, cleanup)), close };
  } catch (error) {
    await close();
    throw error;
  }
}

async function start(settings: Settings, cleanup: AsyncDisposableStack): Promise<Omit<FootfallServer, "close">> {
  const { world, gaits, monitorPassword = randomText(12) } = settings;
  const log = typeof settings.log === "string" ? pino({ level: settings.log }) : settings.log;
  const onError = (error: unknown): void => log.error(error, "unexpected error");
  const spawnSpot = spawner(settings);
  const tokens = new Tokens(settings.secret ?? (settings.data ? await storedSecret(settings.data) : randomText(32)));
  const map = await publishMap(world, gaits);

  const workers = new SearchPool([world.terrain], { ...settings.search, onError });
  cleanup.defer(() => workers.close());
  await workers.ready();

  // Cleanup runs backward, so the rooms say goodbye before the sockets close.
  const gateway = new Gateway();
  cleanup.defer(() => gateway.close());
  const metrics = createMetrics({ players: () => room.clients.length, searchesWaiting: () => workers.waiting });
  const roomOptions: RegionRoomOptions = {
    terrain: world.terrain,
    navigator: world.navigator,
    places: world.places,
    clock: guardedClock(systemClock, onError),
    gaits,
    spawnSpot,
    workers: workers.serviceFor(world.terrain),
    inlineBudget: settings.search.inlineBudget,
    tickMs: settings.tickMs,
    poseRefreshMs: settings.poseRefreshMs,
    onError,
    onTick: metrics.onTick,
    onOutcome: metrics.onOutcome,
    onRejected: ({ id }, { reason }) => log.warn({ character: id, reason }, "request rejected"),
  };

  // Colyseus logs what strangers get wrong as errors, one line each.
  const logger = log.child({ source: "colyseus" }, { level: log.isLevelEnabled("debug") ? "debug" : "silent" });
  // Never told to listen: that would add its open matchmaking routes, and CORS for every origin.
  const colyseus = new Server({ transport: gateway.transport, logger, gracefullyShutdown: false });
  colyseus.define("region", RegionRoom, { options: roomOptions });
  await matchMaker.accept();
  cleanup.defer(() => colyseus.gracefullyShutdown(false));
  const listing = await matchMaker.createRoom("region", {});
  const room = matchMaker.getLocalRoomById(listing.roomId) as RegionRoom;

  const login = loginRoutes({
    tokens,
    mapHash: map.hash,
    loginsPerMinute: settings.loadTest ? undefined : settings.loginsPerMinute,
    reserveSeat: (admission) => matchMaker.reserveSeatFor(listing, admission),
  });
  const routes = [login, map.routes];
  const app = createApp({ routes, page: settings.page, monitorPassword, metrics: metrics.registry, log });
  const address = await gateway.open(app, settings);
  return { ...address, world, monitorPassword, ...gameApi(world, room.region.area) };
}
