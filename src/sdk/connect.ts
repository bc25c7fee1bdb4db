import { type Login, PROTOCOL_VERSION } from "../protocol/messages.ts";
import { ColyseusNetwork } from "./colyseus-network.ts";
import { RefusedError } from "./link.ts";
import { Player } from "./player.ts";
import { systemClock } from "./system-clock.ts";

export interface ConnectOptions {
  /** For a new guest. */
  readonly name?: string;
  /** For the game's own `authenticate`: anything that survives JSON. */
  readonly credentials?: unknown;
  /** Told the place, from 1, again and again while the game is full. The wait lasts until `signal` gives it up. */
  readonly onQueue?: (place: number) => void;
  /** Gives up connecting. */
  readonly signal?: AbortSignal;
  /** An earlier `me.token`, to be that character again. It wins over `name` and `credentials`. */
  readonly token?: string;
  /** Whether one's own character moves before the server answers. On by default in a browser, and off elsewhere. */
  readonly prediction?: boolean;
  /** Asks for a `progress` event on every tick while moving. */
  readonly progress?: boolean;
  /** How long to keep trying to join again after a lost connection or a restart; 30 s by default. */
  readonly rejoinMs?: number;
}

/** Logs in, loads the world and joins it. The server chooses the room. */
export async function connect(url: string, options: ConnectOptions = {}): Promise<Player> {
  if (!("withResolvers" in Promise)) throw new Error("Footfall needs Node 24 or later, or a browser of 2024 or later.");
  const { prediction = "document" in globalThis, progress, rejoinMs = 30_000 } = options;
  const server = new URL(url.replace(/^ws/, "http"));
  if (!server.pathname.endsWith("/")) server.pathname += "/";
  const { token, ...identity } = await logIn(server, options);
  const network = new ColyseusNetwork(server, { token, progress, protocol: PROTOCOL_VERSION }, systemClock);
  const player = new Player({ network, clock: systemClock, identity, token, prediction, rejoinMs });
  if (options.onQueue) player.on("queued", options.onQueue);
  const giveUp = (): unknown => player.leave();
  options.signal?.addEventListener("abort", giveUp);
  try {
    if (options.signal?.aborted) giveUp();
    await player.ready;
  } catch (error) {
    throw options.signal?.aborted ? options.signal.reason : error;
  } finally {
    options.signal?.removeEventListener("abort", giveUp);
  }
  return player;
}

export async function logIn(server: URL, { name, token, credentials, signal }: ConnectOptions): Promise<Login> {
  const response = await fetch(new URL("login", server), {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ protocol: PROTOCOL_VERSION, ...(token ? { token } : { name, credentials }) }),
    signal,
  }).catch((cause: unknown) => {
    signal?.throwIfAborted();
    throw new Error(`No Footfall server answers at ${server.href}`, { cause });
  });
  if (response.ok) return response.json();
  const { error } = await response.json().catch(() => ({}));
  throw new RefusedError(error ?? `${server.href} refused the login with status ${response.status}.`, response.status);
}
