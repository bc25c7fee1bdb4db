import { type ActionDefinition, Refusal } from "footfall";
import { type Character, FULL_HEALTH, isMonster, type Private, type Synced } from "./fields.ts";

const PLAYER_DAMAGE = 20;
const MONSTER_DAMAGE = 4;
const HEALING = 40;
const PLAYER_RESPAWN_MS = 5000;
const MONSTER_RESPAWN_MS = 20_000;

export const attack: ActionDefinition<Synced, Private> = {
  range: 2,
  chases: true,
  cooldownMs: 500,
  durationMs: 500,
  run({ actor, target }) {
    const inVillage = [actor, target].some(({ areas }) => areas.includes("village"));
    if (target.fields.kind === "villager" || (actor.isPlayer && target.isPlayer && inVillage))
      throw new Refusal("peaceful");
    const health = Math.max(0, target.fields.health - (actor.isPlayer ? PLAYER_DAMAGE : MONSTER_DAMAGE));
    target.update({ health });
    if (health > 0) return;
    target.update({ restedAt: target.now() + (target.isPlayer ? PLAYER_RESPAWN_MS : MONSTER_RESPAWN_MS) });
    target.fall();
  },
};

export const heal: ActionDefinition<Synced, Private> = {
  cooldownMs: 10_000,
  durationMs: 700,
  run: ({ target: self }) => self.update({ health: Math.min(FULL_HEALTH, self.fields.health + HEALING) }),
};

export async function respawnIfDue(character: Character): Promise<void> {
  if (character.now() < character.fields.restedAt) return;
  character.update({ health: FULL_HEALTH });
  character.revive();
  // A monster walks home by itself.
  if (!isMonster(character)) await character.teleport("square");
}
