import {
  addOps,
  FIRST_SLOT,
  type MapName,
  openingOps,
  type Placed,
  removeOps,
  updateOps,
  type Values,
  versionOps,
} from "./state-ops.ts";

/** Each character is in one group, which is a bit. A viewer is sent those in the groups of its sight, and all edits. */
export type Groups = number;
export const EVERYONE: Groups = 1;
export const ALL_GROUPS: Groups = ~0;
const NOBODY: Groups = 0;

/** Past 30 neighbours they share groups, and their viewers are sent more than they need. */
export const groupOfNeighbour = (index: number): Groups => 2 << (index % 30);

export interface Viewer {
  readonly peer: { sendState(message: Uint8Array): void };
  sight: Groups;
}

/** Makes operations into one message, which may be sent to many. */
export type Pack = (kind: "whole" | "patch", ops: readonly Uint8Array[]) => Uint8Array;

interface Entry extends Placed {
  values: Values;
  group: Groups;
  /** As of the last patch. */
  sentValues: Values | undefined;
  sentGroup: Groups;
  /** Kept until the values change. */
  adding: Uint8Array | undefined;
  updating: Uint8Array | undefined;
}

/** All that a patch needs to know of a viewer, in one object: a room's viewers are seldom in the processor's cache. */
interface Progress {
  readonly peer: Viewer["peer"];
  sight: Groups;
  /** As of the last thing that it was sent. */
  sentSight: Groups;
  /** Until a newcomer's first patch: whether it was sent each entry that had changed since the patch before. */
  ahead: ReadonlyMap<Entry, boolean> | undefined;
}

/** Keeps viewers' copies of a room's state up to date. All who see the same groups are sent the same bytes. */
export class StateFeed {
  private readonly pack: Pack;
  private readonly maps: Record<MapName, Map<string, Entry>> = { characters: new Map(), edits: new Map() };
  /** In order, so that an entry is removed before another takes its key. */
  private readonly changed = new Set<Entry>();
  private readonly viewers = new Map<Viewer, Progress>();
  /** Small numbers take fewer bytes, so they are used again. */
  private readonly freeSlots: number[] = [];
  private nextSlot = FIRST_SLOT;
  private sentVersion = 0;
  version = 0;

  constructor(pack: Pack) {
    this.pack = pack;
  }

  set(map: MapName, key: string, values: Values, group = EVERYONE): void {
    const entry = this.maps[map].get(key) ?? this.place(map, key, values);
    entry.values = values;
    entry.group = group;
    entry.adding = undefined;
    this.changed.add(entry);
  }

  delete(map: MapName, key: string): void {
    const entry = this.maps[map].get(key);
    if (!entry) return;
    this.maps[map].delete(key);
    entry.group = NOBODY;
    this.changed.add(entry);
  }

  /** The state as it is now, changes that wait for the next patch included. */
  whole(sight: Groups): Uint8Array {
    const ops = [openingOps(), versionOps(this.version)];
    for (const entries of Object.values(this.maps)) {
      for (const entry of entries.values()) if (entry.group & sight) ops.push(adding(entry));
    }
    return this.pack("whole", ops);
  }

  /** Sends the viewer the whole state, and every patch from now on. */
  add(viewer: Viewer): void {
    const { sight } = viewer;
    const ahead = new Map(this.changed.values().map((entry) => [entry, (entry.group & sight) !== 0]));
    this.viewers.set(viewer, { peer: viewer.peer, sight, sentSight: sight, ahead });
    viewer.peer.sendState(this.whole(sight));
  }

  /** It takes effect with the next patch. */
  setSight(viewer: Viewer, sight: Groups): void {
    const progress = this.viewers.get(viewer);
    viewer.sight = sight;
    if (progress) progress.sight = sight;
  }

  remove(viewer: Viewer): void {
    this.viewers.delete(viewer);
  }

  sendPatch(): void {
    const shared = new Map<Groups, Uint8Array | undefined>();
    for (const progress of this.viewers.values()) {
      const { peer, sight } = progress;
      const isSteady = sight === progress.sentSight && !progress.ahead;
      if (isSteady && !shared.has(sight)) shared.set(sight, this.patchFor(progress));
      const patch = isSteady ? shared.get(sight) : this.patchFor(progress);
      progress.sentSight = sight;
      progress.ahead = undefined;
      if (patch) peer.sendState(patch);
    }
    for (const entry of this.changed) {
      entry.sentValues = entry.values;
      entry.sentGroup = entry.group;
      entry.updating = undefined;
      if (entry.group === NOBODY) this.freeSlots.push(entry.slot);
    }
    this.changed.clear();
    this.sentVersion = this.version;
  }

  private patchFor({ sight, sentSight: before, ahead }: Progress): Uint8Array | undefined {
    const ops = this.version === this.sentVersion ? [] : [versionOps(this.version)];
    for (const entry of before === sight ? this.changed : this.changedOrIn(before ^ sight)) {
      const had = ahead?.get(entry) ?? (entry.sentGroup & before) !== 0;
      const has = (entry.group & sight) !== 0;
      if (has !== had) ops.push(has ? adding(entry) : removeOps(entry));
      // A value that it was sent on joining may have changed back since.
      else if (has && ahead?.has(entry)) ops.push(updateOps(entry, entry.values, undefined));
      else if (has && entry.values !== entry.sentValues) ops.push(updating(entry));
    }
    return ops.length > 0 ? this.pack("patch", ops) : undefined;
  }

  private changedOrIn(groups: Groups): Set<Entry> {
    const entries = new Set(this.changed);
    for (const entry of this.maps.characters.values()) if (entry.group & groups) entries.add(entry);
    return entries;
  }

  private place(map: MapName, key: string, values: Values): Entry {
    const slot = this.freeSlots.pop() ?? this.nextSlot++;
    const entry: Entry = {
      map,
      key,
      slot,
      values,
      group: NOBODY,
      sentValues: undefined,
      sentGroup: NOBODY,
      adding: undefined,
      updating: undefined,
    };
    this.maps[map].set(key, entry);
    return entry;
  }
}

const adding = (entry: Entry): Uint8Array => (entry.adding ??= addOps(entry, entry.values));

const updating = (entry: Entry): Uint8Array => (entry.updating ??= updateOps(entry, entry.values, entry.sentValues));
