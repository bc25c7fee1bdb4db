import type { Atlas } from "../rooms/atlas.ts";
import type { CharacterSummary, Commands } from "../rooms/calls.ts";
import type { Host } from "../rooms/host.ts";
import type { Point } from "../world/geometry.ts";
import type { DoorState } from "../world/things.ts";

/** A place's name; or XZ, by default on the ground of the map that the character is on. */
export type Destination = string | (Point & { readonly surface?: number; readonly map?: string });

/** What game code can do, in whichever room or process. Each call is ordered with the character's own requests. */
export interface GameApi {
  /** The character at this instant, if it is in the game. */
  character(id: string): Promise<CharacterSummary | undefined>;
  /** To the nearest spot where a body fits. */
  teleport(id: string, to: Destination): Promise<void>;
  /** Scales walking and riding speeds, from 0.1 to 10. */
  setSpeed(id: string, factor: number): Promise<void>;
  /** Heals by a positive amount, and harms by a negative one. */
  changeHealth(id: string, amount: number): Promise<void>;
  /** Asks the door's own room. Gives false, and changes nothing, if it might close on a body. */
  setDoor(id: string, state: DoorState & { readonly map?: string }): Promise<boolean>;
}

export function gameApi(atlas: Atlas, currentHost: () => Host): GameApi {
  const order = async <Name extends keyof Commands>(
    id: string,
    name: Name,
    argument: Parameters<Commands[Name]>[1],
  ): Promise<void> => {
    const answer = await currentHost().command(id, name, argument);
    if (!answer) throw new RangeError(`No character with the id ${JSON.stringify(id)} is in the game.`);
  };
  return {
    character: async (id) => (await currentHost().command(id, "describe", null))?.result,
    teleport: (id, to) =>
      order(
        id,
        "teleport",
        typeof to === "string" ? to : { map: to.map, spot: { x: to.x, z: to.z, surface: to.surface ?? 0 } },
      ),
    setSpeed: (id, factor) => order(id, "setSpeed", factor),
    changeHealth: (id, amount) => order(id, "changeHealth", amount),
    async setDoor(id, { map, open, locked }) {
      const { world, tracts } = map === undefined ? atlas.home : atlas.map(map);
      const { key } = tracts.at(world.terrain.door(id));
      const answer = await currentHost().post.ask(key, "setDoor", { id, state: { open, locked } }, { starts: true });
      if (answer.status !== "answered")
        throw new Error(`The room that has the door ${JSON.stringify(id)} did not answer.`);
      return answer.result;
    },
  };
}
