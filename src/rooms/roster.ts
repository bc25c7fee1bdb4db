import { EventEmitter } from "eventemitter3";
import type { Character } from "../movement/character.ts";
import { canUse } from "../movement/reach.ts";
import { sit } from "../movement/seats.ts";
import type { SavedCharacter } from "../storage/records.ts";
import { type CharacterRow, type CharacterSave, isSameOwner, type Owner } from "../storage/store.ts";
import type { Location } from "./atlas.ts";
import { headStartMs } from "./beat.ts";
import type { Arrival } from "./calls.ts";
import { frozenCopy } from "./game/fields.ts";
import type { Npc } from "./game/npcs.ts";
import { sleep } from "./membership.ts";
import type { Resident } from "./resident.ts";
import type { RoomContext } from "./room-context.ts";
import { locate, newRecord, recordOf, restore } from "./saved-characters.ts";

/** With the time that a save takes, nothing stored is more than 5 s old. */
const SAVE_INTERVAL_MS = 3600;
const TAKE_AGAIN_MS = 100;

interface RosterEvents {
  /** It is this room's, and about to be put in the area. */
  arriving: [resident: Resident, walked: boolean];
  /** `isNew` says that it has come from storage, and not from another room. */
  arrived: [resident: Resident, isNew: boolean];
  /** It is about to leave the game. */
  releasing: [resident: Resident];
  /** `walked` says that it is still in sight, in a neighbour's hands. */
  left: [resident: Resident, walked: boolean];
}

type Chosen = { readonly record: SavedCharacter; readonly at: Location } | undefined;
type Choice = (row: CharacterRow | undefined) => Chosen | Promise<Chosen>;

/** The characters that a room owns. Each comes by taking the next epoch in the store, which only one room can do. */
export class Roster extends EventEmitter<RosterEvents> {
  readonly residents = new Map<string, Resident>();
  /** Those on their way in or out, whose owner is not known yet, with the number of tasks that will tell. */
  readonly inTransit = new Map<string, number>();
  private readonly room: RoomContext;
  private readonly owner: Owner;
  private readonly unsaved = new Set<string>();
  /** Those who must be neither saved nor handed over until a task is done. */
  private readonly pins = new Map<string, Promise<void>>();
  /** The last word on those who have been let go for a handover, in case this room closes before anyone takes them. */
  private readonly offered = new Set<CharacterSave>();
  private savedAt: number;
  private readonly releasing = new WeakSet<Resident>();
  private isOpen = true;

  constructor(room: RoomContext) {
    super();
    this.room = room;
    this.owner = { process: room.membership.id, room: room.tract.key };
    this.savedAt = room.clock.now() - headStartMs(room.tract.key, SAVE_INTERVAL_MS);
    const note = ({ id }: Character): unknown => this.unsaved.add(id);
    room.area.movers.on("planned", note).on("changed", note);
    this.on("arrived", note);
  }

  owns(character: Character): character is Resident {
    return this.residents.get(character.id) === character;
  }

  /** Brings a player's character in from storage, unless another room has it or it belongs elsewhere. */
  load(id: string): Promise<Resident | undefined> {
    const { game, tract } = this.room;
    return this.bringIn(id, true, (row) => {
      if (!row?.record.isPlayer) return undefined;
      const at = locate(game.atlas, row.record) ?? {
        map: game.atlas.home.world.name,
        spot: game.spawnSpot(game.atlas.home),
      };
      return at.map === tract.map ? { record: row.record, at } : undefined;
    });
  }

  /** Puts a server-driven character at home, unless a room has it. */
  loadNpc(npc: Npc): Promise<Resident | undefined> {
    const { game, store } = this.room;
    return this.bringIn(npc.id, npc.saved, async (row) => {
      if (row?.record.isPlayer) throw new RangeError(`The id ${JSON.stringify(npc.id)} is a player's.`);
      const fresh = newRecord(game, npc.name, npc.home, npc);
      if (!row) await store.addCharacter(npc.id, fresh);
      const record = row && npc.saved ? { ...fresh, fields: row.record.fields } : fresh;
      return game.npcs.has(npc.id) ? { record, at: npc.home } : undefined;
    });
  }

