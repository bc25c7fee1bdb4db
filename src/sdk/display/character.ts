import type { Posture } from "../../movement/character.ts";
import { ATTACK_MS } from "../../movement/combat.ts";
import type { Pose } from "../../movement/plan.ts";

export interface Action {
  readonly name: string;
  readonly elapsedMs: number;
}

/** A character as a renderer sees it. */
export interface Character {
  readonly id: string;
  readonly name: string;
  readonly posture: Posture;
  readonly mount: string | undefined;
  readonly health: number;
  /** Where to draw it now. */
  pose(): Pose;
  /** The action in progress. No news of movement interrupts it. */
  action(): Action | undefined;
}

export const actionAt = (name: string, elapsedMs: number): Action | undefined =>
  name !== "" && elapsedMs < ATTACK_MS ? { name, elapsedMs: Math.max(elapsedMs, 0) } : undefined;
