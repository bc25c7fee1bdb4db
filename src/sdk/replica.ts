import type { Gaits } from "../movement/gait.ts";
import type { Navigator } from "../navigation/navigator.ts";
import type { Terrain } from "../world/terrain.ts";
import type { Character } from "./display/character.ts";
import { OtherCharacter, type Stage } from "./display/other-character.ts";
import type { RoomView } from "./room-view.ts";
import type { ServerClock } from "./server-clock.ts";

const FUTURE_MS = 50;

export type CharacterNews = "appear" | "disappear" | "fields";

/** One picture of the world and the others in it, from all the rooms that a client is connected to. */
export class Replica implements Stage {
  readonly clock: ServerClock;
  readonly others = new Map<string, OtherCharacter>();
  /** Of the room that has the player's character. Nothing reads it before the first welcome. */
  view!: RoomView;
  private readonly ownId: string;
  /** A long plan may have begun beyond what this room knows of the world, where everything counts as a wall. */
  private enteredAt = 0;

  private readonly tell: (news: CharacterNews, character: Character) => void;

  constructor(clock: ServerClock, ownId: string, tell: Replica["tell"]) {
    this.tell = tell;
    this.clock = clock;
    this.ownId = ownId;
  }

  get terrain(): Terrain {
    return this.view.terrain;
  }

  get navigator(): Navigator {
    return this.view.navigator;
  }

  get gaits(): Gaits {
    return this.view.gaits;
  }

  get actions(): RoomView["actions"] {
    return this.view.actions;
  }

  get editedAt(): number {
    return Math.max(this.view.editedAt, this.enteredAt);
  }

  enter(view: RoomView, views: readonly RoomView[]): void {
    if (this.view?.room.mapHash !== view.room.mapHash) for (const other of this.others.values()) this.remove(other);
    if (this.view) this.enteredAt = this.clock.now();
    this.view = view;
    for (const each of views) this.update(each, views, each === view);
  }

  /** A character stays for as long as any room shows it, and is drawn by the newest word of its newest owner. */
  update(changed: RoomView, views: readonly RoomView[], worldChanged: boolean): void {
    const onThisMap = views.filter(({ room }) => room.mapHash === this.view?.room.mapHash);
    if (!onThisMap.includes(changed)) return;
    let newest = 0;
    changed.state?.characters.forEach((character, id) => {
      newest = Math.max(newest, character.time);
      const known = this.others.get(id);
      if (known) {
        const { fields } = known;
        known.update(character);
        if (known.fields !== fields) this.tell("fields", known);
      } else if (id !== this.ownId) {
        const other = new OtherCharacter(this, id, character);
        this.others.set(id, other);
        this.tell("appear", other);
      }
    });
    // News from the future means that this device has slept.
    if (newest > this.clock.now() + FUTURE_MS) this.clock.doubt();
    for (const [id, other] of this.others) {
      if (!onThisMap.some(({ state }) => state?.characters.has(id))) this.remove(other);
      else if (worldChanged && changed === this.view) other.redraw(false);
    }
  }

  private remove(other: OtherCharacter): void {
    this.others.delete(other.id);
    this.tell("disappear", other);
  }
}
