import type { ClientMessages, QueuePlace, RoomInfo, SeatReservation, ServerMessages } from "../protocol/messages.ts";
import type { RegionState } from "../protocol/state.ts";
import type { MapSource } from "./map-source.ts";

export interface LinkListener {
  message<Type extends keyof ServerMessages>(type: Type, message: ServerMessages[Type]): void;
  /** After the whole state, and after every patch. */
  state(state: RegionState): void;
  closed(code: number): void;
}

/** A connection to one room, whatever carries it. */
export interface Link {
  readonly bytesReceived: number;
  /** A delay of the link's own making, to see how a game feels from further away. */
  addedRoundTripMs: number;
  listen(listener: LinkListener): void;
  send<Type extends keyof ClientMessages>(type: Type, message: ClientMessages[Type]): void;
  /** Resolves when it has closed, or soon if the other end is silent. */
  close(code: number): Promise<void>;
}

/** The ways to the server. It is passed in, so that tests can run on a simulated one. */
export interface Network {
  /** Connects to whichever room has the character. Rejects with a {@link RefusedError} if trying again is no use. */
  join(resumes: number | undefined): Promise<Link>;
  enter(seat: SeatReservation): Promise<Link>;
  mapOf(room: RoomInfo): MapSource;
}

/** The game is full. Joining again after `retryMs` keeps the place in its queue. */
export class QueuedError extends Error {
  override name = "QueuedError";
  readonly turn: QueuePlace;

  constructor(message: string, turn: QueuePlace) {
    super(message);
    this.turn = turn;
  }
}

/** The server was reached, and said no. */
export class RefusedError extends Error {
  override name = "RefusedError";
  /** 400 for a bad name, 401 for a bad token, 426 for a client of another version, 429 for too many logins. */
  readonly status: number;

  constructor(message: string, status: number) {
    super(message);
    this.status = status;
  }
}
