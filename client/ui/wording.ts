import type { DisconnectReason, Level, MoveResult, Outcome } from "footfall/client";
import type { Target } from "../input/picking.ts";

export const DISCONNECTIONS: Record<DisconnectReason, string> = {
  left: "You have left the game.",
  replaced: "Your character is now being played in another tab or window.",
  shutdown: "The server has shut down.",
  refused: "The server would not let this character in.",
  outdated: "The game has been updated. Reload the page to go on.",
  kicked: "You were removed from the game.",
  lost: "The connection to the server was lost.",
};

export const reconnecting = (reason: DisconnectReason): string =>
  reason === "shutdown" ? "The server is restarting. Waiting for it…" : "The connection dropped. Reconnecting…";

export const queueing = (place: number): string =>
  `The game is full just now. You are ${place === 1 ? "next" : `number ${place.toLocaleString("en")}`} in the queue. ` +
  "Keep this page open, and you will be let in.";

const OUTCOMES: Partial<Record<Outcome, string>> = {
  partial: "This is as near as you can get.",
  blocked: "Something is in the way.",
  rejected: "You can't do that.",
  busy: "The server is busy. Try again.",
};

/** Of movement, and of the game's actions. */
const REASONS: Partial<Record<string, string>> = {
  door: "A closed door is in the way.",
  "search-limit": "That is too far to find a way in one go.",
  "invalid-goal": "You can't go there.",
  locked: "It is locked.",
  occupied: "Someone is already there.",
  "out-of-reach": "That is out of reach.",
  "in-the-way": "Someone is in the way.",
  mounted: "Dismount first.",
  "no-room": "There is no room for that here.",
  dead: "You are knocked out.",
  "too-soon": "Not yet.",
  peaceful: "Nobody fights in the village.",
};

/** Nothing for an action that the player called off, or that a lost connection did. */
export const refusalOf = (reason = ""): string | undefined => REASONS[reason];

/** Nothing for an outcome that the player expects. */
export function wordsFor({ outcome, reason }: Pick<MoveResult, "outcome" | "reason">): string | undefined {
  return OUTCOMES[outcome] && ((reason && REASONS[reason]) ?? OUTCOMES[outcome]);
}

/** What a click on a target does. */
export function hintFor({ thing }: Pick<Target, "thing">): string {
  if (!thing) return "Attack";
  if (thing.kind === "door") return thing.open ? "Close" : thing.locked ? "Locked" : "Open";
  if (thing.kind === "mount") return `Take the ${thing.mount}`;
  return thing.kind === "bed" ? "Lie down" : "Sit";
}

export function floorName({ floor, dungeon }: Pick<Level, "floor" | "dungeon">): string {
  if (floor < 0) return `${dungeon ?? "Underground"}, level ${-floor}`;
  return floor === 0 ? "Ground" : `Floor ${floor}`;
}
