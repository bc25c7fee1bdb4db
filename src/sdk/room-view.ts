import type { Gaits } from "../movement/gait.ts";
import { Navigator } from "../navigation/navigator.ts";
import { Close, type RoomFile, type RoomInfo, type ServerMessages } from "../protocol/messages.ts";
import type { RegionState } from "../protocol/state.ts";
import type { Edit } from "../world/edits.ts";
import { blueprintOf } from "../world/excerpt.ts";
import { Terrain } from "../world/terrain.ts";
import type { Link, Network } from "./link.ts";
import type { MapSource } from "./map-source.ts";

export interface ViewListener {
  message<Type extends keyof ServerMessages>(view: RoomView, type: Type, message: ServerMessages[Type]): void;
  state(view: RoomView, worldChanged: boolean): void;
  closed(code: number): void;
  pong(pong: ServerMessages["pong"]): void;
}

/** What a client knows through one room: the world in and around it, and its state. */
export class RoomView {
  readonly room: RoomInfo;
  readonly map: MapSource;
  readonly terrain: Terrain;
  readonly navigator: Navigator;
  readonly gaits: Gaits;
  readonly actions: RoomFile["actions"];
  state: RegionState | undefined;
  /** The server's time of the newest edit. */
  editedAt = 0;
  private version = 0;

  constructor(room: RoomInfo, map: MapSource, { excerpt, gaits, actions }: RoomFile) {
    this.room = room;
    this.map = map;
    this.terrain = new Terrain(blueprintOf(excerpt));
    this.navigator = new Navigator(this.terrain);
    this.gaits = gaits;
    this.actions = actions;
  }

  /** Tells whether the world has changed. */
  update(state: RegionState): boolean {
    this.state = state;
    if (state.version === this.version) return false;
    const fresh = [...state.edits.values()].filter(({ version }) => version > this.version);
    for (const entry of fresh.sort((a, b) => a.version - b.version)) {
      const edit: Edit = JSON.parse(entry.edit);
      this.editedAt = entry.time;
      // A door on the very edge of what is known is left out of it.
      if (edit.kind !== "door" || this.terrain.things.has(edit.id)) this.terrain.apply(edit);
    }
    this.version = state.version;
    return true;
  }
}

/** Passes on what comes through a link, in order, once the world around its room has been downloaded. */
export function watchRoom(link: Link, network: Network, listener: ViewListener): void {
  let view: RoomView | undefined;
  const waiting: ((view: RoomView) => void)[] = [];
  const inTurn = (task: (view: RoomView) => void): unknown => (view ? task(view) : waiting.push(task));
  let isLoading = false;

  const load = async (room: RoomInfo): Promise<void> => {
    const map = network.mapOf(room);
    isLoading = true;
    const file = await map.roomFile(room.key).catch(() => undefined);
    if (!file) return listener.closed(Close.elsewhere);
    view = new RoomView(room, map, file);
    for (const task of waiting.splice(0)) task(view);
  };

  link.listen({
    message(type, message) {
      if (type === "room") void load(message as RoomInfo);
      else if (type === "pong") listener.pong(message as ServerMessages["pong"]);
      else inTurn((view) => listener.message(view, type, message));
    },
    state: (state) => inTurn((view) => listener.state(view, view.update(state))),
    closed: (code) => (isLoading ? inTurn(() => listener.closed(code)) : listener.closed(code)),
  });
}
