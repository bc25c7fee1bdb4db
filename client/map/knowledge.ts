import { grow, overlap, type Rect, type Terrain } from "footfall/client";
import { touches } from "./cells.ts";

/** Shading, shadows and the edges of walls depend on the cells this far around. */
const INFLUENCE_M = 4;

/** What one room's terrain holds that the picture of a square depends on. */
export interface Knowledge {
  /** How many cells of the ground around it are known. */
  readonly cells: number;
  /** The flights that touch it. One that runs out of what a room knows is left out whole. */
  readonly flights: number;
  readonly edits: string;
}

export function knowledgeOf({ surfaces, edits }: Terrain, level: number, area: Rect): Knowledge {
  const around = grow(area, INFLUENCE_M);
  const { width, depth } = overlap(surfaces[0], around);
  const near = [...edits.values()].filter((edit) => edit.kind !== "door" && touches(edit.area, around));
  return {
    cells: surfaces[level].floor < 0 ? 0 : width * depth,
    flights: surfaces[level].flights.filter((flight) => touches(flight, area)).length,
    edits: JSON.stringify(near),
  };
}

/** A picture is never painted again from less than it was painted from. */
export const isOutdated = (painted: Knowledge, now: Knowledge): boolean =>
  now.cells > painted.cells ||
  now.flights > painted.flights ||
  (now.cells === painted.cells && now.edits !== painted.edits);
