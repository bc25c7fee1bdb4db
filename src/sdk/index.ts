export type { Posture } from "../movement/character.ts";
export type { Gait, Gaits } from "../movement/gait.ts";
export type { Ending, Outcome, Reason } from "../movement/outcome.ts";
export type { Pose } from "../movement/plan.ts";
export type { ActionInfo, RoomFile } from "../protocol/messages.ts";
export {
  type ActionResult,
  type ActionUse,
  MAX_NAME_LENGTH,
  type RoomInfo,
  type TimedPose,
} from "../protocol/messages.ts";
export type * as Ops from "../protocol/operations.ts";
export * from "../protocol/scenery.ts";
export { Cell, cellAt, type Grid } from "../world/cells.ts";
export type { Edit } from "../world/edits.ts";
export type { Excerpt } from "../world/excerpt.ts";
export * from "../world/geometry.ts";
export { heightAt } from "../world/heights.ts";
export type * from "../world/surface.ts";
export type { Change, Terrain } from "../world/terrain.ts";
export type * from "../world/things.ts";
export { type ConnectOptions, connect } from "./connect.ts";
export type { DisconnectReason } from "./connection.ts";
export type { Action, Character } from "./display/character.ts";
export type { SteerInput } from "./helm.ts";
export { RefusedError } from "./link.ts";
export type { MapSource } from "./map-source.ts";
export type { MoveResult } from "./outbox.ts";
export type { Diagnostics, MoveOptions, Player } from "./player.ts";
