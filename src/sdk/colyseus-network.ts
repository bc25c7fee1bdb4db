import { Client, type Room } from "@colyseus/sdk";
import type { Clock } from "../movement/clock.ts";
import { Close, type JoinOptions, type RoomInfo, type SeatReservation } from "../protocol/messages.ts";
import { RegionState } from "../protocol/state.ts";
import { type Link, type Network, QueuedError, RefusedError } from "./link.ts";
import { MapSource } from "./map-source.ts";
import { RoomLink } from "./room-link.ts";
import { Servers } from "./servers.ts";

/** A frozen process accepts connections and never answers. */
const CONNECT_MS = 3000;
/** But a busy one is only slow, and a client that kept giving up on it at the same point would never get in. */
const MAX_CONNECT_MS = 12_000;

/** The real network: HTTP for seats and maps, and a WebSocket to each room. */
export class ColyseusNetwork implements Network {
  private readonly options: JoinOptions;
  private readonly clock: Clock;
  private readonly servers: Servers;
  private connectMs = CONNECT_MS;

  constructor(server: URL, options: JoinOptions, clock: Clock) {
    this.servers = new Servers(server, clock);
    this.options = options;
    this.clock = clock;
  }

  /** What Colyseus's `join` does, but through whichever process answers. A seat that is not taken costs nothing. */
  async join(resumes: number | undefined): Promise<Link> {
    const body = JSON.stringify({ ...this.options, resumes });
    const request = { method: "POST", headers: { "content-type": "application/json" }, body };
    const response = await this.servers.fetch("matchmake/join/region", request, this.connectMs);
    if (response.ok) return this.enter(await response.json());
    const {
      error = `The server answered ${response.status}.`,
      place,
      retryMs,
    } = await response.json().catch(() => ({}));
    if (place !== undefined) throw new QueuedError(error, { place, retryMs });
    throw response.status < 500 ? new RefusedError(error, response.status) : new Error(error);
  }

  enter(seat: SeatReservation): Promise<Link> {
    this.servers.learn(seat.publicAddress);
    return this.link(new Client(this.servers.best).consumeSeatReservation(seat, RegionState));
  }

  mapOf({ mapHash }: RoomInfo): MapSource {
    return new MapSource(this.servers, mapHash);
  }

  private link(joining: Promise<Room<unknown, RegionState>>): Promise<Link> {
    return new Promise((resolve, reject) => {
      let isLate = false;
      const cancel = this.clock.at(this.clock.now() + this.connectMs, () => {
        isLate = true;
        this.connectMs = Math.min(2 * this.connectMs, MAX_CONNECT_MS);
        reject(new Error("The server did not answer in time."));
      });
      const accept = (room: Room<unknown, RegionState>): void => {
        const link = new RoomLink(room, this.clock);
        if (isLate) return void link.close(Close.abandoned);
        this.connectMs = CONNECT_MS;
        resolve(link);
      };
      joining.then(accept, reject).finally(cancel);
    });
  }
}
