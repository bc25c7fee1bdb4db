import type { Ending } from "../movement/outcome.ts";
import { isNewer, ORDER_ID } from "../movement/request-id.ts";
import type { ActionResult } from "../protocol/messages.ts";
import type { TrailEntry } from "../protocol/operations.ts";
import type { Resident } from "./resident.ts";
import type { RoomContext } from "./room-context.ts";
import type { Roster } from "./roster.ts";
import type { Request } from "./sessions.ts";

type Slot = string | number;

/**
 * A player's latest doings, oldest first, in four slots each: when, what, and two details. Small whole numbers and
 * strings that exist already keep an entry from allocating, and keep a handover short.
 */
export type Trail = Slot[];

export const MAX_TRAIL_ENTRIES = 32;
const DROPPED_AT_ONCE = 8;
const SLOTS = 4;
const MAX_TEXT_LENGTH = 32;
/** Times are tenths of a second, and wrap after 115 days. */
const TIME_UNIT_MS = 100;
const TIME_WRAP = 1e8;

const REQUESTS: readonly string[] = [
  "move",
  "travel",
  "interact",
  "steer",
  "stop",
  "stand",
  "act",
] satisfies Request[0][];
const CROSSINGS: readonly string[] = ["joined", "entered"];

const stampOf = (time: number): number => Math.floor(time / TIME_UNIT_MS) % TIME_WRAP;
const clip = (text = ""): string => text.slice(0, MAX_TEXT_LENGTH);

function note({ trail, isPlayer }: Resident, now: number, what: string, first: Slot = "", second: Slot = ""): void {
  if (!isPlayer) return;
  if (trail.length >= MAX_TRAIL_ENTRIES * SLOTS) trail.splice(0, DROPPED_AT_ONCE * SLOTS);
  trail.push(stampOf(now), what, first, second);
}

/** Notes a room's arrivals and outcomes. */
export function keepTrails({ area, clock, tract }: RoomContext, roster: Roster): void {
  roster.on("arrived", (resident, isNew) => note(resident, clock.now(), isNew ? "joined" : "entered", tract.key));
  area.movers.on("ended", ({ id, sweptUntil }, requestId, { outcome, reason, door }: Ending) => {
    // The request that did the replacing says as much.
    const resident = outcome === "replaced" || requestId === ORDER_ID ? undefined : roster.residents.get(id);
    // A stop ends both itself and what it stopped.
    const isEcho = outcome === "stopped" && resident?.trail.at(1 - SLOTS) === outcome;
    if (resident && !isEcho) note(resident, sweptUntil, outcome, reason, door);
  });
}

/** Call it before the request is handled. Repeats are left out, and so is an action's input, which may be chat. */
export function noteRequest(resident: Resident, [type, message]: Request, now: number): void {
  const { trail, lastRequestId, lastActionId } = resident;
  if (type === "act") {
    if (message.id > lastActionId) note(resident, now, type, clip(message.action), clip(message.target));
    return;
  }
  if (lastRequestId !== undefined && !isNewer(message.id, lastRequestId)) return;
  if (type === "move") note(resident, now, type, Math.round(message.x * 10), Math.round(message.z * 10));
  else if (type === "travel") note(resident, now, type, clip(message.place));
  else if (type === "interact") note(resident, now, type, clip(message.thing));
  else if (type !== "steer") note(resident, now, type);
  // A few seconds on the keys would push out all else, so a run of directions is counted.
  else if (trail.at(1 - SLOTS) === type) (trail[trail.length - SLOTS + 2] as number)++;
  else note(resident, now, type, 1);
}

export function noteResult(resident: Resident, { done, reason }: ActionResult, now: number): void {
  note(resident, now, done ? "done" : "refused", clip(reason));
}

/** Newest first. */
export function readTrail({ trail }: Resident, now: number): TrailEntry[] {
  const entries: TrailEntry[] = [];
  for (let at = trail.length - SLOTS; at >= 0; at -= SLOTS) {
    const [stamp, what, ...details] = trail.slice(at, at + SLOTS) as [number, string, Slot, Slot];
    const agoMs = ((stampOf(now) - stamp + TIME_WRAP) % TIME_WRAP) * TIME_UNIT_MS;
    const kind = REQUESTS.includes(what) ? "request" : CROSSINGS.includes(what) ? "crossing" : "outcome";
    entries.push({ agoMs, kind, what, detail: wordsFor(what, details) });
  }
  return entries;
}

function wordsFor(what: string, details: Slot[]): string {
  if (what === "steer") return details[0] === 1 ? "" : `${details[0]} directions`;
  // JSON turns a coordinate that is not finite into null.
  if (what === "move") return details.map((tenths) => (Number.isFinite(tenths) ? Number(tenths) / 10 : "?")).join(", ");
  return details.join(" ").trim();
}
