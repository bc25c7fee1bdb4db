import type { Gaits } from "../movement/gait.ts";
import { Navigator } from "../navigation/navigator.ts";
import type { WorldFile } from "../protocol/messages.ts";
import type { RegionState } from "../protocol/state.ts";
import { Terrain } from "../world/terrain.ts";
import { OtherCharacter, type Stage } from "./display/other-character.ts";
import type { ServerClock } from "./server-clock.ts";

/** A client's copy of the world and of the others in it, kept in step with the room's state. */
export class Replica implements Stage {
  readonly terrain: Terrain;
  readonly navigator: Navigator;
  readonly gaits: Gaits;
  readonly clock: ServerClock;
  readonly others = new Map<string, OtherCharacter>();
  editedAt = 0;
  private readonly ownId: string;
  private version = 0;

  constructor({ blueprint, gaits }: WorldFile, clock: ServerClock, ownId: string) {
    this.terrain = new Terrain(blueprint);
    this.navigator = new Navigator(this.terrain);
    this.gaits = gaits;
    this.clock = clock;
    this.ownId = ownId;
  }

  /** Tells whether the world has changed. */
  update(state: RegionState): boolean {
    const worldChanged = state.version !== this.version;
    if (worldChanged) this.applyEdits(state);
    for (const id of this.others.keys()) if (!state.characters.has(id)) this.others.delete(id);
    state.characters.forEach((character, id) => {
      const known = this.others.get(id);
      if (known) known.update(character, worldChanged);
      else if (id !== this.ownId) this.others.set(id, new OtherCharacter(this, id, character));
    });
    return worldChanged;
  }

  private applyEdits(state: RegionState): void {
    const fresh = [...state.edits.values()].filter(({ version }) => version > this.version);
    for (const { edit, time } of fresh.sort((a, b) => a.version - b.version)) {
      this.editedAt = time;
      this.terrain.apply(JSON.parse(edit));
    }
    this.version = state.version;
  }
}
