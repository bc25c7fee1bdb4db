export type Outcome = "arrived" | "partial" | "blocked" | "replaced" | "stopped" | "rejected" | "busy" | "disconnected";

export type Reason =
  // partial
  | "door"
  | "no-route"
  | "search-limit"
  // stopped
  | "expired"
  | "teleported"
  | "dead"
  // rejected
  | "invalid-start"
  | "invalid-goal"
  | "invalid-direction"
  | "unknown-place"
  | "unknown-thing"
  | "unknown-mount"
  | "out-of-reach"
  | "locked"
  | "in-the-way"
  | "occupied"
  | "mounted"
  | "no-room";

/** How a request ended. Every request gets exactly one. */
export interface Ending {
  readonly outcome: Outcome;
  readonly reason?: Reason;
  /** The id of the closed door, when that is the reason. */
  readonly door?: string;
}

export const ARRIVED: Ending = { outcome: "arrived" };

export const rejected = (reason: Reason): Ending => ({ outcome: "rejected", reason });
