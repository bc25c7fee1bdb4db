import type { Character } from "../movement/character.ts";
import type { ServerMessages } from "../protocol/messages.ts";

export type Notice = { [Type in "outcome" | "acted"]: [type: Type, message: ServerMessages[Type]] }[
  | "outcome"
  | "acted"];

/** A character and its player's part: the one record that a handover carries. Plain data that survives JSON. */
export interface Resident extends Character {
  /** Grows with every change of owner. Saves and handovers prove their right by it. */
  epoch: number;
  /** The world's time of the login that controls it. */
  login: number;
  /** Logins before this one were another client's, and have been replaced. Later ones are the same client resuming. */
  resumableFrom: number;
  wantsProgress: boolean;
  lastActionId: number;
  /** The latest notices. Each new connection gets them again, since the last may have taken them down with it. */
  backlog: { readonly notice: Notice; sentAt?: number }[];
  /** Set while the player has no connection to the owning room. */
  absentSince: number | undefined;
}
