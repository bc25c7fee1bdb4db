import { Cell, cellAt, isFree, MEDIA, type Medium } from "../../world/cells.ts";
import { nearestFit, nudgeClear } from "../../world/collision.ts";
import { centreOf, forEachCell, headingTo, overlap, type Point } from "../../world/geometry.ts";
import { STEP } from "../../world/stairs.ts";
import type { Level } from "../../world/surface.ts";
import type { Door, MountPoint, Seat, Thing } from "../../world/things.ts";
import { obstacleAt } from "../obstacle.ts";
import { snapToCells } from "../shapes.ts";
import type { MapObject } from "../world.ts";
import { type Fields, isOfClass } from "./fields.ts";

export const THING_CLASSES = ["door", "chair", "bed", "mount"];

const MAX_DOOR_SIDE = 16;
const MAX_CLOSE_AFTER_MS = 86_400_000;
/** How far from the bank a boat can be boarded, in metres. */
export const BOARDING_DISTANCE = 2;

/** The thing that an object of one of {@link THING_CLASSES} stands for, unless it cannot be used where it is. */
export function readThing(level: Level, object: MapObject, id: string, fields: Fields): Thing | undefined {
  if (isOfClass(object, "door")) return readDoor(level, object, id, fields);
  return isOfClass(object, "mount") ? readMountPoint(level, object, id, fields) : readSeat(level, object, id, fields);
}

function readDoor(level: Level, { shape, surface }: MapObject, id: string, fields: Fields): Door | undefined {
  const drawn = snapToCells(shape);
  if (Math.max(drawn.width, drawn.depth) > MAX_DOOR_SIDE) {
    return fields.warn(`is more than ${MAX_DOOR_SIDE} cells wide; it is left out.`);
  }
  const area = overlap(level, drawn);
  let isPassage = false;
  forEachCell(area, (x, z) => {
    isPassage ||= !(cellAt(level, x, z) & (Cell.Void | Cell.Solid | Cell.Stairs));
  });
  if (!isPassage) return fields.warn(`is ${obstacleAt(level, drawn)}; it is left out. A door needs a free cell.`);

  const door: Door = {
    kind: "door",
    id,
    ...centreOf(area),
    surface,
    area,
    open: fields.flag("open"),
    locked: fields.flag("locked"),
  };
  const closeAfterMs = fields.number("closeAfterMs", 0, MAX_CLOSE_AFTER_MS);
  return closeAfterMs ? { ...door, closeAfterMs } : door;
}

function readSeat(level: Level, object: MapObject, id: string, fields: Fields): Seat | undefined {
  const point = standingPoint(level, MEDIA.land, object, fields);
  const kind = isOfClass(object, "bed") ? "bed" : "chair";
  return point && { kind, id, ...point, surface: object.surface, heading: headingOf(fields) };
}

function readMountPoint(level: Level, object: MapObject, id: string, fields: Fields): MountPoint | undefined {
  const mount = fields.text("mount").toLowerCase() || "horse";
  const middle = centreOf(object.shape);
  // A mount of the game's own goes wherever its point is.
  const isAfloat = mount === "boat" || (mount !== "horse" && isFreeAt(level, MEDIA.water, middle));
  const medium = isAfloat ? MEDIA.water : mount === "horse" ? MEDIA.outdoors : MEDIA.land;
  const point = standingPoint(level, medium, object, fields);
  if (point && isAfloat && !nearestFit(level, MEDIA.land, point, BOARDING_DISTANCE)) {
    fields.warn(`is more than ${BOARDING_DISTANCE} m from land, so nobody can board it.`);
  }
  return point && { kind: "mount", id, mount, ...point, surface: object.surface, heading: headingOf(fields) };
}

/** The object's middle, moved clear of the walls beside it. */
function standingPoint(level: Level, medium: Medium, { shape }: MapObject, fields: Fields): Point | undefined {
  const middle = centreOf(shape);
  if (isFreeAt(level, medium, middle)) return nudgeClear(level, medium, middle);
  return fields.warn(`is ${obstacleAt(level, middle, medium)}; it is left out.`);
}

const isFreeAt = (level: Level, medium: Medium, { x, z }: Point): boolean =>
  isFree(level, medium, Math.floor(x), Math.floor(z));

const headingOf = (fields: Fields): number => headingTo({ x: 0, z: 0 }, STEP[fields.direction("facing", "south")]);
