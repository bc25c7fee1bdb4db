import "./node-version.ts";

export { loadWorld, loadWorlds, type MapOptions, type TileInfo } from "./maps/load-world.ts";
export { MapError } from "./maps/map-error.ts";
export type { Properties } from "./maps/properties.ts";
export type { Shape } from "./maps/shapes.ts";
export type { Marker } from "./maps/spawn.ts";
export type { Cells, MapObject, Place, RouteEnd, World } from "./maps/world.ts";
export type { Posture } from "./movement/character.ts";
export { DEFAULT_GAITS, type Gait } from "./movement/gait.ts";
export type { Ending, Outcome, Reason } from "./movement/outcome.ts";
export type { Pose } from "./movement/plan.ts";
export type { Navigator } from "./navigation/navigator.ts";
export type { Route } from "./navigation/route.ts";
export type { ActionResult, ActionUse, Identity } from "./protocol/messages.ts";
export type { Scenery, SceneryRegion } from "./protocol/scenery.ts";
export type { FieldsDefinition, Pace } from "./rooms/game/definition.ts";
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
  type NoFields,
  type NpcDefinition,
  Refusal,
  type Seen,
} from "./rooms/game/definition.ts";
export { createServer, type FootfallServer } from "./server/create-server.ts";
export { type LinkConditions, type LinkSimulator, simulateLink } from "./server/link-simulator.ts";
export type { Authenticate, Page, ServerOptions } from "./server/options.ts";
export type { MediumName } from "./world/cells.ts";
export type { Point, Rect } from "./world/geometry.ts";
export type { Portal } from "./world/portal.ts";
export type { Random } from "./world/random.ts";
export type { Position, Spot, Surface } from "./world/surface.ts";
export type { Terrain } from "./world/terrain.ts";
export type { Door, DoorState, MountPoint, Seat, Thing } from "./world/things.ts";
