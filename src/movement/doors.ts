import { BODY_RADIUS } from "../world/collision.ts";
import { distanceToRect, isEmpty, overlap } from "../world/geometry.ts";
import type { Spot } from "../world/surface.ts";
import type { Change, Terrain } from "../world/terrain.ts";
import type { Door } from "../world/things.ts";
import type { Movers } from "./movers.ts";
import { ARRIVED, type Ending, rejected } from "./outcome.ts";

/** How often a self-closing door tries again while someone is in it. */
const RETRY_MS = 250;

/** Keeps doors from closing on bodies, and closes the self-closing ones. */
export class Doors {
  private readonly movers: Movers;
  private readonly timers = new Map<string, () => void>();

  constructor(movers: Movers) {
    this.movers = movers;
    movers.terrain.on("closing", this.onClosing).on("changed", this.onChanged);
    for (const thing of movers.terrain.things.values()) if (thing.kind === "door") this.wind(thing);
  }

  /** Turns the door from how the character saw it, so two who both mean to open it do not shut it again. */
  use(seen: Door): Ending {
    const { terrain } = this.movers;
    const door = terrain.door(seen.id);
    if (door.open !== seen.open) return ARRIVED;
    if (door.locked) return rejected("locked");
    return terrain.setDoor(door.id, { open: !door.open }) ? ARRIVED : rejected("in-the-way");
  }

  dispose(): void {
    this.movers.terrain.off("closing", this.onClosing).off("changed", this.onChanged);
    for (const cancel of this.timers.values()) cancel();
  }

  private readonly onClosing = (door: Door, object: () => void): void => {
    const { movers } = this;
    const now = movers.now();
    for (const character of movers.characters.values()) {
      if (isInDoorway(movers.terrain, door, movers.poseOf(character, now))) object();
    }
  };

  private readonly onChanged = ({ edit }: Change): void => {
    if (edit.kind === "door") this.wind(this.movers.terrain.door(edit.id));
  };

  private wind(door: Door, delayMs = door.closeAfterMs): void {
    this.timers.get(door.id)?.();
    this.timers.delete(door.id);
    if (!door.open || door.locked || delayMs === undefined) return;
    const close = (): void => {
      if (!this.movers.terrain.setDoor(door.id, { open: false })) this.wind(door, RETRY_MS);
    };
    this.timers.set(door.id, this.movers.at(this.movers.now() + delayMs, close));
  }
}

function isInDoorway(terrain: Terrain, door: Door, body: Spot): boolean {
  if (distanceToRect(body, door.area) >= BODY_RADIUS) return false;
  const landings = terrain.surfaces[body.surface].stairs?.landings ?? [];
  return (
    body.surface === door.surface ||
    landings.some(({ level, area }) => level.id === door.surface && !isEmpty(overlap(area, door.area)))
  );
}
