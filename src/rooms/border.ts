import { type Stance, stanceAt } from "../movement/plan.ts";
import { ahead } from "../world/geometry.ts";
import type { Tract } from "../world/tracts.ts";
import { Agenda, staysUntil } from "./agenda.ts";
import type { Arrival } from "./calls.ts";
import type { Invitations } from "./invitations.ts";
import type { Resident } from "./resident.ts";
import type { RoomContext } from "./room-context.ts";
import type { Roster } from "./roster.ts";

/** A character changes rooms this far past the border, so that walking along one changes nothing. */
export const HANDOVER_DEPTH_M = 4;
/** And here at the latest, even if its player has not got through to the next room yet. */
export const MAX_DEPTH_M = 8;
/**
 * How long a player has to connect, which takes about four round trips, before the character is at the greatest
 * depth. Any earlier, and many connections would be made for crossings that never happen.
 */
const LOOK_AHEAD_MS = 2000;
const LOOK_STEP_MS = 250;
/** A character is not passed on while its player may still be on the way to this room. */
const SETTLE_MS = 3000;

/** Decides when a character changes rooms, and hands it over. */
export class Border {
  private readonly room: RoomContext;
  private readonly roster: Roster;
  private readonly invitations: Invitations;
  /** After a failed handover the character stays a while, so that it is not frozen again and again. */
  private readonly failedAt = new WeakMap<Resident, number>();
  /** When each could next be near a border. */
  private readonly checks = new Agenda();

  constructor(room: RoomContext, roster: Roster, invitations: Invitations) {
    this.room = room;
    this.roster = roster;
    this.invitations = invitations;
    room.area.movers.on("planned", (character) => roster.owns(character) && this.checks.set(character, 0));
    roster.on("arrived", (resident) => this.checks.set(resident, 0));
    roster.on("left", (resident) => this.checks.delete(resident));
    room.area.movers.on("atForeignThing", async ({ id }, thing) => {
      const resident = roster.residents.get(id);
      if (!resident) return;
      // Its owner decides about a thing, and the simplest way to ask is to go there.
      const owner = room.map.tracts.at(thing);
      if (this.hasJustFailed(resident) || !this.mayGo(resident, owner))
        room.area.movers.finish(resident, { outcome: "busy" });
      else await this.handOver(resident, owner);
    });
  }

  /** Everyone must have been advanced to `now`. */
  tick(now: number): void {
    this.checks.forEachDue(now, (resident) => {
      const { plan, planEndsAt, isPlayer } = resident;
      const stance = stanceAt(plan, now);
      const leewayM = this.leewayOf(resident, stance);
      if (isPlayer && planEndsAt > now && leewayM <= 0) this.lookAhead(resident, stance);
      const next = this.dueFor(resident, stance);
      const isAtRest = planEndsAt <= now && this.depthOf(stance) < HANDOVER_DEPTH_M;
      if (isAtRest) this.checks.delete(resident);
      else if (leewayM > 0) this.checks.set(resident, staysUntil(plan, now, leewayM));
      if (next) void this.handOver(resident, next);
    });
  }

  /**
   * Offers the character, and tells whether it has gone. Without a yes, this room tries to take the next epoch
   * itself: whichever of the two gets it has the character, so no lost or late message can lose or double one.
   */
  async handOver(resident: Resident, to: Tract, arrival?: Arrival): Promise<boolean> {
    const { room, roster } = this;
    if (roster.isPinned(resident.id)) await roster.unpinned(resident.id);
    if (roster.residents.get(resident.id) !== resident || !this.mayGo(resident, to)) return false;
    const { epoch } = resident;
    room.area.movers.advance(resident, room.area.movers.now());
    this.invitations.follow(resident, to);
    const gone = await roster.offer(resident, arrival === undefined, async () => {
      const kept = asRefused(resident, arrival);
      const answer = await room.post.ask(to.key, "adopt", { resident, epoch, arrival }, { starts: resident.isPlayer });
      if (answer.status === "answered" && answer.result) return true;
      this.failedAt.set(kept, room.clock.now());
      return !(await roster.adopt(kept, epoch));
    });
    room.game.onHandover(gone);
    return gone;
  }

