import { once } from "node:events";
import { createServer, type IncomingMessage, type RequestListener } from "node:http";
import { isIPv6, type Socket } from "node:net";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { type LinkSimulator, simulateLink } from "./link-simulator.ts";
import { listen } from "./listen.ts";
import type { Settings } from "./options.ts";

/** Our largest message is a few hundred bytes. */
const MAX_FRAME_BYTES = 2048;
/** How long clients get to take in that the server is stopping. */
const GOODBYE_MS = 1000;

/** Two unanswered pings end a connection. Clients watch for silence themselves, so these can be rare. */
const PING_INTERVAL_MS = 10_000;

const unavailable =
  (state: string): RequestListener =>
  (_, response) =>
    response.writeHead(503).end(`The server is ${state}.`);

/** The listening port, for HTTP and WebSocket alike. */
export class Gateway {
  private readonly http = createServer();
  readonly transport = new WebSocketTransport({
    server: this.http,
    maxPayload: MAX_FRAME_BYTES,
    pingInterval: PING_INTERVAL_MS,
    // Colyseus parses the address outside any try, so one that is not a path could end the process.
    verifyClient: ({ req }: { req: IncomingMessage }) => req.url?.startsWith("/") === true,
  });
  private readonly sockets = new Set<Socket>();
  private app: RequestListener = unavailable("starting");
  private link: LinkSimulator | undefined;

  async open({ port, host, latencyMs }: Settings): Promise<{ url: string; port: number }> {
    const { http, sockets } = this;
    http.on("request", (request, response) => this.app(request, response));
    http.on("connection", (socket) => sockets.add(socket.once("close", () => sockets.delete(socket))));
    if (latencyMs > 0) {
      this.link = await simulateLink({
        targetPort: await listen(http, 0, "127.0.0.1"),
        port,
        host,
        roundTripMs: latencyMs,
      });
    }
    const actualPort = this.link?.port ?? (await listen(http, port, host));
    const shownHost = host === "0.0.0.0" || host === "::" ? "localhost" : isIPv6(host) ? `[${host}]` : host;
    return { url: `http://${shownHost}:${actualPort}`, port: actualPort };
  }

  serve(app: RequestListener): void {
    this.app = app;
  }

  /** So that clients and proxies go on to another process at once. */
  turnAway(): void {
    this.app = unavailable("stopping");
  }

  async close(): Promise<void> {
    const impatience = setTimeout(() => {
      for (const socket of this.sockets) socket.destroy();
    }, GOODBYE_MS);
    await once(this.http.close(), "close");
    clearTimeout(impatience);
    await this.link?.close();
  }
}
