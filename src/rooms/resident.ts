import type { Character } from "../movement/character.ts";
import type { Ending } from "../movement/outcome.ts";
import type { ServerMessages } from "../protocol/messages.ts";
import type { Spot } from "../world/surface.ts";
import type { Attempt } from "./game/actions.ts";
import type { Fields } from "./game/definition.ts";
import type { Trail } from "./trail.ts";

type NoticeType = "outcome" | "acted" | "message";
export type Notice = { [Type in NoticeType]: [type: Type, message: ServerMessages[Type]] }[NoticeType];

export interface Chase {
  readonly target: string;
  readonly range: number;
  readonly sprint: boolean;
  /** What to do on catching up, which ends the chase. */
  readonly action?: Attempt;
  /** A later request from the player ends it. */
  readonly afterRequest: number | undefined;
  /** Where the quarry was when the present route was found. */
  aim?: Spot & { readonly time: number };
}

/** A character with its player's part and its game's: the one record that a handover carries. Plain data that survives JSON. */
export interface Resident extends Character {
  /** Grows with every change of owner. Saves and handovers prove their right by it. */
  epoch: number;
  /** The world's time of the login that controls it. */
  login: number;
  /** Logins before this one were another client's, and have been replaced. Later ones are the same client resuming. */
  resumableFrom: number;
  wantsProgress: boolean;
  lastActionId: number;
  /** The player's actions that have had no result. One that has changed rooms is given up on at `dueAt`. */
  unanswered?: readonly { readonly id: number; readonly login: number; readonly dueAt?: number }[];
  /** The latest notices. Each new connection gets them again, since the last may have taken them down with it. */
  backlog: { readonly notice: Notice; sentAt?: number }[];
  /** Set while the player has no connection to the owning room. */
  absentSince: number | undefined;
  readonly isPlayer: boolean;
  /** False for a server-driven character that starts afresh every time. */
  readonly isSaved: boolean;
  fields: Fields;
  cooldowns: Readonly<Record<string, number>>;
  /** The last action begun. Movement never touches it. */
  action?: { readonly name: string; readonly time: number; readonly target: string };
  chase?: Chase;
  lastOutcome?: Ending;
  /** The areas that it is in, by key and by name. */
  inside: readonly string[];
  areas: readonly string[];
  /** Spreads characters' thinking over the ticks. */
  readonly turn: number;
  /** For operators. It is not saved. */
  readonly trail: Trail;
}
