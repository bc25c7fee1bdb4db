import { EventEmitter } from "eventemitter3";
import type { Character } from "../movement/character.ts";
import { endTimeOf } from "../movement/plan.ts";
import { canUse } from "../movement/reach.ts";
import { sit } from "../movement/seats.ts";
import { type CharacterSave, isSameOwner, type Owner } from "../storage/store.ts";
import type { Arrival } from "./calls.ts";
import { sleep } from "./membership.ts";
import type { Resident } from "./resident.ts";
import type { RoomContext } from "./room-context.ts";
import { locate, recordOf, restore } from "./saved-characters.ts";

/** With the time that a save takes, nothing stored is more than 5 s old. */
const SAVE_INTERVAL_MS = 2500;
const TAKE_AGAIN_MS = 100;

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
  /** The last word on those who have been let go for a handover, in case this room closes before anyone takes them. */
  private readonly offered = new Set<CharacterSave>();
  private savedAt: number;
  private isOpen = true;

  constructor(room: RoomContext) {
    super();
    this.room = room;
    this.owner = { process: room.membership.id, room: room.tract.key };
    this.savedAt = room.clock.now();
    const note = ({ id }: Character): unknown => this.unsaved.add(id);
    room.area.movers.on("planned", note).on("changed", note);
    this.on("arrived", note);
  }

  /** Brings a character in from storage, unless another room has it or it belongs elsewhere. */
  async load(id: string): Promise<Resident | undefined> {
    const { store, saves, game, map, area } = this.room;
    if (saves.get(id) || this.inTransit.has(id)) return undefined;
    return this.transit(id, async () => {
      const row = await store.character(id);
      // A neighbour may have handed it over meanwhile.
      if (this.residents.has(id)) return this.residents.get(id);
      if (!row || (row.owner && !isSameOwner(row.owner, this.owner))) return;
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
      const isSeat = seat?.kind === "chair" || seat?.kind === "bed";
      // The map may have moved it.
      if (isSeat && canUse(map.world.terrain, area.movers.poseOf(resident, now), seat))
        sit(area.movers, resident, seat, now);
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

  /** Lets a character go, and runs the task that finds it its next owner. */
  async offer<Result>(resident: Resident, walked: boolean, task: () => Promise<Result>): Promise<Result> {
    const save = this.saveOf(resident, undefined);
    this.offered.add(save);
    this.letGo(resident, walked);
    return this.transit(resident.id, task).finally(() => this.offered.delete(save));
  }

  /** Runs a task that decides who owns a character. */
  private async transit<Result>(id: string, task: () => Promise<Result>): Promise<Result> {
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
    const { membership, saves } = this.room;
    this.isOpen = false;
    if (membership.hasEnded) return;
    // Another room of this process may have taken one on, and queued a later word.
    for (const save of this.offered) if ((saves.get(save.id)?.epoch ?? 0) <= save.epoch) saves.add(save.id, save);
  }

  /** A query that fails may have taken effect, and then nobody else can take the character: so this has to find out. */
  private async take(save: Omit<CharacterSave, "owner">): Promise<boolean> {
    const { store, membership, clock, game } = this.room;
    const taking = { ...save, owner: this.owner };
    for (let isRetry = false; this.isOpen; isRetry = true) {
      try {
        if (!(await store.takeCharacter(taking)) && !(isRetry && (await store.hasTaken(taking)))) return false;
        await new Promise<void>((resolve) => membership.whenHeld(resolve));
        return this.isOpen;
      } catch (error) {
        game.onError(error);
        await sleep(clock, TAKE_AGAIN_MS);
      }
    }
    return false;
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
    this.room.saves.add(resident.id, this.saveOf(resident, owner));
  }

  private saveOf(resident: Resident, owner: Owner | undefined): CharacterSave {
    const { game, tract } = this.room;
    return { id: resident.id, epoch: resident.epoch, owner, record: recordOf(game.atlas, tract.map, resident) };
  }
}
