// One life of a server. It sends its address, and then its memory whenever it is asked.
import { createServer, loadWorld, type ServerOptions } from "footfall";
import { game } from "./game.ts";

export interface ServerJob extends Pick<ServerOptions, "redisUrl" | "databaseUrl" | "monitorPassword" | "spreadAbove"> {
  readonly map: string;
}

const { map, ...settings }: ServerJob = JSON.parse(process.argv[2]);
const world = await loadWorld(map);
const server = await createServer({ ...game, ...settings, world, port: 0, log: "warn", loadTest: true });

process.on("message", () => {
  gc?.();
  process.send?.(process.memoryUsage());
});
process.on("SIGTERM", () => server.close().then(() => process.exit()));
process.on("disconnect", () => process.exit());
process.send?.(server.url);
