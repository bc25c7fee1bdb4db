import { EventEmitter } from "eventemitter3";
import type { Character } from "../movement/character.ts";
import { type Plan, poseAt, segmentIndexAt } from "../movement/plan.ts";
import { planSince, planUntil } from "../movement/plan-edits.ts";
import { roundPoint } from "../movement/precision.ts";
import { decodePlan, encodePlan } from "../protocol/plan-codec.ts";
import type { CharacterView, EditView } from "../protocol/state.ts";
import { type Edit, keyOf } from "../world/edits.ts";
import { Agenda } from "./agenda.ts";
import type { Resident } from "./resident.ts";
import type { RoomContext } from "./room-context.ts";
import type { Roster } from "./roster.ts";
import { EVERYONE, type Groups, type StateFeed } from "./state-feed.ts";

/** Others see at least this much of a plan, and more if refreshes are further apart. */
const SHOWN_PLAN_MS = 6000;
/** How much of a plan others see beyond the next refresh, so that a late patch does not halt anyone on screen. */
const SPARE_PLAN_MS = 2000;

type Motion = Pick<CharacterView, "x" | "y" | "z" | "floor" | "heading" | "time" | "plan">;

/** Writes the room's state: seldom, since a plan says where a character will be. */
export class Publisher extends EventEmitter<{ written: [resident: Resident] }> {
  /** What the state says of each character, as plain data. */
  readonly views = new Map<string, CharacterView>();
  readonly playerIds = new Set<string>();
  private readonly room: RoomContext;
  private readonly roster: Roster;
  private readonly feed: StateFeed;
  private readonly edits = new Map<string, EditView>();
  private readonly changed = new Set<Resident>();
  private readonly refreshes = new Agenda();

  constructor(room: RoomContext, roster: Roster, feed: StateFeed) {
    super();
    this.room = room;
    this.roster = roster;
    this.feed = feed;
    const note = (character: Character): unknown => roster.owns(character) && this.changed.add(character);
    room.area.movers.on("planned", note).on("changed", note);
    roster.on("arrived", (resident) => this.write(resident, room.area.movers.now()));
    roster.on("left", (resident) => {
      this.changed.delete(resident);
      this.refreshes.delete(resident);
    });
  }

  show(id: string, view: CharacterView, group: Groups): void {
    this.views.set(id, view);
    if (view.isPlayer) this.playerIds.add(id);
    this.feed.set("characters", id, view, group);
  }

  hide(id: string): void {
    this.playerIds.delete(id);
    this.views.delete(id);
    this.feed.delete("characters", id);
  }

  writeEdit(edit: Edit, time: number): void {
    const { feed } = this;
    const key = keyOf(edit);
    const view: EditView = { edit: JSON.stringify(edit), version: ++feed.version, time };
    this.edits.set(key, view);
    // A new entry, so that a client can listen for additions alone.
    feed.delete("edits", key);
    feed.set("edits", key, view);
  }

  /** Writes whoever has changed or is due. Everyone must have been advanced to `now`. */
  publish(now: number): void {
    for (const resident of this.changed) this.write(resident, now);
    this.refreshes.forEachDue(now, (resident) => this.write(resident, now));
  }

  /** The character's view, with any change that is waiting for the tick. */
  latest(resident: Resident, now: number): CharacterView {
    const view = this.changed.has(resident) ? undefined : this.views.get(resident.id);
    if (view) return view;
    this.room.area.movers.advance(resident, now);
    return this.write(resident, now);
  }

  /** The state as it would be if every pose were written at this instant. */
  snapshot(now: number): unknown {
    const characters = this.views.entries().map(([id, view]) => {
      const plan = this.roster.residents.get(id)?.plan ?? decodePlan(view.plan, view);
      return [id, { ...view, ...this.motionOf(plan, now) }];
    });
    return {
      characters: Object.fromEntries(characters),
      edits: Object.fromEntries(this.edits),
      version: this.feed.version,
    };
  }

  /** A moving character is written again when its plan ends, when it changes floor, and before it is stale. */
  private refreshTime({ plan, planEndsAt }: Character, { time, floor }: CharacterView): number {
    if (time >= planEndsAt) return Infinity;
    const { tickMs, poseRefreshMs } = this.room.game;
    const present = segmentIndexAt(plan, time);
    const nextFloor = plan.segments.find((segment, index) => index > present && segment.floor !== floor);
    // Timers run a little late, so the next tick is taken to be a tick and a half away.
    const staleAt = time + Math.max(poseRefreshMs - 1.5 * tickMs, 0) + 1;
    return Math.min(planEndsAt, staleAt, nextFloor?.startTime ?? Infinity);
  }

  /** A plan that has only just begun is shown from its start, which takes fewer bytes. */
  private timeToShow({ id, plan: { start } }: Resident, now: number): number {
    const isFresh = start.time > Math.max(this.views.get(id)?.time ?? now, now - this.room.game.tickMs);
    return isFresh ? start.time : now;
  }

  private write(resident: Resident, now: number): CharacterView {
    const { name, epoch, posture, isPlayer, action } = resident;
    const { x, y, z, floor, heading, time, plan } = this.motionOf(resident.plan, this.timeToShow(resident, now));
    const view: CharacterView = {
      name,
      epoch,
      x,
      y,
      z,
      floor,
      heading,
      time,
      plan,
      jumps: resident.jumps % 256,
      posture,
      mount: resident.mount ?? "",
      isPlayer,
      fields: this.room.game.fields.syncedText(resident.fields),
      action: action?.name ?? "",
      actionTime: action?.time ?? 0,
      actionTarget: action?.target ?? "",
    };
    this.changed.delete(resident);
    this.refreshes.set(resident, this.refreshTime(resident, view));
    this.show(resident.id, view, EVERYONE);
    this.emit("written", resident);
    return view;
  }

  private motionOf(plan: Plan, time: number): Motion {
    const pose = poseAt(this.room.map.world.terrain, plan, time);
    const { x, z } = roundPoint(pose);
    const horizon = time + Math.max(SHOWN_PLAN_MS, this.room.game.poseRefreshMs + SPARE_PLAN_MS);
    const shown = encodePlan(bare(planUntil(planSince(plan, time), horizon)), { x, z, time });
    return { x, y: pose.y, z, floor: pose.floor, heading: pose.heading, time, plan: shown };
  }
}

/** The plan without those values of its start that no pose depends on, since 0 is the shortest to write. */
function bare({ start, segments }: Plan): Plan {
  const { time, x, z, surface, floor } = start;
  const [first] = segments;
  const heading = first?.turn === 0 ? 0 : start.heading;
  return { start: { time, x, z, surface, floor, heading, speed: first ? first.startSpeed : 0 }, segments };
}
