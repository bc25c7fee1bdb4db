import type { Character } from "../movement/character.ts";
import type { Movers } from "../movement/movers.ts";
import { endTimeOf, poseAt, stanceAt } from "../movement/plan.ts";
import { planSince, planUntil } from "../movement/plan-edits.ts";
import { roundPoint } from "../movement/precision.ts";
import { encodePlan } from "../protocol/plan-codec.ts";
import { CharacterState, EditState, RegionState } from "../protocol/state.ts";
import { type Edit, keyOf } from "../world/edits.ts";

/** Others see at least this much of a plan, and more if refreshes are further apart. */
const SHOWN_PLAN_MS = 6000;
/** How much of a plan others see beyond the next refresh, so that a late patch does not halt anyone on screen. */
const SPARE_PLAN_MS = 2000;

export interface PublisherOptions {
  readonly tickMs: number;
  /** The most time between two writes of a moving character. */
  readonly poseRefreshMs: number;
}

/** Writes the room's state: seldom, since a plan says where a character will be. */
export class Publisher {
  readonly state = new RegionState();
  private readonly movers: Movers;
  private readonly options: PublisherOptions;
  private readonly changed = new Set<Character>();

  constructor(movers: Movers, options: PublisherOptions) {
    this.movers = movers;
    this.options = options;
    const note = (character: Character): unknown => this.changed.add(character);
    movers.on("planned", note).on("changed", note);
    this.state.version = 0;
    for (const edit of movers.terrain.edits.values()) this.writeEdit(edit, 0);
  }

  add(character: Character, now: number): void {
    this.state.characters.set(character.id, new CharacterState());
    this.write(character, now);
  }

  remove(character: Character): void {
    this.state.characters.delete(character.id);
    this.changed.delete(character);
  }

  writeEdit(edit: Edit, time: number): void {
    this.state.edits.set(
      keyOf(edit),
      new EditState({ edit: JSON.stringify(edit), version: ++this.state.version, time }),
    );
  }

  /** Writes whoever has changed or is due. Everyone must have been advanced to `now`. */
  publish(now: number): void {
    for (const character of this.movers.characters.values()) {
      if (this.changed.has(character) || this.isDue(character, now)) this.write(character, now);
    }
    this.changed.clear();
  }

  writeAll(now: number): void {
    for (const character of this.movers.characters.values()) this.write(character, now);
  }

  private isDue({ id, plan }: Character, now: number): boolean {
    const endTime = endTimeOf(plan);
    const written = this.state.characters.get(id);
    if (!written || written.time >= endTime) return false;
    const { tickMs, poseRefreshMs } = this.options;
    // Timers run a little late, so the next tick is taken to be a tick and a half away.
    const isStale = now + 1.5 * tickMs > written.time + poseRefreshMs;
    return now >= endTime || isStale || stanceAt(plan, now).floor !== written.floor;
  }

  private write(character: Character, time: number): void {
    const state = this.state.characters.get(character.id);
    if (!state) return;
    const pose = poseAt(this.movers.terrain, character.plan, time);
    const { x, z } = roundPoint(pose);
    const horizon = time + Math.max(SHOWN_PLAN_MS, this.options.poseRefreshMs + SPARE_PLAN_MS);
    state.name = character.name;
    state.x = x;
    state.y = pose.y;
    state.z = z;
    state.floor = pose.floor;
    state.heading = pose.heading;
    state.time = time;
    state.plan = encodePlan(planUntil(planSince(character.plan, time), horizon), { x, z, time });
    state.jumps = character.jumps % 256;
    state.posture = character.posture;
    state.mount = character.mount ?? "";
    state.health = character.health;
    state.action = character.action?.name ?? "";
    state.actionTime = character.action?.time ?? 0;
  }
}
