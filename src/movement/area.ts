import { MEDIA } from "../world/cells.ts";
import { fits, nearestFit } from "../world/collision.ts";
import { mayOpen } from "../world/edits.ts";
import { distance, distanceToRect } from "../world/geometry.ts";
import type { Portal } from "../world/portal.ts";
import type { Spot } from "../world/surface.ts";
import type { Change, Terrain } from "../world/terrain.ts";
import { type Character, newCharacter } from "./character.ts";
import type { Clock } from "./clock.ts";
import { Doors } from "./doors.ts";
import type { Gaits } from "./gait.ts";
import { Movers } from "./movers.ts";
import { stanceAt } from "./plan.ts";
import { mayTouch, placedPlan, retimed, SWEEP_RADIUS } from "./plan-edits.ts";
import { type RequestOptions, Requests } from "./requests.ts";
import { leaveSeat, standUp } from "./seats.ts";
import { type Territory, WHOLE_MAP } from "./territory.ts";

/** How far a body is moved to get it out of a wall, before the spawn is the better place. */
const RESCUE_RANGE_M = 32;
const SPEED_FACTORS = { min: 0.1, max: 10 };

export type Passage =
  { readonly kind: "teleport" } | { readonly kind: "portal"; readonly portal: Portal; readonly speed: number };

export interface AreaOptions extends RequestOptions {
  readonly terrain: Terrain;
  readonly clock: Clock;
  readonly gaits: Gaits;
  readonly spawnSpot: () => Spot;
  /** By default the area has the map to itself. */
  readonly territory?: Territory;
}

/** The simulation of one area: who is in it, what the server does to them, and how they meet a changing world. */
export class Area {
  readonly movers: Movers;
  /** What the characters themselves ask for. */
  readonly requests: Requests;
  readonly spawnSpot: () => Spot;
  readonly doors: Doors;
  private readonly territory: Territory;

  constructor(options: AreaOptions) {
    this.movers = new Movers(options.terrain, options.gaits, options.clock);
    this.territory = options.territory ?? WHOLE_MAP;
    this.doors = new Doors(this.movers, this.territory);
    this.requests = new Requests(this.movers, this.doors, this.territory, options);
    this.spawnSpot = options.spawnSpot;
    options.terrain.on("changing", this.onChanging).on("changed", this.onChanged);
  }

  add(id: string, name: string, spot = this.spawnSpot()): Character {
    const { movers } = this;
    const character = newCharacter(id, name, placedPlan(movers.terrain, spot, Math.PI / 2, movers.now()));
    movers.characters.set(id, character);
    return character;
  }

  /** Frees the character's seat too, since that is held by nothing but its record. */
  remove(character: Character): void {
    this.requests.endAll(character, { outcome: "disconnected" });
    this.movers.characters.delete(character.id);
  }

  /** Lets a character go to another area with its requests still open. */
  detach(character: Character): void {
    this.requests.suspend(character);
    this.movers.characters.delete(character.id);
  }

  /** Takes in a character from another area or from storage, as it was. The world may have changed meanwhile, or its seat been taken. */
  attach(character: Character): void {
    this.movers.characters.set(character.id, character);
    character.isPlanClear = false;
    // First, or halting at a wall that it is already in would shove it out without a jump.
    this.freeFromWalls(character);
    this.movers.advance(character, this.movers.now());
    if (character.seat !== undefined && this.movers.sitterOf(character.seat, character))
      standUp(this.movers, character, this.movers.now());
    this.requests.resume(character);
  }

  /** Takes in a character whose plan belongs to another place, maybe on another map. */
  attachAt(character: Character, spot: Spot, via: Passage): void {
    this.movers.characters.set(character.id, character);
    this.pass(character, spot, via);
  }

  /** A portal keeps speed, held keys and a journey that leads through it. A teleport keeps none. */
  pass(character: Character, spot: Spot, via: Passage): void {
    const { heading } = stanceAt(character.plan, this.movers.now());
    const { mount } = character;
    this.putNear(character, spot, heading);
    if (via.kind === "portal")
      this.requests.goOnBeyond(character, via.portal, character.mount === mount ? via.speed : 0);
    else this.requests.endAll(character, { outcome: "stopped", reason: "teleported" });
  }

