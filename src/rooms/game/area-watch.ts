import { containsPoint } from "../../maps/shapes.ts";
import type { MapObject } from "../../maps/world.ts";
import { endTimeOf, type Stance, stanceAt } from "../../movement/plan.ts";
import { knownPart } from "../../world/excerpt.ts";
import { distance, distanceToRect, isEmpty, overlap } from "../../world/geometry.ts";
import { nearerLanding } from "../../world/stairs.ts";
import type { Resident } from "../resident.ts";
import type { RoomContext } from "../room-context.ts";

/** The way is looked at this often, so that an area a cell wide is not missed at a gallop. */
const STEP_M = 0.5;

/** An area with a key by which any room can find it: its map, and its index among that map's objects. */
interface Watched {
  readonly key: string;
  readonly object: MapObject;
}

type Listener = (resident: Resident, area: MapObject, entered: boolean) => void;

/** Tells when characters walk into and out of the areas that are drawn on the map. */
export class AreaWatch {
  private readonly room: RoomContext;
  private readonly listener: Listener;
  private readonly areas: readonly Watched[];
  private checkedAt: number;

  constructor(room: RoomContext, listener: Listener) {
    const { world } = room.map;
    this.room = room;
    this.listener = listener;
    this.checkedAt = room.clock.now();
    this.areas = world.objects.flatMap((object, index) => {
      const level = object.class.toLowerCase() === "area" ? world.terrain.surfaces[object.surface] : undefined;
      const isNear = level && !isEmpty(overlap(knownPart(room.tract, level), object.shape));
      return isNear ? [{ key: `${world.name}/${index}`, object }] : [];
    });
  }

  /** Everyone must have been advanced to `now`. */
  tick(residents: Iterable<Resident>, now: number): void {
    const since = this.checkedAt;
    this.checkedAt = now;
    for (const resident of residents) {
      const { plan } = resident;
      if (endTimeOf(plan) < since || (this.areas.length === 0 && resident.inside.length === 0)) continue;
      const last = stanceAt(plan, now);
      const way = distance(stanceAt(plan, since), last);
      const isNear =
        resident.inside.length > 0 || this.areas.some(({ object }) => distanceToRect(last, object.shape) <= way);
      const steps = isNear ? Math.max(1, Math.ceil(way / STEP_M)) : 0;
      for (let step = 1; step <= steps; step++)
        this.check(resident, stanceAt(plan, since + ((now - since) * step) / steps));
    }
  }

  /** Without a stance, the character is leaving the game. */
  check(resident: Resident, stance: Stance | undefined): void {
    const { map, game } = this.room;
    const surface = stance && map.world.terrain.surfaces[stance.surface];
    const level = stance && surface?.stairs ? nearerLanding(surface.stairs, stance).level : surface;
    const here = this.areas.filter(
      ({ object }) => stance && object.surface === level?.id && containsPoint(object.shape, stance),
    );
    const before = resident.inside;
    const now = here.map(({ key }) => key);
    if (now.length === before.length && now.every((key) => before.includes(key))) return;

    resident.inside = now;
    resident.areas = here.map(({ object }) => object.name);
    for (const key of before.filter((key) => !now.includes(key))) {
      // After a portal or a teleport, the area that was left is far away or on another map.
      const [name, index] = key.split("/");
      this.listener(resident, game.atlas.map(name).world.objects[Number(index)], false);
    }
    for (const { key, object } of here) if (!before.includes(key)) this.listener(resident, object, true);
  }
}
