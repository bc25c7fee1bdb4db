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
  wantsProgress: boolean;
  lastActionId: number;
  /** What could not be sent, because the player's connection to this room is not there yet. */
  backlog: Notice[];
  /** Set while the player has no connection to the owning room. */
  absentSince: number | undefined;
}
