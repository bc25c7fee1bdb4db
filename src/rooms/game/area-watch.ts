import { isSet } from "../../maps/properties.ts";
import { containsPoint } from "../../maps/shapes.ts";
import type { MapObject } from "../../maps/world.ts";
import { type Plan, type Stance, stanceAt } from "../../movement/plan.ts";
import { knownPart } from "../../world/excerpt.ts";
import { distance, distanceToRect, isEmpty, overlap } from "../../world/geometry.ts";
import { nearerLanding } from "../../world/stairs.ts";
import type { Resident } from "../resident.ts";
import type { RoomContext } from "../room-context.ts";
import type { Roster } from "../roster.ts";

/** The way is looked at this often, so that an area a cell wide is not missed at a gallop. */
const STEP_M = 0.5;

/** An area with a key by which any room can find it: its map, and its index among that map's objects. */
interface Watched {
  readonly key: string;
  readonly object: MapObject;
}

/** A plan, and the time from which the way along it is yet to be looked at. It lasts until the next leg's. */
interface Leg {
  readonly plan: Plan;
  readonly since: number;
}

type Listener = (resident: Resident, area: MapObject, entered: boolean) => void;

/** Tells when characters walk into and out of the areas that are drawn on the map. */
export class AreaWatch {
  private readonly room: RoomContext;
  private readonly listener: Listener;
  private readonly areas: readonly Watched[];
  /** Only those who may have moved have one. */
  private readonly trails = new Map<Resident, Leg[]>();

  constructor(room: RoomContext, roster: Roster, listener: Listener) {
    const { world } = room.map;
    this.room = room;
    this.listener = listener;
    this.areas = world.objects.flatMap((object, index) => {
      const level = object.class.toLowerCase() === "area" ? world.terrain.surfaces[object.surface] : undefined;
      const isNear = level && !isEmpty(overlap(knownPart(room.tract, level), object.shape));
      return isNear ? [{ key: `${world.name}/${index}`, object }] : [];
    });
    room.area.movers.on("planned", ({ id }) => this.extend(roster.residents.get(id)));
    roster.on("arrived", (resident) => this.extend(resident)).on("left", (resident) => this.trails.delete(resident));
  }

  tick(now: number): void {
    // A copy, since a listener may give a character a new trail.
    for (const resident of [...this.trails.keys()]) this.catchUp(resident, now);
  }

  /** Tells of all that the character has entered and left until this instant. */
  catchUp(resident: Resident, now: number): void {
    this.room.area.movers.advance(resident, now);
    const trail = this.trails.get(resident);
    if (!trail) return;
    const rest = [{ plan: resident.plan, since: now }];
    const { jumps } = resident;
    this.trails.set(resident, rest);
    for (const [index, { plan, since }] of trail.entries()) {
      for (const stance of this.stepsOf(resident, plan, since, trail[index + 1]?.since ?? now)) {
        this.check(resident, stance);
        // A listener has taken it somewhere else, so the rest of the way was never walked.
        if (this.trails.get(resident) !== rest || resident.jumps !== jumps) return;
      }
    }
    if (rest.length === 1 && resident.planEndsAt <= now) this.trails.delete(resident);
  }

  /** For a character that is leaving the game. */
  leaveAll(resident: Resident): void {
    this.setInside(resident, []);
  }

  private extend(resident: Resident | undefined): void {
    if (!resident || this.areas.length + resident.inside.length === 0) return;
    const trail = this.trails.get(resident) ?? [];
    const { plan, sweptUntil } = resident;
    trail.push({ plan, since: Math.max(trail.at(-1)?.since ?? sweptUntil, plan.start.time) });
    this.trails.set(resident, trail);
  }

  private stepsOf({ inside }: Resident, plan: Plan, since: number, until: number): Stance[] {
    const last = stanceAt(plan, until);
    const way = distance(stanceAt(plan, since), last);
    const isNear = inside.length > 0 || this.areas.some(({ object }) => distanceToRect(last, object.shape) <= way);
    const count = isNear ? Math.max(1, Math.ceil(way / STEP_M)) : 0;
    const steps: Stance[] = [];
    for (let step = 1; step <= count; step++) steps.push(stanceAt(plan, since + ((until - since) * step) / count));
    return steps;
  }

  private check(resident: Resident, stance: Stance): void {
    const { surfaces } = this.room.map.world.terrain;
    const { stairs } = surfaces[stance.surface];
    const level = stairs ? nearerLanding(stairs, stance).level : surfaces[stance.surface];
    const covers = ({ object: { surface, properties, shape } }: Watched): boolean => {
      const base = surfaces[surface];
      const isAbove = (): boolean =>
        level.dungeon === base.dungeon && level.floor >= base.floor && isSet(properties, "reachesUp");
      return (level === base || isAbove()) && containsPoint(shape, stance);
    };
    this.setInside(resident, this.areas.filter(covers));
  }

  private setInside(resident: Resident, here: readonly Watched[]): void {
    const before = resident.inside;
    if (here.length === before.length && here.every(({ key }) => before.includes(key))) return;
    const after = here.map(({ key }) => key);
    resident.inside = after;
    resident.areas = here.map(({ object }) => object.name);
    for (const key of before.filter((key) => !after.includes(key))) {
      // After a portal or a teleport, the area that was left is far away or on another map.
      const [name, index] = key.split("/");
      this.listener(resident, this.room.game.atlas.map(name).world.objects[Number(index)], false);
    }
    for (const { key, object } of here) if (!before.includes(key)) this.listener(resident, object, true);
  }
}
