import type { Character } from "../movement/character.ts";
import { type Plan, poseAt, segmentIndexAt } from "../movement/plan.ts";
import { planSince, planUntil } from "../movement/plan-edits.ts";
import { roundPoint } from "../movement/precision.ts";
import { decodePlan, encodePlan } from "../protocol/plan-codec.ts";
import { CharacterState, type CharacterView, EditState, RegionState } from "../protocol/state.ts";
import { type Edit, keyOf } from "../world/edits.ts";
import type { Resident } from "./resident.ts";
import type { RoomContext } from "./room-context.ts";
import type { Roster } from "./roster.ts";

/** Others see at least this much of a plan, and more if refreshes are further apart. */
const SHOWN_PLAN_MS = 6000;
/** How much of a plan others see beyond the next refresh, so that a late patch does not halt anyone on screen. */
const SPARE_PLAN_MS = 2000;

/** Writes the room's state: seldom, since a plan says where a character will be. */
export class Publisher {
  readonly state = new RegionState();
  /** What the state says of each character, as plain data. */
  readonly views = new Map<string, CharacterView>();
  readonly playerIds = new Set<string>();
  private readonly room: RoomContext;
  private readonly roster: Roster;
  private readonly changed = new Set<string>();

  constructor(room: RoomContext, roster: Roster) {
    this.room = room;
    this.roster = roster;
    this.state.version = 0;
    const note = ({ id }: Character): unknown => this.changed.add(id);
    room.area.movers.on("planned", note).on("changed", note);
    roster.on("arrived", (resident) => this.write(resident, room.area.movers.now()));
  }

  show(id: string, view: CharacterView): void {
    const state = this.state.characters.get(id);
    const shown = this.views.get(id);
    this.views.set(id, view);
    if (view.isPlayer) this.playerIds.add(id);
    if (state && shown) writeChanges<CharacterView>(state, shown, view);
    else this.state.characters.set(id, new CharacterState(view));
  }

  hide(id: string): void {
    this.playerIds.delete(id);
    if (this.views.delete(id)) this.state.characters.delete(id);
  }

  writeEdit(edit: Edit, time: number): void {
    this.state.edits.set(
      keyOf(edit),
      new EditState({ edit: JSON.stringify(edit), version: ++this.state.version, time }),
    );
  }

  /** Writes whoever has changed or is due. Everyone must have been advanced to `now`. */
  publish(now: number): void {
    for (const resident of this.roster.residents.values()) {
      if (this.changed.has(resident.id) || this.isDue(resident, now)) this.write(resident, now);
    }
    this.changed.clear();
  }

  /** The character's view, with any change that is waiting for the tick. */
  latest(resident: Resident): CharacterView {
    const { movers } = this.room.area;
    const view = this.views.get(resident.id);
    if (view && !this.changed.has(resident.id)) return view;
    const now = movers.now();
    movers.advance(resident, now);
    return this.write(resident, now);
  }

  /** The state as it would be if every pose were written at this instant. */
  snapshot(now: number): unknown {
    const characters = this.views.entries().map(([id, view]) => {
      const plan = this.roster.residents.get(id)?.plan ?? decodePlan(view.plan, view);
      return [id, { ...view, ...this.motionOf(plan, now) }];
    });
    return { ...this.state.toJSON(), characters: Object.fromEntries(characters) };
  }

  private isDue({ id, plan, planEndsAt: endTime }: Character, now: number): boolean {
    const written = this.views.get(id);
    if (!written || written.time >= endTime) return false;
    const { tickMs, poseRefreshMs } = this.room.game;
    // Timers run a little late, so the next tick is taken to be a tick and a half away.
    const isStale = now + 1.5 * tickMs > written.time + poseRefreshMs;
    return now >= endTime || isStale || plan.segments[segmentIndexAt(plan, now)].floor !== written.floor;
  }

  private write(resident: Resident, time: number): CharacterView {
    const { name, epoch, posture, isPlayer, action } = resident;
    const view: CharacterView = {
      name,
      epoch,
      ...this.motionOf(resident.plan, time),
      jumps: resident.jumps % 256,
      posture,
      mount: resident.mount ?? "",
      isPlayer,
      fields: this.room.game.fields.syncedText(resident.fields),
      action: action?.name ?? "",
      actionTime: action?.time ?? 0,
      actionTarget: action?.target ?? "",
    };
    this.changed.delete(resident.id);
    this.show(resident.id, view);
    return view;
  }

  private motionOf(
    plan: Plan,
    time: number,
  ): Pick<CharacterView, "x" | "y" | "z" | "floor" | "heading" | "time" | "plan"> {
    const pose = poseAt(this.room.map.world.terrain, plan, time);
    const { x, z } = roundPoint(pose);
    const horizon = time + Math.max(SHOWN_PLAN_MS, this.room.game.poseRefreshMs + SPARE_PLAN_MS);
    const shown = encodePlan(planUntil(planSince(plan, time), horizon), { x, z, time });
    return { x, y: pose.y, z, floor: pose.floor, heading: pose.heading, time, plan: shown };
  }
}

/** The schema's setters are slow even when nothing changes. */
function writeChanges<View extends CharacterView>(state: View, shown: View, view: View): void {
  for (const name in view) if (view[name] !== shown[name]) state[name] = view[name];
}
