export { loadWorld, loadWorlds, type MapOptions, type TileInfo } from "./maps/load-world.ts";
export { MapError } from "./maps/map-error.ts";
export type { Cells, MapObject, Place, RouteEnd, World } from "./maps/world.ts";
export { DEFAULT_GAITS, type Gait } from "./movement/gait.ts";
export type { Pose } from "./movement/plan.ts";
export type { Route } from "./navigation/route.ts";
export type { ActionResult, Identity } from "./protocol/messages.ts";
export {
  type ActionCall,
  type ActionDefinition,
  type Actor,
  type CharacterSummary,
  type Destination,
  defineGame,
  type Fields,
  type GameApi,
  type GameDefinition,
  type NpcDefinition,
  Refusal,
  type Seen,
} from "./rooms/game/definition.ts";
export { createServer, type FootfallServer } from "./server/create-server.ts";
export { type LinkConditions, type LinkSimulator, simulateLink } from "./server/link-simulator.ts";
export type { ServerOptions } from "./server/options.ts";
export type { Point, Rect } from "./world/geometry.ts";
export type { Portal } from "./world/portal.ts";
export type { Position, Spot, Surface } from "./world/surface.ts";
export type { Door, MountPoint, Seat, Thing } from "./world/things.ts";
