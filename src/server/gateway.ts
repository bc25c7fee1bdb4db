import { once } from "node:events";
import { createServer, type IncomingMessage, type RequestListener, type ServerResponse } from "node:http";
import { isIPv6, type Socket } from "node:net";
import { matchMaker, Room } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { addressLimits, addressReader, SocketQuota } from "./address-limits.ts";
import { type LinkSimulator, simulateLink } from "./link-simulator.ts";
import { listen } from "./listen.ts";
import type { Settings } from "./options.ts";

/** Our largest message is a few hundred bytes. */
export const MAX_FRAME_BYTES = 2048;
/** Empty fragments add nothing to a message's size, so they have a limit of their own. */
const MAX_FRAGMENTS = 16;
/** How long a socket that is being closed waits for the other end to agree. */
const CLOSE_MS = 2000;
/** Node starts on every request that a socket has sent, and each could hold a file open. No browser sends ahead. */
const MAX_UNANSWERED = 4;
/** How long clients get to take in that the server is stopping. */
const GOODBYE_MS = 1000;

/** Two unanswered pings end a connection. Clients watch for silence themselves, so these can be rare. */
const PING_INTERVAL_MS = 10_000;

const unavailable =
  (state: string): RequestListener =>
  (_, response) =>
    response.writeHead(503).end(`The server is ${state}.`);

type Verdict = (isAccepted: boolean, status?: number) => void;

/** Checked before the handshake: Colyseus keeps a socket that names no seat, and answers all that it sends. */
function hasSeat({ url = "" }: IncomingMessage): boolean {
  // Colyseus parses the address outside any try, so one that is not a path could end the process.
  const address = url.startsWith("/") ? URL.parse(`ws://server${url}`) : null;
  const room = matchMaker.getLocalRoomById(address?.pathname.split("/").at(-1) ?? "");
  return room instanceof Room && room.hasReservedSeat(address?.searchParams.get("sessionId") ?? "");
}

/** The listening port, for HTTP and WebSocket alike. */
export class Gateway {
  private readonly http = createServer();
  readonly transport = new WebSocketTransport({
    server: this.http,
    maxPayload: MAX_FRAME_BYTES,
    maxFragments: MAX_FRAGMENTS,
    // The types of `ws` do not know this one yet.
    ...{ closeTimeout: CLOSE_MS },
    pingInterval: PING_INTERVAL_MS,
    verifyClient: ({ req }: { req: IncomingMessage }, decide: Verdict) =>
      hasSeat(req) ? decide(this.hasSpaceFor(req), 429) : decide(false, 401),
  });
  private readonly sockets = new Set<Socket>();
  private readonly unanswered = new WeakMap<Socket, Set<ServerResponse>>();
  private hasSpaceFor = (_upgrade: IncomingMessage): boolean => false;
  private app: RequestListener = unavailable("starting");
  private link: LinkSimulator | undefined;

  async open(settings: Settings): Promise<{ url: string; port: number }> {
    const { port, host, latencyMs } = settings;
    const { http, sockets } = this;
    this.limitAddresses(settings);
    http.on("request", this.answer);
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

  private limitAddresses(settings: Settings): void {
    const limits = addressLimits(settings);
    const [webSockets, tcpSockets] = [new SocketQuota(limits.webSockets), new SocketQuota(limits.tcpSockets)];
    const addressOf = addressReader(settings.trustProxy);
    this.hasSpaceFor = (upgrade) => webSockets.admits(addressOf(upgrade), upgrade.socket);
    // Behind a proxy, every socket is the proxy's.
    if (settings.trustProxy > 0) return;
    this.http.on("connection", (socket) => tcpSockets.admits(socket.remoteAddress, socket) || socket.destroy());
  }

  private readonly answer: RequestListener = (request, response) => {
    const { socket } = request;
    const responses = this.unanswered.get(socket) ?? new Set();
    this.unanswered.set(socket, responses.add(response.once("close", () => responses.delete(response))));
    if (responses.size > MAX_UNANSWERED) socket.destroy();
    else this.app(request, response);
  };
}
