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
  /** How each edit that is in force was recorded. One from before the server started was not, and loses. */
  private readonly records = new WeakMap<Edit, SavedEdit>();
  /** Heard of, but not seen in the store yet. Their makers may die before saving them. */
  private readonly unconfirmed = new Map<string, SavedEdit>();
  private readonly closers: (() => void)[] = [];
  private latest = 0;
  private readAt = 0;

  constructor(options: JournalOptions) {
    this.options = options;
    this.saves = new Batches(options.clock, (edits) => this.save(edits), options.onError);
  }

  async open(): Promise<void> {
    const { atlas, bus } = this.options;
    this.closers.push(await bus.subscribe(CHANNEL, (edit) => this.hear(edit as SavedEdit)));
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
    for (const stored of await store.editsSavedSince(this.readAt - OVERLAP_MS)) {
      this.merge(stored);
      if (!isAfter(this.unconfirmed.get(idOf(stored)), stored)) this.unconfirmed.delete(idOf(stored));
    }
    this.readAt = askedAt;
    for (const [id, heard] of this.unconfirmed) {
      if (askedAt < heard.time + OVERLAP_MS) continue;
      this.unconfirmed.delete(id);
      if (isAfter(heard, this.saves.get(id))) this.saves.add(id, heard);
    }
  }

  flushed(): Promise<void> {
    return this.saves.flushed();
  }

  close(): void {
    this.saves.abandon();
    for (const close of this.closers.splice(0)) close();
  }

  /** A save that lands late may be behind where the others read from, so it is made again. */
  private async save(edits: SavedEdit[]): Promise<void> {
    const { store, clock } = this.options;
    const now = clock.now();
    await store.saveEdits(edits, now);
    if (clock.now() > now + OVERLAP_MS) await this.save(edits);
  }

  private hear(saved: SavedEdit): void {
    if (isAfter(saved, this.unconfirmed.get(idOf(saved)))) this.unconfirmed.set(idOf(saved), saved);
    this.merge(saved);
  }

  private record({ name: map, terrain }: World, edit: Edit): void {
    if (this.records.has(edit)) return;
    // After all that it has seen, even within one reading of the clock.
    this.latest = Math.max(this.options.clock.now(), this.latest + 0.001);
    const named = edit.kind === "door" ? edit : { ...edit, surface: terrain.surfaces[edit.surface].name };
    const saved: SavedEdit = { map, key: keyOf(named), edit: named, time: this.latest };
    this.records.set(edit, saved);
    this.saves.add(idOf(saved), saved);
    this.options.bus.publish(CHANNEL, saved);
  }

  private merge(saved: SavedEdit): void {
    const terrain = this.options.atlas.maps.get(saved.map)?.world.terrain;
    const edit = terrain && editOn(terrain, saved.edit);
    if (!edit) {
      this.options.onSetAside(saved);
      return;
    }
    const inForce = terrain.edits.get(keyOf(edit));
    if (!isAfter(saved, inForce && this.records.get(inForce))) return;
    const isLate = saved.time <= this.latest && edit.kind !== "door";
    const overwrites = (other: Edit): boolean => other.kind === edit.kind && isAfter(this.records.get(other), saved);
    const later = isLate ? [...terrain.edits.values().filter(overwrites)] : [];
    this.latest = Math.max(this.latest, saved.time);
    this.records.set(edit, saved);
    for (const each of [edit, ...later]) terrain.apply(each);
  }
}

const idOf = ({ map, key }: SavedEdit): string => `${map}/${key}`;

/** Edits of one instant go by their text, as in the store, so that every process picks the same. */
function isAfter(a: SavedEdit | undefined, b: SavedEdit | undefined): boolean {
  if (!a || !b) return a !== undefined;
  return a.time === b.time ? JSON.stringify(a.edit) > JSON.stringify(b.edit) : a.time > b.time;
}

function editOn(terrain: Terrain, edit: SavedEdit["edit"]): Edit | undefined {
  if (edit.kind === "door") return terrain.things.get(edit.id)?.kind === "door" ? { ...edit } : undefined;
  const level = terrain.surfaces.find(({ name, stairs }) => name === edit.surface && !stairs);
  return level && !isEmpty(overlap(level, edit.area)) ? { ...edit, surface: level.id } : undefined;
}
