import { overlap } from "../../world/geometry.ts";
import type { Portal } from "../../world/portal.ts";
import type { Level } from "../../world/surface.ts";
import { mapNameOf } from "../map-name.ts";
import { hasFreeCell, obstacleAt } from "../obstacle.ts";
import { snapToCells } from "../shapes.ts";
import type { MapObject } from "../world.ts";
import type { Fields } from "./fields.ts";

/** The portal that an object stands for, unless it cannot be used. */
export function readPortal(level: Level, object: MapObject, name: string, fields: Fields): Portal | undefined {
  if (object.shape.kind !== "rectangle") return fields.warn("must be a rectangle; it is left out.");
  const place = fields.text("place");
  if (place === "") return fields.warn("leads nowhere: give it `place`, the name of a place; it is left out.");
  const drawn = snapToCells(object.shape);
  if (!hasFreeCell(level, drawn)) return fields.warn(`is ${obstacleAt(level, drawn)}; it is left out.`);
  const map = mapNameOf(fields.text("map")) || undefined;
  return { name, surface: object.surface, area: overlap(level, drawn), map, place };
}
