import { Client, MatchMakeError, type Room } from "@colyseus/sdk";
import type { Clock } from "../movement/clock.ts";
import { Close, type JoinOptions, type RoomInfo, type SeatReservation } from "../protocol/messages.ts";
import { RegionState } from "../protocol/state.ts";
import { type Link, type Network, RefusedError } from "./link.ts";
import { MapSource } from "./map-source.ts";
import { RoomLink } from "./room-link.ts";

/** A frozen process accepts connections and never answers. */
const CONNECT_MS = 3000;

/** The real network: HTTP for seats and maps, and a WebSocket to each room. */
export class ColyseusNetwork implements Network {
  private readonly options: JoinOptions;
  private readonly clock: Clock;
  /** Where to log in, best first: the address that was given, and those of the processes met since. */
  private readonly servers: URL[];

  constructor(server: URL, options: JoinOptions, clock: Clock) {
    this.servers = [server];
    this.options = options;
    this.clock = clock;
  }

  async join(resumes: number | undefined): Promise<Link> {
    const [server] = this.servers;
    try {
      return await this.link(new Client(server.href).join("region", { ...this.options, resumes }, RegionState));
    } catch (error) {
      const status = error instanceof MatchMakeError ? error.code : 0;
      if (status >= 400 && status < 500) throw new RefusedError((error as Error).message, status);
      this.servers.push(...this.servers.splice(0, 1));
      throw error;
    }
  }

  enter(seat: SeatReservation): Promise<Link> {
    const [server] = this.servers;
    const other = seat.publicAddress && new URL(`${server.protocol}//${seat.publicAddress}/`);
    if (other && !this.servers.some(({ href }) => href === other.href)) this.servers.push(other);
    return this.link(new Client(server.href).consumeSeatReservation(seat, RegionState));
  }

  mapOf({ mapHash }: RoomInfo): MapSource {
    return new MapSource(this.servers[0], mapHash);
  }

  private link(joining: Promise<Room<unknown, RegionState>>): Promise<Link> {
    return new Promise((resolve, reject) => {
      let isLate = false;
      const cancel = this.clock.at(this.clock.now() + CONNECT_MS, () => {
        isLate = true;
        reject(new Error("The server did not answer in time."));
      });
      const accept = (room: Room<unknown, RegionState>): void => {
        const link = new RoomLink(room, this.clock);
        if (isLate) void link.close(Close.abandoned);
        else resolve(link);
      };
      joining.then(accept, reject).finally(cancel);
    });
  }
}
