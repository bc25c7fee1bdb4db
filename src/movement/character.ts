import type { Rider } from "./gait.ts";
import type { Goal } from "./goals.ts";
import type { Ending } from "./outcome.ts";
import { endTimeOf, type Plan } from "./plan.ts";
import type { Steering } from "./steer.ts";

export type Posture = "standing" | "sitting" | "lying" | "dead";

export interface GoalRequest extends Goal {
  readonly id: number;
}

/** The request that the present plan serves. */
export type Activity =
  | { readonly kind: "goal"; readonly id: number; readonly goal: Goal; readonly ending: Ending }
  | { readonly kind: "steering"; readonly id: number; readonly steering: Steering; expiresAt: number };

/** All that the server knows of a character, as plain data. */
export interface Character extends Rider {
  readonly id: string;
  readonly name: string;
  plan: Plan;
  /** When the plan ends. With this at hand, most ticks need not read the plan at all. */
  planEndsAt: number;
  /** The plan was made clear of the walls, and nothing along it has changed since, so it needs no sweep. */
  isPlanClear: boolean;
  /** The ground covered until this time has been checked against the world. */
  sweptUntil: number;
  /** Counts the moves that were not walked, such as teleports, which a display must not blend. */
  jumps: number;
  mount: string | undefined;
  speedFactor: number;
  posture: Posture;
  /** The id of the chair or bed in use. */
  seat: string | undefined;
  lastRequestId: number | undefined;
  activity: Activity | undefined;
  /** The newest goal, while it waits for its search or for the result. */
  waiting: GoalRequest | undefined;
  lastSearchAt: number;
}

export const newCharacter = (id: string, name: string, plan: Plan): Character => ({
  id,
  name,
  plan,
  planEndsAt: endTimeOf(plan),
  isPlanClear: false,
  sweptUntil: plan.start.time,
  jumps: 0,
  mount: undefined,
  speedFactor: 1,
  posture: "standing",
  seat: undefined,
  lastRequestId: undefined,
  activity: undefined,
  waiting: undefined,
  lastSearchAt: 0,
});
