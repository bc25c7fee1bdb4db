import { BODY_RADIUS } from "../world/collision.ts";
import { distanceToRect, isEmpty, overlap } from "../world/geometry.ts";
import type { Spot } from "../world/surface.ts";
import type { Change, Terrain } from "../world/terrain.ts";
import type { Door, DoorState } from "../world/things.ts";
import { andThen } from "./and-then.ts";
import type { Movers } from "./movers.ts";
import { ARRIVED, type Ending, rejected } from "./outcome.ts";
import { stanceAt } from "./plan.ts";
import type { Territory } from "./territory.ts";

/** How often a self-closing door tries again while someone is in it. */
const RETRY_MS = 250;
const NEARBY_M = 10;
const LOOK_STEP_MS = 20;

/** Keeps doors from closing on bodies, and closes the self-closing ones. */
export class Doors {
  private readonly movers: Movers;
  private readonly territory: Territory;
  private readonly timers = new Map<string, () => void>();

  private isDisposed = false;

  constructor(movers: Movers, territory: Territory) {
    this.movers = movers;
    this.territory = territory;
    movers.terrain.on("closing", this.onClosing).on("changed", this.onChanged);
    for (const thing of movers.terrain.things.values()) if (thing.kind === "door") this.wind(thing);
  }

  /** Turns the door from how the character saw it, so two who both mean to open it do not shut it again. */
  use(seen: Door): Ending | Promise<Ending> {
    const door = this.movers.terrain.door(seen.id);
    if (door.open !== seen.open) return ARRIVED;
    if (door.locked) return rejected("locked");
    return andThen(this.set(door.id, { open: !door.open }), (done) => (done ? ARRIVED : rejected("in-the-way")));
  }

  /** A door near a border stays open if a neighbour has a body in it, or does not answer in time. */
  set(id: string, state: DoorState): boolean | Promise<boolean> {
    const { terrain } = this.movers;
    const door = terrain.door(id);
    const agreed = door.open && state.open === false ? this.territory.announceClosing(door) : undefined;
    return andThen(agreed ?? true, (mayClose) => mayClose && !this.isDisposed && terrain.setDoor(id, state));
  }

  /** Whether anyone here is in the doorway, or will be before word could come that it has closed. */
  isInUse(door: Door, withinMs: number): boolean {
    const { movers } = this;
    const now = movers.now();
    return movers.characters.values().some((character) => {
      const pose = movers.poseOf(character, now);
      const lookAheadMs = distanceToRect(pose, door.area) < NEARBY_M ? withinMs : 0;
      for (let ms = 0; ms <= lookAheadMs; ms += LOOK_STEP_MS) {
        if (isInDoorway(movers.terrain, door, stanceAt(character.plan, now + ms))) return true;
      }
      return false;
    });
  }

  dispose(): void {
    this.isDisposed = true;
    this.movers.terrain.off("closing", this.onClosing).off("changed", this.onChanged);
    for (const cancel of this.timers.values()) cancel();
  }

  private readonly onClosing = (door: Door, object: () => void): void => {
    if (this.territory.isNear(door.surface, door.area) && this.isInUse(door, 0)) object();
  };

  private readonly onChanged = ({ edit }: Change): void => {
    if (edit.kind === "door") this.wind(this.movers.terrain.door(edit.id));
  };

  private wind(door: Door, delayMs = door.closeAfterMs): void {
    this.timers.get(door.id)?.();
    this.timers.delete(door.id);
    if (!door.open || door.locked || delayMs === undefined || !this.territory.owns(door)) return;
    const close = (): void => {
      void andThen(this.set(door.id, { open: false }), (done) => {
        if (!done && !this.isDisposed) this.wind(this.movers.terrain.door(door.id), RETRY_MS);
      });
    };
    this.timers.set(door.id, this.movers.at(this.movers.now() + delayMs, close));
  }
}

export function isInDoorway(terrain: Terrain, door: Door, body: Spot): boolean {
  if (distanceToRect(body, door.area) >= BODY_RADIUS) return false;
  const landings = terrain.surfaces[body.surface].stairs?.landings ?? [];
  return (
    body.surface === door.surface ||
    landings.some(({ level, area }) => level.id === door.surface && !isEmpty(overlap(area, door.area)))
  );
}
