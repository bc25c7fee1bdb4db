import type { Medium } from "../world/cells.ts";
import { contains, forEachCell } from "../world/geometry.ts";
import type { Surface } from "../world/surface.ts";
import type { Change, Terrain } from "../world/terrain.ts";
import type { Door } from "../world/things.ts";
import { sidesOf } from "./door-sides.ts";
import type { Site } from "./steps.ts";
import { hasClosedDoor, NO_COMPONENT, type Zone, Zones } from "./zones.ts";

/** Which doors a question about reach lets one through. */
export const Doors = { AsTheyStand: 0, AllOpen: 1 } as const;
export type Doors = (typeof Doors)[keyof typeof Doors];

/** What can be reached from where, over all surfaces, in one medium, without searching any cells. */
export class Reach {
  readonly terrain: Terrain;
  readonly medium: Medium;
  /** By level. Only their places are read, which never change. */
  private readonly doors: Map<number, Door[]>;
  private readonly zones: (Zones | undefined)[];
  private readonly stale = new Set<Zones>();
  private nextComponent = 1;
  /** By {@link Doors}: components numbered below this are from before the last change that could split or join them. */
  private readonly validFrom = [1, 1];

  constructor(terrain: Terrain, medium: Medium) {
    this.terrain = terrain;
    this.medium = medium;
    const doors = [...terrain.things.values()].filter((thing) => thing.kind === "door");
    this.doors = Map.groupBy(doors, (door) => door.surface);
    this.zones = terrain.surfaces.map(() => undefined);
  }

  follow({ edit, area, surfaces }: Change): void {
    for (const surface of surfaces) {
      const zones = this.zones[surface.id];
      if (!zones) continue;
      if (edit.kind === "door") {
        forEachCell(area, (x, z) => this.setShut({ x, z, surface: surface.id }, hasClosedDoor(surface, x, z)));
      } else {
        zones.areas.invalidate(area);
        this.stale.add(zones);
      }
    }
  }

  zonesOf(surface: number): Zones {
    if (this.stale.size > 0) this.catchUp();
    this.zones[surface] ??= new Zones(this.terrain.surfaces[surface], this.medium, (level) => this.doorsOn(level));
    return this.zones[surface];
  }

  zoneAt(site: Site): Zone | undefined {
    return this.zonesOf(site.surface).at(site);
  }

  /** The door that shuts a zone, in its present state. */
  doorOf(zone: Zone): Door | undefined {
    const { doorway } = zone;
    if (!doorway || !zone.isShut) return undefined;
    const surface = this.terrain.surfaces[doorway.surface];
    const level = surface.stairs?.landings.find(({ area }) => contains(area, doorway))?.level ?? surface;
    return this.doorsOn(level)
      .filter(({ area }) => contains(area, doorway))
      .map(({ id }) => this.terrain.door(id))
      .find((door) => !door.open);
  }

  connected(a: Site, b: Site): boolean {
    const from = this.zoneAt(a);
    const to = this.zoneAt(b);
    if (!from || !to || from.isShut) return false;
    return from === to || this.componentOf(from, Doors.AsTheyStand) === to.components[Doors.AsTheyStand];
  }

  /** Afterwards, exactly the zones that can be reached from this one carry the returned number. */
  componentOf(zone: Zone, doors: Doors): number {
    if (zone.components[doors] >= this.validFrom[doors]) return zone.components[doors];
    const component = this.nextComponent++;
    zone.components[doors] = component;
    const queue = [zone];
    for (const { exits } of queue) {
      for (const exit of exits) {
        const next = this.zoneAt(exit);
        if (!next || next.components[doors] === component) continue;
        if (doors === Doors.AsTheyStand && next.isShut) continue;
        next.components[doors] = component;
        queue.push(next);
      }
    }
    return component;
  }

  /** Most doors have a small side, such as a room. Then only that side changes component, and the world is spared. */
  private setShut(site: Site, isShut: boolean): void {
    const doorway = this.zoneAt(site);
    if (!doorway || doorway.isShut === isShut) return;
    doorway.isShut = true;
    const { small, large } = sidesOf(doorway, (exit) => this.zoneAt(exit));
    doorway.isShut = isShut;
    if (large.length > 1) this.validFrom[Doors.AsTheyStand] = this.nextComponent;
    const component = isShut ? NO_COMPONENT : (large[0]?.components[Doors.AsTheyStand] ?? NO_COMPONENT);
    for (const zone of [doorway, ...small]) zone.components[Doors.AsTheyStand] = component;
  }

  private doorsOn(level: Surface): readonly Door[] {
    return this.doors.get(level.id) ?? [];
  }

  private catchUp(): void {
    for (const zones of this.stale) if (zones.refresh()) this.validFrom.fill(this.nextComponent);
    this.stale.clear();
  }
}
