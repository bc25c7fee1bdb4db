import type { Rect } from "./geometry.ts";

/** Sends whoever steps into `area` to a place, on this map or another. */
export interface Portal {
  readonly name: string;
  readonly surface: number;
  readonly area: Rect;
  /** The name of the map that has the place; undefined for the portal's own. */
  readonly map: string | undefined;
  readonly place: string;
}