  /** Takes a character that was let go in `epoch`, by a neighbour or by this room. */
  async adopt(resident: Resident, epoch: number, arrival?: Arrival): Promise<boolean> {
    const record = this.recordOf(resident, arrival);
    return this.transit(resident.id, async () => {
      if (!(await this.take({ id: resident.id, epoch, record }))) return false;
      resident.epoch = epoch + 1;
      resident.fields = frozenCopy(resident.fields, "fields");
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
    const { id } = resident;
    if (this.residents.get(id) !== resident || this.releasing.has(resident)) return;
    if (this.isPinned(id) && this.isOpen) return void this.unpinned(id).then(() => this.release(resident));
    this.releasing.add(resident);
    area.movers.advance(resident, area.movers.now());
    this.emit("releasing", resident);
    if (this.residents.get(id) !== resident) return void this.releasing.delete(resident);
    area.requests.endAll(resident, { outcome: "disconnected" });
    this.save(resident, undefined);
    this.letGo(resident, false);
  }

  /** Everyone must have been advanced to `now`. */
  saveIfDue(now: number): void {
    if (now < this.savedAt + SAVE_INTERVAL_MS) return;
    for (const resident of this.residents.values()) {
      const hasChanged = this.unsaved.has(resident.id) || resident.planEndsAt > this.savedAt;
      if (hasChanged && resident.isSaved) this.save(resident, this.owner);
    }
    this.unsaved.clear();
    this.savedAt = now;
  }

  recordOf(resident: Resident, arrival?: Location): SavedCharacter {
    return recordOf(this.room.game, this.room.tract.map, resident, arrival);
  }

  /** Saves a character at once under the next epoch, which shuts out every write made in this one. */
  async renew(resident: Resident): Promise<boolean> {
    const { id, epoch } = resident;
    const isTaken = await this.room.store.takeCharacter({
      id,
      epoch,
      owner: this.owner,
      record: this.recordOf(resident),
    });
    if (isTaken) resident.epoch = epoch + 1;
    return isTaken;
  }

  pin({ id }: Resident, task: () => Promise<void>): void {
    const done = task().catch(this.room.game.onError);
    this.pins.set(
      id,
      done.then(() => void this.pins.delete(id)),
    );
  }

  isPinned(id: string): boolean {
    return this.pins.has(id);
  }

  async unpinned(id: string): Promise<void> {
    while (this.pins.has(id)) await this.pins.get(id);
  }

  close(): void {
    const { membership, saves } = this.room;
    this.isOpen = false;
    if (membership.hasEnded) return;
    // Another room of this process may have taken one on, and queued a later word.
    for (const save of this.offered) if ((saves.get(save.id)?.epoch ?? 0) <= save.epoch) saves.add(save.id, save);
  }

  private async bringIn(id: string, isSaved: boolean, choose: Choice): Promise<Resident | undefined> {
    const { store, saves, game, map, area } = this.room;
    if (!this.isOpen || saves.get(id) || this.inTransit.has(id) || this.residents.has(id)) return undefined;
    return this.transit(id, async () => {
      const row = await store.character(id);
      // A neighbour may have handed it over meanwhile.
      if (this.residents.has(id)) return this.residents.get(id);
      if (row?.owner && !isSameOwner(row.owner, this.owner)) return;
      const chosen = await choose(row);
      if (!chosen) return;
      const { record, at } = chosen;
      const epoch = row?.epoch ?? 0;
      // Before it is taken, so that fields which the game cannot read stay as they are.
      const resident = restore(game, { id, epoch: epoch + 1, record, at, now: area.movers.now(), isSaved });
      if (!(await this.take({ id, epoch, record }))) return;

      this.arrive(resident, undefined, true);
      const seat = record.seat === undefined ? undefined : map.world.terrain.things.get(record.seat);
      const isStill = this.residents.has(id) && resident.jumps === resident.epoch && resident.activity === undefined;
      const isSeat = seat?.kind === "chair" || seat?.kind === "bed";
      const now = area.movers.now();
      // The map may have moved it.
      if (isStill && isSeat && canUse(map.world.terrain, area.movers.poseOf(resident, now), seat))
        sit(area.movers, resident, seat, now);
      return resident;
    });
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

  private arrive(resident: Resident, arrival?: Arrival, isNew = false): void {
    const { area } = this.room;
    // This room may still hold an older epoch, if it has not heard that it lost it.
    const stale = this.residents.get(resident.id);
    if (stale) this.letGo(stale, true);
    this.residents.set(resident.id, resident);
    this.emit("arriving", resident, arrival === undefined);
    if (arrival) area.attachAt(resident, arrival.spot, arrival.via);
    else area.attach(resident);
    if (this.residents.has(resident.id)) this.emit("arrived", resident, isNew);
  }

  private save(resident: Resident, owner: Owner | undefined): void {
    if (!this.isPinned(resident.id)) this.room.saves.add(resident.id, this.saveOf(resident, owner));
  }

  private saveOf(resident: Resident, owner: Owner | undefined): CharacterSave {
    return { id: resident.id, epoch: resident.epoch, owner, record: this.recordOf(resident) };
  }
}
