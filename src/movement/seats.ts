import { isFree, MEDIA, type Medium } from "../world/cells.ts";
import { isClear, nearestFit, nudgeClear } from "../world/collision.ts";
import { ahead, distance, type Point } from "../world/geometry.ts";
import type { Spot } from "../world/surface.ts";
import type { Terrain } from "../world/terrain.ts";
import type { MountPoint, Seat } from "../world/things.ts";
import type { Character } from "./character.ts";
import type { Movers } from "./movers.ts";
import { ARRIVED, type Ending, rejected } from "./outcome.ts";
import { SWEEP_RADIUS } from "./plan-edits.ts";
import { inSight } from "./reach.ts";

// Getting on and off things: chairs, beds and mounts.

/** Someone who stands up looks for room this far in front of the seat, and at most as far again from there. */
const STEP_OFF_M = 0.9;
const OFF_SEAT_M = 0.5;
const DISMOUNT_RANGE_M = 2.5;

export function sit(movers: Movers, character: Character, seat: Seat, now: number): Ending {
  if (character.mount !== undefined) return rejected("mounted");
  if (movers.sitterOf(seat.id, character)) return rejected("occupied");
  const spot = roomAt(movers.terrain, MEDIA.land, seat);
  if (!spot) return rejected("no-room");
  character.seat = seat.id;
  character.posture = seat.kind === "bed" ? "lying" : "sitting";
  movers.place(character, spot, seat.heading, now);
  return ARRIVED;
}

/** Steps off the seat, if there is room to; the posture changes either way. */
export function standUp(movers: Movers, character: Character, now: number): void {
  if (character.seat === undefined) return;
  const seated = movers.stanceOf(character, now);
  const surface = movers.terrain.surfaces[seated.surface];
  const isStepAway = (point: Point): boolean =>
    distance(seated, point) >= OFF_SEAT_M && isClear(surface, MEDIA.land, seated, point, SWEEP_RADIUS);
  const inFront = ahead(seated, seated.heading, STEP_OFF_M);
  const { x, z } = nearestFit(surface, MEDIA.land, inFront, 2 * STEP_OFF_M, isStepAway) ?? seated;
  leaveSeat(character);
  movers.place(character, { x, z, surface: surface.id }, seated.heading, now);
}

export function leaveSeat(character: Character): void {
  if (character.seat === undefined) return;
  character.seat = undefined;
  character.posture = "standing";
}

export function mount(movers: Movers, character: Character, point: MountPoint, now: number): Ending {
  if (character.mount !== undefined) return rejected("mounted");
  if (!Object.hasOwn(movers.gaits.mounts, point.mount)) return rejected("unknown-mount");
  const spot = roomAt(movers.terrain, MEDIA[movers.gaits.mounts[point.mount].medium], point);
  if (!spot) return rejected("no-room");
  character.mount = point.mount;
  movers.place(character, spot, point.heading, now);
  return ARRIVED;
}

/** Where a rider could stand: on the spot for a horse, on the nearest bank for a boat. */
export function dismountSpot(movers: Movers, character: Character, now: number): Spot | undefined {
  const { terrain } = movers;
  const riding = movers.stanceOf(character, now);
  const { surface } = riding;
  const point = nearestFit(terrain.surfaces[surface], MEDIA.land, riding, DISMOUNT_RANGE_M, ({ x, z }) =>
    inSight(terrain, riding, { x, z, surface }),
  );
  return point && { x: point.x, z: point.z, surface };
}

function roomAt(terrain: Terrain, medium: Medium, spot: Spot): Spot | undefined {
  const surface = terrain.surfaces[spot.surface];
  if (!isFree(surface, medium, Math.floor(spot.x), Math.floor(spot.z))) return undefined;
  const { x, z } = nudgeClear(surface, medium, spot);
  return { x, z, surface: surface.id };
}
