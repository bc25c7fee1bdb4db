import type { Rect } from "../world/geometry.ts";
import type { Spot } from "../world/surface.ts";
import type { Door } from "../world/things.ts";

/** How an area relates to the others that share its map. */
export interface Territory {
  /** Whether this area decides about a thing that is here. */
  owns(spot: Spot): boolean;
  /** Whether a change to these cells could concern anyone in this area. */
  isNear(surface: number, area: Rect): boolean;
  /** Asks the neighbours whether a door may close, unless there is none to ask. */
  announceClosing(door: Door): Promise<boolean> | undefined;
}

export const WHOLE_MAP: Territory = { owns: () => true, isNear: () => true, announceClosing: () => undefined };
