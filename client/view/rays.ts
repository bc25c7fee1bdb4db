import { ahead, Cell, cellAt, type Level, type Point } from "footfall/client";

const STEP_M = 0.25;
/** Light goes this far into a wall, so that the wall itself is lit. */
const INTO_WALL_M = 0.9;
const OPAQUE = Cell.Solid | Cell.Void | Cell.ClosedDoor;

/** The outline of what a light at `source` shines on. */
export function outlineOfLight(level: Level, source: Point, reachM: number, rays: number): Point[] {
  return Array.from({ length: rays }, (_, ray) => {
    const heading = (ray / rays) * 2 * Math.PI;
    const [east, south] = [Math.cos(heading), Math.sin(heading)];
    const isClear = (metres: number): boolean =>
      !(cellAt(level, Math.floor(source.x + east * metres), Math.floor(source.z + south * metres)) & OPAQUE);
    let metres = STEP_M;
    while (metres < reachM && isClear(metres)) metres += STEP_M;
    return ahead(source, heading, Math.min(metres + INTO_WALL_M - STEP_M, reachM));
  });
}
