import type { Grid } from "./cells.ts";
import type { Point, Rect } from "./geometry.ts";

/** A walkable sheet as authored: the ground, a storey, a bridge deck or a dungeon floor. */
export interface Level extends Grid {
  readonly name: string;
  /** 0 is the ground; storeys count up and dungeon floors down. A bridge deck has the ground's number. */
  readonly floor: number;
  /** The id of the dungeon's entrance, on a dungeon floor. */
  readonly dungeon?: string;
  /** Metres. */
  readonly baseHeight: number;
  /** Centimetres above `baseHeight` at each of the (width + 1) × (depth + 1) cell corners; absent when flat. */
  heights?: Int16Array;
}

export type Direction = "east" | "south" | "west" | "north";

/** Stairs or a ramp as authored. */
export interface Flight {
  readonly name: string;
  /** The sloping cells. They are closed on both levels, so the only way on is at the ends. */
  readonly run: Rect;
  /** The way that leads from `lower` to `upper`. */
  readonly up: Direction;
  /** Indices of the levels at the two ends, which may be the same. */
  readonly lower: number;
  readonly upper: number;
}

/** The row of cells just beyond one end of a flight. It belongs to both, so a body changes surface here. */
export interface Landing {
  readonly level: Surface;
  readonly area: Rect;
}

export interface Stairs extends Flight {
  /** Lower, then upper. */
  readonly landings: readonly [Landing, Landing];
}

/** A level or a flight of stairs in a live world. A flight's grid is its run and both landings. */
export interface Surface extends Level {
  readonly id: number;
  /** Set when this surface is a flight. */
  readonly stairs: Stairs | undefined;
  /** The flights that end on this surface. */
  readonly flights: Surface[];
}

/** A position on one surface, by id. The ground's id is 0. */
export interface Spot extends Point {
  readonly surface: number;
}

/** A spot with what follows from it. */
export interface Position extends Spot {
  readonly y: number;
  readonly floor: number;
}
