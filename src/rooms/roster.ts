import { EventEmitter } from "eventemitter3";
import type { Character } from "../movement/character.ts";
import { endTimeOf } from "../movement/plan.ts";
import { sit } from "../movement/seats.ts";
import type { CharacterSave, Owner } from "../storage/store.ts";
import type { Arrival } from "./calls.ts";
import type { Resident } from "./resident.ts";
import type { RoomContext } from "./room-context.ts";
import { locate, recordOf, restore } from "./saved-characters.ts";

/** With the time that a save takes, nothing stored is more than 5 s old. */
const SAVE_INTERVAL_MS = 2500;

interface RosterEvents {
  /** It is this room's, and about to be put in the area. */
  arriving: [resident: Resident, walked: boolean];
  arrived: [resident: Resident];
  /** `walked` says that it is still in sight, in a neighbour's hands. */
  left: [resident: Resident, walked: boolean];
}

/** The characters that a room owns. Each comes by taking the next epoch in the store, which only one room can do. */
export class Roster extends EventEmitter<RosterEvents> {
  readonly residents = new Map<string, Resident>();
  /** Those on their way in or out, whose owner is not known yet, with the number of tasks that will tell. */
  readonly inTransit = new Map<string, number>();
  private readonly room: RoomContext;
  private readonly owner: Owner;
  private readonly unsaved = new Set<string>();
  private savedAt: number;
  private isOpen = true;

  constructor(room: RoomContext) {
    super();
    this.room = room;
    this.owner = { process: room.membership.id, room: room.tract.key };
    this.savedAt = room.clock.now();
    const note = ({ id }: Character): unknown => this.unsaved.add(id);
    room.area.movers.on("planned", note).on("changed", note);
  }

  /** Brings a character in from storage, unless another room has it or it belongs elsewhere. */
  async load(id: string): Promise<Resident | undefined> {
    const { store, saves, game, map, area } = this.room;
    if (saves.has(id) || this.inTransit.has(id)) return undefined;
    return this.transit(id, async () => {
      const row = await store.character(id);
      // The store can name this room while the room lacks the character, if the answer to a taking was lost.
      if (!row || (row.owner && (row.owner.room !== this.owner.room || row.owner.process !== this.owner.process)))
        return;
      const { record, epoch } = row;
      const at = locate(game.atlas, record) ?? {
        map: game.atlas.home.world.name,
        spot: game.spawnSpot(game.atlas.home),
      };
      if (at.map !== map.world.name || !(await this.take({ id, epoch, record }))) return;

      const now = area.movers.now();
      const resident = restore(map.world, game.gaits, { id, epoch: epoch + 1, record, at, now });
      this.arrive(resident);
      const seat = record.seat === undefined ? undefined : map.world.terrain.things.get(record.seat);
      if (seat?.kind === "chair" || seat?.kind === "bed") sit(area.movers, resident, seat, now);
      return resident;
    });
  }

  /** Takes a character that was let go in `epoch`, by a neighbour or by this room. */
  async adopt(resident: Resident, epoch: number, arrival?: Arrival): Promise<boolean> {
    const record = recordOf(this.room.game.atlas, this.room.tract.map, resident, arrival);
    return this.transit(resident.id, async () => {
      if (!(await this.take({ id: resident.id, epoch, record }))) return false;
      resident.epoch = epoch + 1;
      this.arrive(resident, arrival);
      return true;
    });
  }

  /** Runs a task that decides who owns a character. */
  async transit<Result>(id: string, task: () => Promise<Result>): Promise<Result> {
    const { inTransit } = this;
    inTransit.set(id, (inTransit.get(id) ?? 0) + 1);
    try {
      return await task();
    } finally {
      const left = (inTransit.get(id) ?? 0) - 1;
      if (left > 0) inTransit.set(id, left);
      else inTransit.delete(id);
    }
  }

  /** Stops acting for a character, with its requests still open. */
  letGo(resident: Resident, walked: boolean): void {
    this.room.area.detach(resident);
    this.residents.delete(resident.id);
    this.unsaved.delete(resident.id);
    this.emit("left", resident, walked);
  }

  /** Saves a character and takes it out of the game. */
  release(resident: Resident): void {
    const { area } = this.room;
    area.movers.advance(resident, area.movers.now());
    area.requests.endAll(resident, { outcome: "disconnected" });
    this.save(resident, undefined);
    this.letGo(resident, false);
  }

  /** Everyone must have been advanced to `now`. */
  saveIfDue(now: number): void {
    if (now < this.savedAt + SAVE_INTERVAL_MS) return;
    for (const resident of this.residents.values()) {
      if (this.unsaved.has(resident.id) || endTimeOf(resident.plan) > this.savedAt) this.save(resident, this.owner);
    }
    this.unsaved.clear();
    this.savedAt = now;
  }

  close(): void {
    this.isOpen = false;
  }

  private async take(save: Omit<CharacterSave, "owner">): Promise<boolean> {
    const { store, membership } = this.room;
    if (!this.isOpen || !(await store.takeCharacter({ ...save, owner: this.owner }))) return false;
    await new Promise<void>((resolve) => membership.whenHeld(resolve));
    return this.isOpen;
  }

  private arrive(resident: Resident, arrival?: Arrival): void {
    const { area } = this.room;
    // This room may still hold an older epoch, if it has not heard that it lost it.
    const stale = this.residents.get(resident.id);
    if (stale) this.letGo(stale, true);
    this.residents.set(resident.id, resident);
    this.emit("arriving", resident, arrival === undefined);
    if (arrival) area.attachAt(resident, arrival.spot, arrival.via);
    else area.attach(resident);
    if (this.residents.has(resident.id)) this.emit("arrived", resident);
  }

  private save(resident: Resident, owner: Owner | undefined): void {
    const { saves, game, tract } = this.room;
    const { id, epoch } = resident;
    saves.add(id, { id, epoch, owner, record: recordOf(game.atlas, tract.map, resident) });
  }
}