  tick(now: number): void {
    for (const character of this.movers.characters.values()) {
      this.movers.advance(character, now);
      this.requests.keepSteering(character, now);
    }
  }

  /** Puts a character at the nearest spot where it fits, on foot if its mount cannot be there. */
  teleport(character: Character, spot: Spot): void {
    this.movers.advance(character, this.movers.now());
    this.pass(character, spot, { kind: "teleport" });
  }

  /** Scales the character's speeds from this instant, without leaving its path. */
  setSpeed(character: Character, factor: number): void {
    const { min, max } = SPEED_FACTORS;
    if (!(factor >= min && factor <= max))
      throw new RangeError(`A speed factor is from ${min} to ${max}; got ${factor}.`);
    const { movers } = this;
    const now = movers.now();
    movers.advance(character, now);
    const plan = retimed(movers.terrain, character.plan, now, factor / character.speedFactor);
    character.speedFactor = factor;
    this.requests.changePace(character, plan, now);
  }

  /** Death: the character drops where it is. */
  fall(character: Character): void {
    const now = this.movers.now();
    this.movers.advance(character, now);
    leaveSeat(character);
    character.posture = "dead";
    this.requests.halt(character, now, { outcome: "stopped", reason: "dead" });
  }

  revive(character: Character): void {
    if (character.posture !== "dead") return;
    character.posture = "standing";
    this.movers.setPlan(character, character.plan);
  }

  dispose(): void {
    for (const character of this.movers.characters.values()) this.remove(character);
    this.movers.terrain.off("changing", this.onChanging).off("changed", this.onChanged);
    this.doors.dispose();
  }

  /** Whoever has passed by now has passed, whatever is about to appear there. */
  private readonly onChanging = ({ area, surfaces }: Change): void => {
    if (this.territory.isNear(surfaces[0].id, area)) this.movers.advanceAll(this.movers.now());
  };

  private readonly onChanged = ({ edit, area, surfaces }: Change): void => {
    const { movers } = this;
    if (!this.territory.isNear(surfaces[0].id, area)) return;
    for (const character of movers.characters.values()) {
      character.isPlanClear &&= !mayTouch(character.plan, area);
      const stance = stanceAt(character.plan, character.sweptUntil);
      const surface = movers.terrain.surfaces[stance.surface];
      if (distanceToRect(stance, area) > 1 || !surfaces.includes(surface)) continue;
      this.freeFromWalls(character);
      if (edit.kind === "height") movers.emit("changed", character);
    }
    if (mayOpen(edit)) for (const character of movers.characters.values()) this.requests.steerAfresh(character, area);
  };

  private freeFromWalls(character: Character): void {
    const { movers } = this;
    const stance = stanceAt(character.plan, character.sweptUntil);
    if (fits(movers.terrain.surfaces[stance.surface], MEDIA[movers.gaitOf(character).medium], stance, SWEEP_RADIUS))
      return;
    this.putNear(character, stance, stance.heading);
    this.requests.endAll(character, { outcome: "blocked" });
  }

  private putNear(character: Character, spot: Spot, heading: number): void {
    const { movers } = this;
    const now = movers.now();
    const surface = movers.terrain.surfaces[spot.surface];
    const onFoot = nearestFit(surface, MEDIA.land, spot, RESCUE_RANGE_M);
    const mounted = nearestFit(surface, MEDIA[movers.gaitOf(character).medium], spot, RESCUE_RANGE_M);
    const keepsMount = mounted && (!onFoot || distance(spot, mounted) <= distance(spot, onFoot) + 1);
    if (!keepsMount) character.mount = undefined;
    const point = keepsMount ? mounted : onFoot;
    leaveSeat(character);
    movers.place(character, point ? { x: point.x, z: point.z, surface: surface.id } : this.spawnSpot(), heading, now);
  }
}
