import type { Actor, GameDefinition, NpcDefinition } from "../../src/rooms/game/definition.ts";
import type { Dice } from "./dice.ts";
import { TOWN_CENTRE } from "./maps.ts";

const FULL_HEALTH = 100;
const DAMAGE = 35;
const RESPAWN_MS = 2000;
const NOTICE_M = 5;

export const WOLVES: readonly NpcDefinition[] = [
  { id: "wolf", name: "Wolf", at: "square" },
  { id: "ghoul", name: "Ghoul", at: "tomb" },
];

/** The game that is played: blows that kill, a respawn by teleport, and wolves that roam and hunt. */
export class Brawl {
  /** While it is set, the wolves stand still. */
  isTruce = false;
  private readonly dice: Dice;

  readonly rules: GameDefinition = {
    fields: { synced: { health: FULL_HEALTH }, private: { risesAt: 0 } },
    actions: {
      attack: { range: 2, chases: true, cooldownMs: 500, durationMs: 500, run: ({ target }) => wound(target) },
      throw: { range: 12, cooldownMs: 1000, run: ({ target }) => wound(target) },
    },
    onThink: (character) => (character.posture === "dead" ? respawnIfDue(character) : this.prowl(character)),
  };

  constructor(dice: Dice) {
    this.dice = dice;
  }

  private prowl(wolf: Actor): void {
    if (wolf.isPlayer) return;
    if (this.isTruce && wolf.isBusy) wolf.stop();
    if (this.isTruce || wolf.isBusy || this.dice.chance(0.7)) return;
    const [prey] = wolf.near(NOTICE_M, { players: true });
    if (prey) void wolf.act("attack", { target: prey.id });
    else wolf.moveTo(this.dice.pointIn(TOWN_CENTRE));
  }
}

function wound(target: Actor): void {
  const health = Math.max(0, Number(target.fields.health) - DAMAGE);
  target.update({ health, risesAt: target.now() + RESPAWN_MS });
  if (health === 0) target.fall();
}

async function respawnIfDue(character: Actor): Promise<void> {
  if (character.now() < Number(character.fields.risesAt)) return;
  character.update({ health: FULL_HEALTH });
  character.revive();
  // If the square's room does not answer, it rises where it fell.
  await character.teleport("square").catch(() => {});
}
