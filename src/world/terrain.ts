import { EventEmitter } from "eventemitter3";
import type { Blueprint } from "./blueprint.ts";
import { Cell, setFlag } from "./cells.ts";
import { type Edit, keyOf } from "./edits.ts";
import { forEachCell, grow, isEmpty, overlap, type Rect, union } from "./geometry.ts";
import { flatten, heightAt, markSteepCells, markSteepRun } from "./heights.ts";
import { mirrorLandings, nearerLanding, raiseFlight } from "./stairs.ts";
import type { Level, Position, Spot, Surface } from "./surface.ts";
import type { Door, DoorState, Thing } from "./things.ts";

/** What an edit touches: cells in `area`, on one level and on the flights that end there. */
export interface Change {
  readonly edit: Edit;
  readonly area: Rect;
  readonly surfaces: readonly Surface[];
}

interface TerrainEvents {
  /** Whoever has a body in the doorway calls `object`. */
  closing: [door: Door, object: () => void];
  /** The last moment at which the world is as it was. */
  changing: [Change];
  changed: [Change];
}

/** The live shape of a world: its blueprint and the edits since. Many can share one blueprint. */
export class Terrain extends EventEmitter<TerrainEvents> {
  readonly blueprint: Blueprint;
  /** By id. */
  readonly surfaces: readonly Surface[];
  readonly things: Map<string, Thing>;
  /** Around every surface. */
  readonly bounds: Rect;
  /** The edits that still matter, oldest first: applied to the blueprint, they give this terrain. */
  readonly edits = new Map<string, Edit>();
  /** Grows with every edit. */
  version = 0;

  constructor(blueprint: Blueprint) {
    super();
    this.blueprint = blueprint;
    const levels = blueprint.levels.map(surfaceOf);
    const surfaces = [...levels];
    for (const [index, flight] of blueprint.flights.entries()) {
      const id = blueprint.flightIds?.[index] ?? levels.length + index;
      surfaces[id] = raiseFlight(id, flight, levels);
      markSteepRun(surfaces[id]);
    }
    this.surfaces = surfaces;
    this.things = new Map(blueprint.things.map((thing) => [thing.id, thing]));
    this.bounds = surfaces.filter((surface) => !isEmpty(surface)).reduce<Rect>(union, levels[0]);
  }

  /** On stairs the floor is that of the nearer end; a walker's own floor comes from its plan. */
  locate(spot: Spot): Position {
    const surface = this.surfaces[spot.surface];
    const { floor } = surface.stairs ? nearerLanding(surface.stairs, spot).level : surface;
    return { x: spot.x, y: heightAt(surface, spot), z: spot.z, floor, surface: spot.surface };
  }

  door(id: string): Door {
    const thing = this.things.get(id);
    if (thing?.kind !== "door") throw new RangeError(`The world has no door with the id "${id}".`);
    return thing;
  }

  /** Gives false, and changes nothing, if the door would close on a body. */
  setDoor(id: string, state: DoorState): boolean {
    const door = this.door(id);
    const { open = door.open, locked = door.locked } = state;
    let isClear = true;
    if (door.open && !open) this.emit("closing", door, () => (isClear = false));
    if (isClear) this.apply({ kind: "door", id, open, locked });
    return isClear;
  }

  apply(edit: Edit): void {
    const { surface, area } = edit.kind === "door" ? this.door(edit.id) : edit;
    const level = this.surfaces[surface];
    // A cell shares its corners with its neighbours, and a flight takes its heights from the landings.
    const reach = edit.kind === "height" ? grow(area, 1) : area;
    const flights = level.flights.filter((flight) => !isEmpty(overlap(flight, reach)));
    const affected = edit.kind === "height" ? flights.reduce<Rect>(union, reach) : reach;
    const change: Change = { edit, area: affected, surfaces: [level, ...flights] };

    this.emit("changing", change);
    this.write(edit, level, overlap(level, area));
    for (const flight of flights) {
      mirrorLandings(flight);
      markSteepRun(flight);
    }
    this.edits.delete(keyOf(edit));
    this.edits.set(keyOf(edit), edit);
    this.version++;
    this.emit("changed", change);
  }

  private write(edit: Edit, level: Surface, area: Rect): void {
    const authored = this.blueprint.levels[level.id];
    if (level.cells === authored.cells) level.cells = Uint8Array.from(authored.cells);
    if (edit.kind === "height") {
      if (isEmpty(area)) return;
      if (level.heights === authored.heights) level.heights = authored.heights?.slice();
      flatten(level, area, edit.height);
      markSteepCells(level, grow(area, 1));
    } else if (edit.kind === "solid") {
      forEachCell(area, (x, z) => setFlag(level, x, z, Cell.Solid, edit.solid));
    } else {
      this.things.set(edit.id, { ...this.door(edit.id), open: edit.open, locked: edit.locked });
      forEachCell(area, (x, z) => setFlag(level, x, z, Cell.ClosedDoor, !edit.open));
    }
  }
}

/** Names every field, in the order that flights use, so that hot loops see one shape of surface. */
function surfaceOf(
  { name, floor, dungeon, x, z, width, depth, cells, baseHeight, heights }: Level,
  id: number,
): Surface {
  return { id, name, floor, dungeon, x, z, width, depth, cells, baseHeight, heights, stairs: undefined, flights: [] };
}
