import { centreOf, heightAt, type Surface, type Terrain } from "footfall/client";

const SLOTS = { veil: 0, floor: 1, furniture: 2, marks: 3, standing: 4, above: 5 } as const;
const SLOTS_PER_LEVEL = 6;
const TOP = 100_000;

/** What is drawn over every level, bottom first. */
export const OVERHEAD = { roofs: TOP, outside: TOP + 2, darkness: TOP + 5, pointers: TOP + 6 } as const;

/** Grows toward the south, and stays between 0 and 1. */
export const southward = (z: number): number => 0.5 + z / 2 ** 24;

/** The drawing order: level by level from the lowest, and on each from its floor up. */
export class Depths {
  private readonly ranks: ReadonlyMap<Surface, number>;

  constructor(terrain: Terrain) {
    const height = (level: Surface): number => (level.id === 0 ? -Number.MAX_VALUE : heightAt(level, centreOf(level)));
    const levels = terrain.surfaces.filter(({ stairs }) => !stairs);
    levels.sort((a, b) => a.floor - b.floor || height(a) - height(b));
    this.ranks = new Map(levels.map((level, rank) => [level, rank]));
  }

  of(level: Surface, slot: keyof typeof SLOTS): number {
    return (this.ranks.get(level) ?? 0) * SLOTS_PER_LEVEL + SLOTS[slot];
  }

  standing(level: Surface, z: number): number {
    return this.of(level, "standing") + southward(z);
  }
}
