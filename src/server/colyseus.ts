import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import {
  LocalDriver,
  LocalPresence,
  type MatchMakerDriver,
  matchMaker,
  type Presence,
  Server,
  type Transport,
} from "@colyseus/core";
import type { Logger } from "pino";
import type { Bus } from "../rooms/post.ts";
import { RegionRoom } from "../rooms/region-room.ts";
import { reasonOf } from "./reason.ts";

const CONNECT_MS = 3000;
/** How long a stopping process waits for Redis to take its rooms off the monitor's list. */
const UNLIST_MS = 1000;
const SWEEP_INTERVAL_MS = 3000;

export interface ColyseusOptions {
  readonly transport: Transport;
  readonly redisUrl: string | undefined;
  /** Keeps games apart on one Redis, whose channels are common to all of its databases. */
  readonly gameId: string;
  readonly log: Logger;
}

interface Backing {
  readonly presence: Presence;
  readonly driver: MatchMakerDriver;
  isUp(): boolean;
}

/** Starts Colyseus without its matchmaking, and gives the way to the other processes. */
export async function startColyseus(
  { transport, redisUrl, gameId, log }: ColyseusOptions,
  cleanup: AsyncDisposableStack,
): Promise<Bus> {
  const { presence, driver, isUp }: Backing = redisUrl
    ? await connectRedis(redisUrl, log)
    : { presence: new LocalPresence(), driver: new LocalDriver(), isUp: () => true };
  // Colyseus logs what strangers get wrong as errors, one line each.
  const logger = log.child({ source: "colyseus" }, { level: log.isLevelEnabled("debug") ? "debug" : "silent" });
  // Never told to listen: that would add its open matchmaking routes, and CORS for every origin.
  const colyseus = new Server({ transport, presence, driver, logger, gracefullyShutdown: false });
  colyseus.define("region", RegionRoom);
  colyseus.define("dungeon", RegionRoom);
  await matchMaker.accept();
  cleanup.defer(() => Promise.race([colyseus.gracefullyShutdown(false), sleep(UNLIST_MS, undefined, { ref: false })]));
  // Left to itself, Colyseus lists a dead process's rooms until another one starts.
  const sweep = setInterval(() => isUp() && matchMaker.healthCheckAllProcesses().catch(() => {}), SWEEP_INTERVAL_MS);
  cleanup.defer(() => clearInterval(sweep));
  return {
    // What is lost here is sent again, or read from the database. So none of it is kept while Redis is away.
    publish(channel, message) {
      if (isUp()) Promise.resolve(presence.publish(`${gameId}:${channel}`, message)).catch(() => {});
    },
    async subscribe(channel, receive) {
      await presence.subscribe(`${gameId}:${channel}`, receive);
      return () => void Promise.resolve(presence.unsubscribe(`${gameId}:${channel}`, receive)).catch(() => {});
    },
  };
}

async function connectRedis(url: string, log: Logger): Promise<Backing> {
  const [{ Redis }, { RedisPresence }, { RedisDriver }] = await Promise.all([
    import("ioredis"),
    import("@colyseus/redis-presence"),
    import("@colyseus/redis-driver"),
  ]);
  // Colyseus does not await many of its commands, so one that gave up would end the process.
  const redis = new Redis(url, { maxRetriesPerRequest: null });
  await once(redis, "ready", { signal: AbortSignal.timeout(CONNECT_MS) }).catch((cause: Error) => {
    redis.on("error", () => {}).disconnect();
    const reason = cause.name === "AbortError" ? "it does not answer" : reasonOf(cause);
    throw new Error(`Cannot reach Redis at ${URL.parse(url)?.host}: ${reason}`, { cause });
  });
  redis.on("error", (error) => log.error(`Redis failed: ${reasonOf(error)}`));
  // The first connection reports for both.
  const listings = redis.duplicate().on("error", () => {});
  return {
    presence: new RedisPresence(redis),
    driver: new RedisDriver(listings),
    isUp: () => redis.status === "ready",
  };
}
