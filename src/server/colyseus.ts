import {
  LocalDriver,
  LocalPresence,
  matchMaker,
  type Presence,
  Server,
  type ServerOptions,
  type Transport,
} from "@colyseus/core";
import type { Logger } from "pino";
import type { Bus } from "../rooms/post.ts";
import { RegionRoom } from "../rooms/region-room.ts";

/** Starts Colyseus without its matchmaking, and gives the way to the other processes. */
export async function startColyseus(
  transport: Transport,
  redisUrl: string | undefined,
  log: Logger,
  cleanup: AsyncDisposableStack,
): Promise<Bus> {
  const { presence, driver } = redisUrl
    ? await connectRedis(redisUrl, log)
    : { presence: new LocalPresence(), driver: new LocalDriver() };
  // Colyseus logs what strangers get wrong as errors, one line each.
  const logger = log.child({ source: "colyseus" }, { level: log.isLevelEnabled("debug") ? "debug" : "silent" });
  // Never told to listen: that would add its open matchmaking routes, and CORS for every origin.
  const colyseus = new Server({ transport, presence, driver, logger, gracefullyShutdown: false });
  colyseus.define("region", RegionRoom);
  colyseus.define("dungeon", RegionRoom);
  await matchMaker.accept();
  cleanup.defer(() => colyseus.gracefullyShutdown(false));
  return {
    // What is lost here is sent again, or read from the database.
    publish: (channel, message) => void Promise.resolve(presence.publish(channel, message)).catch(() => {}),
    async subscribe(channel, receive) {
      await presence.subscribe(channel, receive);
      return () => void Promise.resolve(presence.unsubscribe(channel, receive)).catch(() => {});
    },
  };
}

async function connectRedis(
  url: string,
  log: Logger,
): Promise<{ presence: Presence; driver: ServerOptions["driver"] }> {
  const [{ Redis }, { RedisPresence }, { RedisDriver }] = await Promise.all([
    import("ioredis"),
    import("@colyseus/redis-presence"),
    import("@colyseus/redis-driver"),
  ]);
  const redis = new Redis(url, { lazyConnect: true }).on("error", (error) => log.error(error, "Redis failed"));
  await redis.connect().catch((cause: Error) => {
    redis.disconnect();
    throw new Error(`Cannot reach Redis at ${URL.parse(url)?.host}: ${cause.message}`, { cause });
  });
  return { presence: new RedisPresence(redis), driver: new RedisDriver(url) };
}
