import type { Pose, Rect } from "footfall/client";

/** What every part of the picture needs to know about the frame being drawn. */
export interface Frame {
  readonly timeMs: number;
  readonly deltaMs: number;
  /** The time for animated tiles. It stands still for a player who asks for reduced motion. */
  readonly tileTimeMs: number;
  /** What the camera sees, in metres. */
  readonly view: Rect;
  /** The player's own. */
  readonly pose: Pose;
}
