import { Cell, setFlag } from "./cells.ts";
import { forEachCell, overlap, type Rect } from "./geometry.ts";
import { markSteepCells } from "./heights.ts";
import type { Flight, Level } from "./surface.ts";
import type { Thing } from "./things.ts";

/** A world's shape as authored. Plain data: it is sent to browsers and worker threads as it is. */
export interface Blueprint {
  /** The first is the ground. A level's index is its surface id; flights take the ids that follow. */
  readonly levels: readonly Level[];
  readonly flights: readonly Flight[];
  /** In an excerpt: the ids of the flights, each of which takes the place of a blank level. */
  readonly flightIds?: readonly number[];
  readonly things: readonly Thing[];
}

/** Marks, in place, the cell bits that follow from the rest: steep ground, stairs and closed doors. */
export function finishBlueprint(blueprint: Blueprint): Blueprint {
  for (const level of blueprint.levels) markSteepCells(level);
  return markFixtures(blueprint);
}

/** Marks, in place, the cells of stairs and closed doors. */
export function markFixtures(blueprint: Blueprint): Blueprint {
  const mark = (level: Level, area: Rect, flag: number): void =>
    forEachCell(overlap(level, area), (x, z) => setFlag(level, x, z, flag, true));
  const { levels, flights, things } = blueprint;
  for (const { run, lower, upper } of flights) {
    mark(levels[lower], run, Cell.Stairs);
    mark(levels[upper], run, Cell.Stairs);
  }
  for (const thing of things) {
    if (thing.kind === "door" && !thing.open) mark(levels[thing.surface], thing.area, Cell.ClosedDoor);
  }
  return blueprint;
}
