import type { Passage } from "../movement/area.ts";
import type { Posture } from "../movement/character.ts";
import type { ActionResult } from "../movement/combat.ts";
import type { Plan, Pose } from "../movement/plan.ts";
import type { Identity, SeatReservation } from "../protocol/messages.ts";
import type { CharacterView } from "../protocol/state.ts";
import type { DoorState } from "../world/things.ts";
import type { Location } from "./atlas.ts";
import type { Resident } from "./resident.ts";

// What rooms say to each other. Any of it may be lost, and none of it locks anything.

/** What the server puts in a seat reservation. */
export type Admission =
  | { readonly kind: "login"; readonly id: string; readonly progress: boolean; readonly resumes?: number }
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

export interface CharacterSummary extends Identity {
  readonly map: string;
  /** The key of the room that owns it. */
  readonly room: string;
  readonly pose: Pose;
  readonly posture: Posture;
  readonly mount?: string;
  readonly health: number;
}

/** Run by whichever room owns the character. */
export interface Commands {
  describe(resident: Resident, none: null): CharacterSummary;
  teleport(resident: Resident, to: string | (Omit<Location, "map"> & { map?: string })): Promise<void>;
  setSpeed(resident: Resident, factor: number): void;
  changeHealth(resident: Resident, amount: number): void;
  strike(resident: Resident, attacker: { map: string; plan: Plan }): ActionResult;
}

export interface RoomCalls {
  reserve(admission: Admission): Promise<SeatReservation>;
  /** A player is coming. Gives a seat to pass on, or how its connection is getting on. */
  expect(guest: { id: string; login: number }): Promise<SeatReservation> | "connecting" | "connected";
  /** True once the character is this room's. Asking twice is safe, since an epoch can be taken only once. */
  adopt(offer: { resident: Resident; epoch: number; arrival?: Arrival }): Promise<boolean>;
  mirror(news: MirrorNews): void;
  mayClose(door: string): boolean;
  setDoor(change: { id: string; state: DoorState }): boolean | Promise<boolean>;
  command(order: { id: string; name: keyof Commands; argument: unknown }): Promise<{ result: unknown } | "not-here">;
}
