import type { Passage } from "../movement/area.ts";
import type { Plan } from "../movement/plan.ts";
import type { ActionResult, QueuePlace, SeatReservation } from "../protocol/messages.ts";
import type { TrailEntry } from "../protocol/operations.ts";
import type { CharacterView } from "../protocol/state.ts";
import type { DoorState } from "../world/things.ts";
import type { Location } from "./atlas.ts";
import type { CharacterSummary, Destination, Fields, Seen } from "./game/definition.ts";
import type { Pledge, Proposal } from "./game/escrow.ts";
import type { Resident } from "./resident.ts";

// What rooms say to each other. Any of it may be lost, and none of it locks anything.

/** What the server puts in a seat reservation. */
export type Admission =
  | {
      readonly kind: "login";
      readonly id: string;
      readonly issuedAt: number;
      readonly progress: boolean;
      readonly resumes?: number;
    }
  | { readonly kind: "crossing"; readonly id: string; readonly login: number };

/** Where a character that does not walk in is to be put down. */
export interface Arrival extends Location {
  readonly via: Passage;
}

export interface MirrorNews {
  readonly from: string;
  readonly views: readonly (readonly [id: string, view: CharacterView])[];
  /** Kept for `graceMs` more, in which its next owner may take over showing it. */
  readonly gone: readonly { id: string; epoch: number; graceMs: number }[];
  /** The sender has just started, and has none of the receiver's characters yet. */
  readonly isNew: boolean;
}

/** An action on its way to be judged in its target's room. */
export interface Blow {
  readonly action: string;
  readonly input: unknown;
  readonly actor: Omit<Seen, "pose" | "send"> & { readonly areas: readonly string[] };
  /** The actor's. */
  readonly map: string;
  readonly plan: Plan;
}

/** How a player's action ended. */
export interface Verdict {
  readonly id: number;
  readonly login: number;
  readonly result: ActionResult;
}

/** Run by whichever room owns the character. */
export interface Commands {
  describe(resident: Resident, none: null): CharacterSummary;
  trail(resident: Resident, none: null): TrailEntry[];
  send(resident: Resident, message: { type: string; payload?: unknown }): void;
  moveTo(resident: Resident, order: { to: Destination; sprint?: boolean }): void;
  teleport(resident: Resident, to: Destination): Promise<void>;
  setSpeed(resident: Resident, factor: number): void;
  /** False, with nothing changed, while a transaction holds one of the fields. */
  update(resident: Resident, changes: Fields): boolean;
  kick(resident: Resident, why: { reason?: string }): void;
  judge(resident: Resident, blow: Blow): Promise<ActionResult>;
  answer(resident: Resident, verdict: Verdict): void;
  pledge(resident: Resident, proposal: Proposal): Promise<Pledge | undefined>;
  settle(resident: Resident, news: { transaction: string; isSaved: boolean }): Promise<void>;
}

export interface RoomCalls {
  /** Someone who is playing already is never made to wait. */
  reserve(login: { admission: Admission; isPlaying: boolean }): Promise<SeatReservation> | QueuePlace | "full";
  keepPlace(id: string): QueuePlace | undefined;
  /** A player is coming. Gives a seat to pass on, or how its connection is getting on. */
  expect(guest: { id: string; login: number }): Promise<SeatReservation> | "connecting" | "connected";
  /** True once the character is this room's. Asking twice is safe, since an epoch can be taken only once. */
  adopt(offer: { resident: Resident; epoch: number; arrival?: Arrival }): Promise<boolean>;
  /** A player is within sight of the room. */
  wake(none: null): void;
  mirror(news: MirrorNews): void;
  mayClose(door: string): boolean;
  setDoor(change: { id: string; state: DoorState }): boolean | Promise<boolean>;
  command(order: { id: string; name: keyof Commands; argument: unknown }): Promise<{ result: unknown } | "not-here">;
}
