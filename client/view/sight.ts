import {
  Cell,
  cellAt,
  heightAt,
  isEmpty,
  type Point,
  type Position,
  type Spot,
  type Surface,
  type Terrain,
} from "footfall/client";
import { cellKey, connectedCells } from "../map/cells.ts";

/** A storey shows once the player has climbed to within this of it. */
const STOREY_IN_SIGHT_M = 1.2;
const OPACITY_OF_DECK_OVERHEAD = 0.45;

/** Where the map has roof tiles, as far as is known. */
export interface Roofs {
  /** Changes when more is known. */
  readonly version: number;
  hasRoof(x: number, z: number): boolean;
}

/** How something on a level shows: plainly, through a deck over it, or not for a roof or a storey. */
export type Cover = "none" | "deck" | "building";

export const isDeck = (surface: Surface): boolean =>
  surface.id !== 0 && surface.floor === 0 && !surface.stairs && !isEmpty(surface);

const raisedLevels = ({ surfaces }: Terrain): Surface[] =>
  surfaces.filter((surface) => isDeck(surface) || (surface.floor > 0 && !surface.stairs));

const has = (level: Surface, { x, z }: Point): boolean => !(cellAt(level, Math.floor(x), Math.floor(z)) & Cell.Void);

/** The level that a position counts as on. For a flight, that is the end with the position's floor. */
export function levelOf(terrain: Terrain, { surface, floor }: Position): Surface {
  const own = terrain.surfaces[surface];
  if (!own.stairs) return own;
  const [lower, upper] = own.stairs.landings;
  return lower.level.floor === floor ? lower.level : upper.level;
}

/** Decides what can be seen from where the player is. It goes by position alone, never by how they got there. */
export class Sight {
  terrain: Terrain;
  level: Surface;
  private eye: Position;
  private readonly roofs: Roofs;
  private raised: readonly Surface[];
  /** The cells of the building that the player is in. */
  private building = new Set<number>();
  private roofsVersion = -1;

  constructor(terrain: Terrain, roofs: Roofs, eye: Position) {
    this.terrain = terrain;
    this.roofs = roofs;
    this.raised = raisedLevels(terrain);
    this.eye = eye;
    this.level = levelOf(terrain, eye);
    this.moveTo(eye);
  }

  /** `terrain` is another object after every crossing, with the same surface ids. */
  moveTo(eye: Position, terrain = this.terrain): void {
    if (terrain !== this.terrain) {
      this.terrain = terrain;
      this.raised = raisedLevels(terrain);
      this.roofsVersion = -1;
    }
    this.eye = eye;
    this.level = levelOf(this.terrain, eye);
    if (this.isInside(eye) && this.roofsVersion === this.roofs.version) return;
    this.roofsVersion = this.roofs.version;
    this.building = connectedCells(eye, this.terrain.bounds, (x, z) => this.isBuilding(x, z));
  }

  isBuilding(x: number, z: number): boolean {
    return (
      (cellAt(this.terrain.surfaces[0], x, z) & Cell.Indoor) !== 0 ||
      this.roofs.hasRoof(x, z) ||
      this.raised.some((level) => level.floor > 0 && has(level, { x, z }))
    );
  }

  /** Whether a point is in the player's building, whose roof is lifted. */
  isInside({ x, z }: Point): boolean {
    return this.building.has(cellKey(x, z));
  }

  /** Underground there is only the present floor; above ground, everything that is above ground. */
  includes(level: Surface): boolean {
    return this.level.floor < 0 ? level.id === this.level.id : level.floor >= 0;
  }

  /** Whether the player is on a flight to this level. */
  isNext(level: Surface): boolean {
    return this.terrain.surfaces[this.eye.surface].stairs?.landings.some((end) => end.level.id === level.id) ?? false;
  }

  /** Of a level at a point: 0 where it is lifted away. */
  opacityOf(level: Surface, point: Point): number {
    if (level.floor > 0) return this.isInside(point) && this.isOverhead(level, point) ? 0 : 1;
    const isUnderDeck = isDeck(level) && this.eye.surface === 0 && has(level, this.eye);
    return isUnderDeck ? OPACITY_OF_DECK_OVERHEAD : 1;
  }

  /** The level to draw a spot on, or undefined if it is out of sight. A flight shows with either of its ends. */
  stageOf(spot: Spot): Surface | undefined {
    const surface = this.terrain.surfaces[spot.surface];
    if (isEmpty(surface)) return undefined;
    if (!surface.stairs) return this.shows(surface, spot) ? surface : undefined;
    return surface.stairs.landings.findLast(({ level }) => this.shows(level, spot))?.level;
  }

  coverOf(stage: Surface, point: Point): Cover {
    if (stage.floor < 0) return "none";
    if (!this.isInside(point) && this.roofs.hasRoof(Math.floor(point.x), Math.floor(point.z))) return "building";
    const over = this.raised.find(
      (level) => has(level, point) && heightAt(level, point) > heightAt(stage, point) && this.shows(level, point),
    );
    if (!over) return "none";
    return isDeck(over) ? "deck" : "building";
  }

  private shows(level: Surface, point: Point): boolean {
    return this.includes(level) && this.opacityOf(level, point) > 0;
  }

  private isOverhead(level: Surface, point: Point): boolean {
    return heightAt(level, point) > this.eye.y + STOREY_IN_SIGHT_M;
  }
}
