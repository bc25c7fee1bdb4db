import { Client } from "@colyseus/sdk";
import type { JoinOptions, Login } from "../protocol/messages.ts";
import { RegionState } from "../protocol/state.ts";
import { MapSource } from "./map-source.ts";
import { Player } from "./player.ts";
import { RoomLink } from "./room-link.ts";
import { systemClock } from "./system-clock.ts";

export interface ConnectOptions {
  /** For a new guest. */
  readonly name?: string;
  /** An earlier `me.token`, to be that character again. It wins over `name`. */
  readonly token?: string;
  /** Whether one's own character moves before the server answers. On by default in a browser, and off elsewhere. */
  readonly prediction?: boolean;
  /** Asks for a `progress` event on every tick while moving. */
  readonly progress?: boolean;
}

/** The server was reached, and said no. */
export class RefusedError extends Error {
  override name = "RefusedError";
  /** 400 for a bad name, 401 for a bad token, 429 for too many logins. */
  readonly status: number;

  constructor(message: string, status: number) {
    super(message);
    this.status = status;
  }
}

/** Logs in, loads the world and joins it. The server chooses the room. */
export async function connect(url: string, options: ConnectOptions = {}): Promise<Player> {
  const { prediction = "document" in globalThis, progress } = options;
  const server = new URL(url.replace(/^ws/, "http"));
  if (!server.pathname.endsWith("/")) server.pathname += "/";
  const { token, id, name, mapHash } = await logIn(server, options);
  const map = new MapSource(server, mapHash);
  const world = await map.world();
  const join: JoinOptions = { token, progress };
  const room = await new Client(server.href).join("region", join, RegionState);
  const link = new RoomLink(room, systemClock);
  const player = new Player({ link, clock: systemClock, world, map, identity: { id, name }, token, prediction });
  await player.ready;
  return player;
}

async function logIn(server: URL, { name, token }: ConnectOptions): Promise<Login> {
  const response = await fetch(new URL("login", server), {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(token ? { token } : { name }),
  }).catch((cause: unknown) => {
    throw new Error(`No Footfall server answers at ${server.href}`, { cause });
  });
  if (response.ok) return response.json();
  const { error } = await response.json().catch(() => ({}));
  throw new RefusedError(error ?? `${server.href} refused the login with status ${response.status}.`, response.status);
}
