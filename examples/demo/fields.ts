import type { Actor, Seen } from "footfall";

export const FULL_HEALTH = 100;

export type Kind = "player" | "villager" | "wolf" | "skeleton";

export const fields = {
  synced: { kind: "player" as Kind, health: FULL_HEALTH },
  private: {
    /** Where a server-driven character belongs. */
    home: { x: 0, z: 0, surface: 0 },
    /** The world's time at which it has rested, or lain dead, for long enough. */
    restedAt: 0,
    /** How far a villager is through its round. */
    errand: 0,
  },
};

export type Synced = typeof fields.synced;
export type Private = typeof fields.private;
export type Character = Actor<Synced, Private>;

export const isMonster = ({ fields: { kind } }: Seen<Synced>): boolean => kind === "wolf" || kind === "skeleton";
