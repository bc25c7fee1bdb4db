import type { ClientMessages, ServerMessages } from "../protocol/messages.ts";
import type { RegionState } from "../protocol/state.ts";

export type DisconnectReason = "left" | "replaced" | "shutdown" | "lost";

export interface LinkListener {
  message<Type extends keyof ServerMessages>(type: Type, message: ServerMessages[Type]): void;
  /** After the whole state, and after every patch. */
  state(state: RegionState): void;
  closed(reason: DisconnectReason): void;
}

/** A connection to the server, whatever carries it. */
export interface Link {
  readonly bytesReceived: number;
  /** A delay of the link's own making, to see how a game feels from further away. */
  addedRoundTripMs: number;
  listen(listener: LinkListener): void;
  send<Type extends keyof ClientMessages>(type: Type, message: ClientMessages[Type]): void;
  close(): void;
}
