import type { Posture } from "../movement/character.ts";
import type { Gaits } from "../movement/gait.ts";
import type { Ending } from "../movement/outcome.ts";
import type { Pose } from "../movement/plan.ts";
import type { Steering } from "../movement/steer.ts";
import type { Excerpt } from "../world/excerpt.ts";
import type { Rect } from "../world/geometry.ts";

/** Changes whenever a client or a process of the last version could not work with this one. */
export const PROTOCOL_VERSION = 1;
/** A client that sends more in one second is dropped. */
export const MAX_MESSAGES_PER_SECOND = 300;
export const MAX_NAME_LENGTH = 24;
/** As JSON. It leaves room for the rest of the message in a frame. */
export const MAX_INPUT_BYTES = 1024;
/** Of a character, a place, a thing or an action. */
export const MAX_ID_LENGTH = 256;

/** WebSocket close codes. */
export const Close = {
  left: 4000,
  shutdown: 4001,
  misbehaved: 4002,
  /** The character has logged in somewhere else. */
  replaced: 4100,
  /** The character is not in this room, or not any more. If no other room has welcomed it, join again. */
  elsewhere: 4101,
  /** From a client that is not leaving: the character waits for it, as after any code but `left`. */
  abandoned: 4102,
  kicked: 4103,
} as const;

export interface ActionUse {
  /** A character's id. */
  readonly target?: string;
  readonly input?: unknown;
}

/** The reason is the game's own or one of those in docs/api.md, such as `out-of-reach` or `too-soon`. */
export type ActionResult =
  | { readonly done: true; readonly reason?: undefined; readonly result?: unknown }
  | { readonly done: false; readonly reason: string; readonly result?: undefined };

/** What a client needs to know to show an action. */
export interface ActionInfo {
  readonly range?: number;
  readonly chases?: boolean;
  readonly cooldownMs?: number;
  readonly durationMs?: number;
}

/** None of these carries a position, velocity, height or floor of a character, or a time that the server uses. */
export interface ClientMessages {
  move: { id: number; x: number; z: number; sprint: boolean };
  travel: { id: number; place: string; sprint: boolean };
  interact: { id: number; thing: string; sprint: boolean };
  steer: { id: number } & Steering;
  stop: { id: number };
  stand: { id: number };
  /** Actions are numbered apart from movement requests. */
  act: { id: number; action: string } & ActionUse;
  /** The number comes back untouched. */
  ping: number;
}

export interface TimedPose extends Pose {
  readonly time: number;
}

/** The owner's whole plan, with the pose at `time`. */
export interface Approval extends TimedPose {
  /** The request that this answers; absent on a renewal, and when the server acts by itself. */
  readonly id?: number;
  /** On the first plan from a room that has taken the character on. The highest epoch is the owner. */
  readonly welcome?: { readonly epoch: number; readonly login: number };
  /** With a welcome, the synced fields as JSON: the state may not show the character until the next tick. */
  readonly fields?: string;
  readonly plan: string;
  readonly jumps: number;
  /** These three are absent when on foot, at normal speed and standing. */
  readonly mount?: string;
  readonly speedFactor?: number;
  readonly posture?: Posture;
}

export interface RoomInfo {
  readonly key: string;
  readonly map: string;
  /** The map's files are under `/maps/<mapHash>/`. */
  readonly mapHash: string;
  /** Of the whole map. */
  readonly bounds: Rect;
}

/** A Colyseus seat reservation. */
export interface SeatReservation {
  readonly name: string;
  readonly roomId: string;
  readonly processId?: string;
  readonly sessionId: string;
  readonly publicAddress?: string;
}

export interface ServerMessages {
  /** The first message on every connection. */
  room: RoomInfo;
  /** The character is about to cross into this room: connect to it too, and send every request to both. */
  invite: { room: RoomInfo; seat: SeatReservation };
  plan: Approval;
  outcome: Ending & { id: number; pose: Pose };
  acted: ActionResult & { id: number };
  progress: TimedPose;
  /** From game code. */
  message: { type: string; payload?: unknown };
  /** Comes just before the connection is closed. */
  kicked: { reason?: string };
  pong: [ping: number, time: number];
}

export interface JoinOptions {
  readonly token: string;
  /** Asks for a `progress` message on every tick while moving. */
  readonly progress?: boolean;
  /** After a lost connection: the last welcome's `login`. A newer login is then left alone, not replaced. */
  readonly resumes?: number;
  /** The version that the client speaks. A server of another answers 426. */
  readonly protocol?: number;
}

/** In a 503 answer to a join. Asking again after `retryMs` keeps the place. */
export interface QueuePlace {
  /** Counts from 1. */
  readonly place: number;
  readonly retryMs: number;
}

export interface Identity {
  readonly id: string;
  readonly name: string;
}

/** The answer to `POST /login`. */
export interface Login extends Identity {
  readonly token: string;
}

/** A map's file `rooms/<key>`, as MessagePack. */
export interface RoomFile {
  readonly excerpt: Excerpt;
  readonly gaits: Gaits;
  readonly actions: Readonly<Record<string, ActionInfo>>;
}
