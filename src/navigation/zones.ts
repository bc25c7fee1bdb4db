import { Cell, cellAt, indexOf, isFree, type Medium } from "../world/cells.ts";
import { forEachCell, overlap } from "../world/geometry.ts";
import { STEP } from "../world/stairs.ts";
import type { Surface } from "../world/surface.ts";
import type { Door } from "../world/things.ts";
import { Areas, NO_AREA } from "./areas.ts";
import { linksOf, type Site, throughDoors } from "./steps.ts";

export const NO_COMPONENT = 0;

/** A connected area of one surface, or one cell of a doorway: a node in the small graph that says what is reachable. */
export interface Zone {
  readonly doorway: Site | undefined;
  /** True for the doorway of a closed door. Kept up to date by `Reach`. */
  isShut: boolean;
  /** Cells of other zones that are one step, or one change of surface, away. Some may be blocked. */
  readonly exits: Site[];
  /** Kept by `Reach`: equal for zones that are connected as the doors stand, and with all doors open. */
  readonly components: [now: number, doorsOpen: number];
}

export const hasClosedDoor = (surface: Surface, x: number, z: number): boolean =>
  (cellAt(surface, x, z) & Cell.ClosedDoor) !== 0;

interface Edge {
  readonly from: Site;
  readonly to: Site;
}

/** The zones of one surface, in one medium. */
export class Zones {
  readonly areas: Areas;
  /** By cell index. */
  readonly doorways = new Map<number, Site>();
  private readonly medium: Medium;
  /** Every step into or out of a doorway, or onto another surface. */
  private readonly edges: Edge[] = [];
  /** The key of each edge's zone. While these stay the same, so does the graph. */
  private edgeKeys: number[] = [];
  private readonly byKey = new Map<number, Zone>();

  constructor(surface: Surface, medium: Medium, doorsOn: (level: Surface) => readonly Door[]) {
    this.medium = throughDoors(medium);
    const site = (x: number, z: number, { id } = surface): Site => ({ x, z, surface: id });
    for (const { level, area } of surface.stairs?.landings ?? [{ level: surface, area: surface }]) {
      for (const door of doorsOn(level)) {
        forEachCell(overlap(area, door.area), (x, z) => this.doorways.set(indexOf(surface, x, z), site(x, z)));
      }
    }
    for (const doorway of this.doorways.values()) {
      for (const step of Object.values(STEP)) {
        const beside = site(doorway.x + step.x, doorway.z + step.z);
        this.edges.push({ from: doorway, to: beside }, { from: beside, to: doorway });
      }
    }
    for (const { area, onto } of linksOf(surface)) {
      forEachCell(area, (x, z) => this.edges.push({ from: site(x, z), to: site(x, z, onto) }));
    }
    this.areas = new Areas(surface, medium, this.doorways.values());
    this.connect(true);
  }

  /** Nothing for a cell that is blocked by anything but a door. */
  at({ x, z }: Site): Zone | undefined {
    const key = this.keyAt(x, z);
    if (key === NO_AREA) return undefined;
    let zone = this.byKey.get(key);
    if (!zone) {
      const doorway = key < 0 ? this.doorways.get(-2 - key) : undefined;
      zone = {
        doorway,
        isShut: hasClosedDoor(this.areas.surface, x, z),
        exits: [],
        components: [NO_COMPONENT, NO_COMPONENT],
      };
      this.byKey.set(key, zone);
    }
    return zone;
  }

  /** Zones are made on demand, so an area that nothing has asked about or led to has none. */
  ofArea(area: number): Zone | undefined {
    return this.byKey.get(area);
  }

  /** Catches up with the surface, and returns whether the zones were replaced. */
  refresh(): boolean {
    return this.connect(this.areas.refresh());
  }

  private connect(renumbered: boolean): boolean {
    const keys = this.edges.map(({ from }) => this.keyAt(from.x, from.z));
    if (!renumbered && keys.every((key, index) => key === this.edgeKeys[index])) return false;
    this.edgeKeys = keys;
    this.byKey.clear();
    for (const { from, to } of this.edges) {
      if (from.surface !== to.surface || this.keyAt(to.x, to.z) !== NO_AREA) this.at(from)?.exits.push(to);
    }
    return true;
  }

  /** An area's id, NO_AREA, or for a doorway a number below that. */
  private keyAt(x: number, z: number): number {
    const { surface } = this.areas;
    const area = this.areas.at(x, z);
    if (area !== NO_AREA || !isFree(surface, this.medium, x, z)) return area;
    return -2 - indexOf(surface, x, z);
  }
}
