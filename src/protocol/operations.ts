import type { Rect } from "../world/geometry.ts";

// What the operator's page is told under /ops/api.

export interface MapOutline {
  readonly name: string;
  /** What its picture covers. */
  readonly bounds: Rect;
}

export interface RoomReport {
  readonly key: string;
  readonly map: string;
  readonly dungeon?: string;
  readonly area: Rect;
  /** Colyseus's, by which the monitor knows it. */
  readonly roomId: string;
  readonly players: number;
  readonly npcs: number;
  /** A moving average of the time that a tick takes. */
  readonly tickMs: number;
  /** Where some of its players are, in whole metres. */
  readonly dots: readonly (readonly [x: number, z: number])[];
}

export interface ProcessReport {
  readonly id: string;
  readonly address: string;
  readonly queued: number;
  readonly rooms: readonly RoomReport[];
}

export interface Census {
  readonly processes: readonly ProcessReport[];
  /** The ids of those that hold a lease and did not answer. */
  readonly silent: readonly string[];
}

export interface TrailEntry {
  readonly agoMs: number;
  readonly kind: "request" | "outcome" | "crossing";
  readonly what: string;
  readonly detail: string;
}

export interface PlayerName {
  readonly id: string;
  readonly name: string;
}

export interface PlayerReport extends PlayerName {
  readonly map: string;
  /** Absent when the player is not in the game. */
  readonly room?: string;
  readonly x: number;
  readonly z: number;
  readonly floor: number;
  readonly posture: string;
  readonly mount?: string;
}

export interface PlayerFile extends PlayerReport {
  readonly isBanned: boolean;
  /** Newest first. */
  readonly trail: readonly TrailEntry[];
}

export type Measure = "unstick" | "kick" | "ban" | "unban";
