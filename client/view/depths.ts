import type { Surface } from "footfall/client";

const SLOTS = { veil: 0, floor: 1, furniture: 2, marks: 3, standing: 4, above: 5 } as const;
const SLOTS_PER_LEVEL = 6;
/** Decks lie between the ground and the storeys, in the order of their heights in metres. */
const RANKS = { decks: 2000, storeys: 4000 } as const;
const TOP = 30_000;

/** What is drawn over every level, bottom first. */
export const OVERHEAD = { roofs: TOP, outside: TOP + 2, darkness: TOP + 5, pointers: TOP + 6 } as const;

/** Grows toward the south, and stays between 0 and 1. */
export const southward = (z: number): number => 0.5 + z / 2 ** 24;

/** It goes by the level alone, so it is the same whichever other levels a room knows of. */
function rankOf({ id, floor, baseHeight }: Surface): number {
  if (floor > 0) return RANKS.storeys + floor;
  return floor < 0 || id === 0 ? floor : RANKS.decks + Math.round(baseHeight);
}

/** The drawing order: level by level from the lowest, and on each from its floor up. */
export const depthOf = (level: Surface, slot: keyof typeof SLOTS): number =>
  rankOf(level) * SLOTS_PER_LEVEL + SLOTS[slot];

export const standingDepth = (level: Surface, z: number): number => depthOf(level, "standing") + southward(z);
