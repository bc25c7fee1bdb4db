// What the page knows of the demo game: its fields, actions and messages.
import type { Character, Player } from "footfall/client";

export const FULL_HEALTH = 100;
export const HEAL_COOLDOWN_MS = 10_000;

export type Kind = "player" | "villager" | "wolf" | "skeleton";

export interface Speech {
  readonly id: string;
  readonly name: string;
  readonly text: string;
}

const KINDS: readonly Kind[] = ["player", "villager", "wolf", "skeleton"];

/** Undefined in a game without health. */
export const healthOf = ({ fields: { health } }: Character): number | undefined =>
  typeof health === "number" ? health : undefined;

/** Any kind that the page has no sprite for is drawn as a player. */
export const kindOf = ({ fields }: Character): Kind => KINDS.find((kind) => kind === fields.kind) ?? "player";

export const isMonster = ({ fields: { kind } }: Character): boolean => kind === "wolf" || kind === "skeleton";

export const can = (me: Player, action: "attack" | "heal" | "say"): boolean => me.actions.includes(action);

export const isFairGame = (target: Character): boolean => target.posture !== "dead" && kindOf(target) !== "villager";

export function onSpeech(me: Player, listener: (speech: Speech) => void): void {
  me.on("message", (type, payload) => type === "said" && listener(payload as Speech));
}
