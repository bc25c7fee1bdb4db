import type { Area } from "./area.ts";
import { type Character, FULL_HEALTH } from "./character.ts";
import { type Plan, stanceAt } from "./plan.ts";
import { withinReach } from "./reach.ts";

export const ATTACK_MS = 500;
const ATTACK_RANGE = 2;
const ATTACK_DAMAGE = 10;
const RESPAWN_MS = 5000;

export type ActionResult =
  | { readonly done: true; readonly reason?: undefined }
  | {
      readonly done: false;
      readonly reason:
        | "unknown-action"
        | "unknown-target"
        | "dead"
        | "too-soon"
        | "out-of-reach"
        | "busy"
        | "disconnected";
    };

/** Begins a blow, in the attacker's area. Gives the reason if the attacker cannot. */
export function swing({ movers }: Area, attacker: Character): ActionResult {
  const now = movers.now();
  if (attacker.posture === "dead") return { done: false, reason: "dead" };
  if (attacker.action && now < attacker.action.time + ATTACK_MS) return { done: false, reason: "too-soon" };
  movers.advance(attacker, now);
  attacker.action = { name: "attack", time: now };
  movers.emit("changed", attacker);
  return { done: true };
}

/** Judges a blow, in the target's area, by where both plans have their characters at this instant. */
export function strike(area: Area, attackerPlan: Plan, target: Character): ActionResult {
  const { movers } = area;
  const now = movers.now();
  if (target.posture === "dead") return { done: false, reason: "dead" };
  if (!withinReach(movers.terrain, stanceAt(attackerPlan, now), movers.poseOf(target, now), ATTACK_RANGE)) {
    return { done: false, reason: "out-of-reach" };
  }
  changeHealth(area, target, -ATTACK_DAMAGE);
  return { done: true };
}

/** Heals or harms the living. At 0 the character falls, and comes back at the spawn a little later. */
export function changeHealth(area: Area, character: Character, amount: number): void {
  if (!Number.isInteger(amount)) throw new RangeError(`Health changes by whole points; got ${amount}.`);
  if (character.posture === "dead") return;
  character.health = Math.min(Math.max(character.health + amount, 0), FULL_HEALTH);
  if (character.health === 0) area.fall(character);
  else area.movers.emit("changed", character);
}

/** Called every tick. A dead character's plan dates from its fall. */
export function respawnIfDue(area: Area, character: Character, now: number): void {
  if (character.posture !== "dead" || now < character.plan.start.time + RESPAWN_MS) return;
  character.posture = "standing";
  character.health = FULL_HEALTH;
  area.teleport(character, area.spawnSpot());
}