  /**
   * A server-driven character starts no room: it stays in this one's hands until the other is running. Everyone does
   * while the store takes no writes, since no room could take the next epoch.
   */
  private mayGo({ isPlayer }: Resident, to: Tract): boolean {
    const { membership } = this.room;
    return membership.canWrite && (isPlayer || membership.processOf(to.key) !== undefined);
  }

  private hasJustFailed(resident: Resident): boolean {
    return this.room.clock.now() < (this.failedAt.get(resident) ?? -Infinity) + SETTLE_MS;
  }

  private depthOf(stance: Stance): number {
    return this.room.map.tracts.distanceTo(this.room.tract, stance);
  }

  /** How far the character can go before any other room may be needed. */
  private leewayOf(resident: Resident, stance: Stance): number {
    const { map, area, neighbours } = this.room;
    const { activity } = resident;
    if ((activity?.kind === "goal" && activity.goal.target.kind === "thing") || this.depthOf(stance) > 0) return 0;
    const reach = (area.movers.gaitOf(resident).sprintSpeed * LOOK_AHEAD_MS) / 1000 - MAX_DEPTH_M;
    let nearest = Infinity;
    for (const tract of neighbours) nearest = Math.min(nearest, map.tracts.distanceTo(tract, stance));
    return nearest - Math.max(reach, 0);
  }

  private dueFor(resident: Resident, stance: Stance): Tract | undefined {
    const { tracts } = this.room.map;
    const depth = this.depthOf(stance);
    if (depth < HANDOVER_DEPTH_M || this.hasJustFailed(resident)) return undefined;
    if (resident.absentSince !== undefined && stance.time < resident.absentSince + SETTLE_MS && depth < 4 * MAX_DEPTH_M)
      return undefined;
    const here = tracts.at(stance);
    if (this.roster.isPinned(resident.id)) return undefined;
    if (!resident.isPlayer) return this.mayGo(resident, here) ? here : undefined;
    // Near a corner, the room that is already connected may be the next one along.
    const connected = this.invitations.connected(resident);
    const ready = connected.includes(here)
      ? here
      : connected.find((tract) => tract.map === here.map && tracts.distanceTo(tract, stance) < HANDOVER_DEPTH_M / 2);
    if (!ready) this.invitations.want(resident, here);
    return ready ?? (depth >= MAX_DEPTH_M ? here : undefined);
  }

  /** Has the player connect to the rooms that the character is about to be handed to. */
  private lookAhead(resident: Resident, stance: Stance): void {
    const { map, area } = this.room;
    const { plan, planEndsAt: endTime, activity } = resident;
    if (activity?.kind === "goal" && activity.goal.target.kind === "thing" && endTime < stance.time + LOOK_AHEAD_MS) {
      const owner = map.tracts.at(activity.goal.target.thing);
      if (owner !== this.room.tract) this.invitations.want(resident, owner);
    }
    let owner = this.room.tract;
    const { sprintSpeed } = area.movers.gaitOf(resident);
    const until =
      stance.time + Math.max(LOOK_STEP_MS, LOOK_AHEAD_MS - ((MAX_DEPTH_M - HANDOVER_DEPTH_M) / sprintSpeed) * 1000);
    // Held keys are taken to stay held beyond the approved stretch.
    const last = stanceAt(plan, endTime - 1);
    const coasting = activity?.kind === "steering" ? last.speed / 1000 : 0;
    for (let time = stance.time; time <= until; time += LOOK_STEP_MS) {
      const spot =
        time < endTime ? stanceAt(plan, time) : { ...last, ...ahead(last, last.heading, coasting * (time - endTime)) };
      if (map.tracts.distanceTo(owner, spot) < HANDOVER_DEPTH_M) continue;
      owner = map.tracts.at(spot);
      if (owner !== this.room.tract) this.invitations.want(resident, owner);
    }
  }
}

/** The character as this room would take it back. A copy, since a room in this process may be changing the original. */
function asRefused(resident: Resident, arrival: Arrival | undefined): Resident {
  const { activity } = resident;
  if (arrival?.via.kind !== "portal" || activity?.kind !== "goal") return { ...resident };
  // Reaching a portal that leads nowhere just now is not arriving.
  return { ...resident, activity: { ...activity, ending: { outcome: "busy" } } };
}
