// `footfall serve` with the page served by Vite, which reloads it on every change. nodemon restarts it for the rest.
import { createServer } from "vite";
import { serveCommand } from "../src/cli/serve.ts";

// Vite's reload socket gets a port of its own, since Colyseus answers every upgrade on ours.
const vite = await createServer({ root: "client", server: { middlewareMode: true, hmr: { host: "127.0.0.1" } } });
await serveCommand(vite.middlewares)
  .parseAsync()
  .catch((error: Error) => {
    console.error(`footfall: ${error.message}\nWaiting for the next save.`);
    process.exit(1);
  });
