import type { World } from "../maps/world.ts";
import type { Clock } from "../movement/clock.ts";
import type { SavedEdit } from "../storage/records.ts";
import type { Store } from "../storage/store.ts";
import { type Edit, keyOf } from "../world/edits.ts";
import { isEmpty, overlap } from "../world/geometry.ts";
import type { Change, Terrain } from "../world/terrain.ts";
import type { Atlas } from "./atlas.ts";
import { Batches } from "./batches.ts";
import type { Bus } from "./post.ts";

const CHANNEL = "footfall:edits";
/** A save can land this long after the time that it carries, so each reading looks back as far. */
const OVERLAP_MS = 5000;

export interface JournalOptions {
  readonly atlas: Atlas;
  readonly store: Store;
  readonly bus: Bus;
  readonly clock: Clock;
  readonly onError: (error: unknown) => void;
  /** Told of stored edits to things that the map no longer has. They stay stored, in case the things come back. */
  readonly onSetAside: (edit: SavedEdit) => void;
}

/** Saves the edits made in this process, and applies everyone else's. The latest by the world's clock wins. */
export class Journal {
  private readonly options: JournalOptions;
  private readonly saves: Batches<SavedEdit>;
  /** When each edit that is in force was made. One from before the server started has no time, and loses. */
  private readonly times = new WeakMap<Edit, number>();
  private readonly closers: (() => void)[] = [];
  private latest = 0;
  private readAt = 0;

  constructor(options: JournalOptions) {
    const { store, clock, onError } = options;
    this.options = options;
    this.saves = new Batches(clock, (edits) => store.saveEdits(edits, clock.now()), onError);
  }

  async open(): Promise<void> {
    const { atlas, bus } = this.options;
    this.closers.push(await bus.subscribe(CHANNEL, (edit) => this.merge(edit as SavedEdit)));
    await this.catchUp();
    for (const { world } of atlas.maps.values()) {
      const record = ({ edit }: Change): void => this.record(world, edit);
      world.terrain.on("changed", record);
      this.closers.push(() => world.terrain.off("changed", record));
    }
  }

  /** Reads what has been saved since the last time, which makes up for anything that the bus lost. */
  async catchUp(): Promise<void> {
    const { store, clock } = this.options;
    const askedAt = clock.now();
    for (const edit of await store.editsSavedSince(this.readAt - OVERLAP_MS)) this.merge(edit);
    this.readAt = askedAt;
  }

  flushed(): Promise<void> {
    return this.saves.flushed();
  }

  close(): void {
    this.saves.abandon();
    for (const close of this.closers.splice(0)) close();
  }

  private record({ name: map, terrain }: World, edit: Edit): void {
    if (this.times.has(edit)) return;
    // After all that it has seen, even within one reading of the clock.
    this.latest = Math.max(this.options.clock.now(), this.latest + 0.001);
    this.times.set(edit, this.latest);
    const named = edit.kind === "door" ? edit : { ...edit, surface: terrain.surfaces[edit.surface].name };
    const saved: SavedEdit = { map, key: keyOf(named), edit: named, time: this.latest };
    this.saves.add(`${map}/${saved.key}`, saved);
    this.options.bus.publish(CHANNEL, saved);
  }

  private merge(saved: SavedEdit): void {
    const terrain = this.options.atlas.maps.get(saved.map)?.world.terrain;
    const edit = terrain && editOn(terrain, saved.edit);
    if (!edit) {
      this.options.onSetAside(saved);
      return;
    }
    const timeOf = (other: Edit | undefined): number => (other && this.times.get(other)) ?? 0;
    if (saved.time <= timeOf(terrain.edits.get(keyOf(edit)))) return;
    const isLate = saved.time < this.latest && edit.kind !== "door";
    const overwrites = (other: Edit): boolean => other.kind === edit.kind && timeOf(other) > saved.time;
    const later = isLate ? [...terrain.edits.values().filter(overwrites)] : [];
    this.latest = Math.max(this.latest, saved.time);
    this.times.set(edit, saved.time);
    for (const each of [edit, ...later]) terrain.apply(each);
  }
}

function editOn(terrain: Terrain, edit: SavedEdit["edit"]): Edit | undefined {
  if (edit.kind === "door") return terrain.things.get(edit.id)?.kind === "door" ? { ...edit } : undefined;
  const level = terrain.surfaces.find(({ name, stairs }) => name === edit.surface && !stairs);
  return level && !isEmpty(overlap(level, edit.area)) ? { ...edit, surface: level.id } : undefined;
}
