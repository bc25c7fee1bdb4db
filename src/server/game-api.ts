import type { World } from "../maps/world.ts";
import type { Area } from "../movement/area.ts";
import type { Character, Posture } from "../movement/character.ts";
import { changeHealth } from "../movement/combat.ts";
import type { Pose } from "../movement/plan.ts";
import { contains, type Point } from "../world/geometry.ts";

export interface CharacterSummary {
  readonly id: string;
  readonly name: string;
  readonly pose: Pose;
  readonly posture: Posture;
  readonly mount: string | undefined;
  readonly health: number;
}

/** A place's name, or XZ on the ground, or anything that knows its surface. */
export type Destination = string | (Point & { readonly surface?: number });

/** What game code can do to characters. Each call acts at once, in order with the character's own requests. */
export interface GameApi {
  /** The character at this instant, if it is in the game. */
  character(id: string): Promise<CharacterSummary | undefined>;
  /** To the nearest spot where a body fits. */
  teleport(id: string, to: Destination): Promise<void>;
  /** Scales walking and riding speeds, from 0.1 to 10. */
  setSpeed(id: string, factor: number): Promise<void>;
  /** Heals by a positive amount, and harms by a negative one. */
  changeHealth(id: string, amount: number): Promise<void>;
}

export function gameApi(world: World, area: Area): GameApi {
  const { movers } = area;
  const find = (id: string): Character => {
    const character = movers.characters.get(id);
    if (!character) throw new RangeError(`No character with the id ${JSON.stringify(id)} is in the game.`);
    return character;
  };
  return {
    async character(id) {
      const character = movers.characters.get(id);
      if (!character) return undefined;
      const pose = movers.poseOf(character, movers.now());
      const { name, posture, mount, health } = character;
      return { id, name, pose, posture, mount, health };
    },
    async teleport(id, to) {
      const target = typeof to === "string" ? world.places.get(to) : to;
      if (!target) throw new RangeError(`The world has no place named ${JSON.stringify(to)}.`);
      const { x, z, surface = 0 } = target;
      const level = world.terrain.surfaces[surface];
      if (!level || !contains(level, target))
        throw new RangeError(`${x},${z} on surface ${surface} is outside the world.`);
      area.teleport(find(id), { x, z, surface });
    },
    setSpeed: async (id, factor) => area.setSpeed(find(id), factor),
    changeHealth: async (id, amount) => changeHealth(area, find(id), amount),
  };
}
