import { createServer, loadWorlds } from "footfall";
import { game } from "./game.ts";

const world = await loadWorlds("maps").catch((error: Error) => {
  console.error(`The map cannot be served. ${error.message}`);
  process.exit(1);
});
for (const warning of world.flatMap(({ warnings }) => warnings)) console.warn(`warning: ${warning}`);

const server = await createServer({
  ...game,
  world,
  data: ".footfall",
  port: Number(process.env.PORT ?? 2567),
  host: process.env.LISTEN_ON,
  page: process.argv.includes("--dev") ? await livePage() : "page/dist",
});
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => server.close().then(() => process.exit()));
console.log(`The game is running at ${server.url}`);
console.log(`Monitor: ${server.url}/monitor (any user name; password ${server.monitorPassword})`);

/** The page straight from its source. Vite reloads it on every change, through a port of its own. */
async function livePage() {
  const vite = await import("vite");
  const dev = await vite.createServer({ root: "page", server: { middlewareMode: true, hmr: { host: "127.0.0.1" } } });
  return dev.middlewares;
}
