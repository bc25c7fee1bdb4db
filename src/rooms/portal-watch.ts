import type { Character } from "../movement/character.ts";
import { endsInPortal } from "../movement/movers.ts";
import { endTimeOf, stanceAt } from "../movement/plan.ts";
import { nextPortalEntry, type PortalEntry } from "../movement/portals.ts";
import { knownPart } from "../world/excerpt.ts";
import { contains, isEmpty, overlap } from "../world/geometry.ts";
import type { Portal } from "../world/portal.ts";
import type { Arrival } from "./calls.ts";
import type { Invitations } from "./invitations.ts";
import type { Resident } from "./resident.ts";
import type { RoomContext } from "./room-context.ts";
import type { Roster } from "./roster.ts";

const LOOK_AHEAD_MS = 2500;

interface Watch extends PortalEntry {
  readonly jumps: number;
  readonly cancel: () => void;
}

/** Sends a character through a portal at the instant that its plan leads into one. */
export class PortalWatch {
  private readonly room: RoomContext;
  private readonly roster: Roster;
  private readonly invitations: Invitations;
  private readonly send: (resident: Resident, arrival: Arrival) => unknown;
  private readonly portals: readonly Portal[];
  private readonly watches = new Map<Resident, Watch>();

  constructor(room: RoomContext, roster: Roster, invitations: Invitations, send: PortalWatch["send"]) {
    this.room = room;
    this.roster = roster;
    this.invitations = invitations;
    this.send = send;
    const { surfaces } = room.map.world.terrain;
    const isNear = ({ surface, area }: Portal): boolean =>
      !isEmpty(overlap(knownPart(room.tract, surfaces[surface]), area));
    this.portals = [...room.map.exits.keys().filter(isNear)];
    if (this.portals.length === 0) return;
    room.area.movers.on("planned", ({ id }: Character) => {
      const resident = roster.residents.get(id);
      if (resident) this.watch(resident);
    });
    // Before the area advances it, so that a portal entered during the handover is not missed.
    roster.on("arriving", (resident, walked) => walked && this.watch(resident));
    roster.on("left", (resident) => this.forget(resident));
  }

  tick(now: number): void {
    const { map, game, tract, area } = this.room;
    for (const resident of this.roster.residents.values()) {
      const { activity, plan } = resident;
      // The nearest that it could get to its portal was outside it.
      if (activity && endsInPortal(activity) && now >= endTimeOf(plan) && !this.watches.has(resident))
        area.movers.finish(resident, { outcome: "partial", reason: "no-route" });
    }
    for (const [resident, { portal, time }] of this.watches) {
      const exit = map.exits.get(portal);
      const beyond = exit && game.atlas.tractAt(exit);
      if (beyond && beyond !== tract && time < now + LOOK_AHEAD_MS) this.invitations.want(resident, beyond);
    }
  }

  private watch(resident: Resident): void {
    const { plan, jumps, sweptUntil } = resident;
    const earlier = this.watches.get(resident);
    const stillCounts = earlier?.jumps === jumps;
    // It has gone in already, and the timer is only late.
    if (stillCounts && earlier.time <= plan.start.time) return;
    this.forget(resident);
    const since = Math.min(sweptUntil, stillCounts ? earlier.time - 1 : Infinity);
    const entry = this.standsInAim(resident) ?? nextPortalEntry(this.portals, plan, since);
    if (!entry) return;
    const cancel = this.room.clock.at(entry.time, () => this.enter(resident));
    this.watches.set(resident, { ...entry, jumps, cancel });
  }

  /** A journey may have to start by taking the portal that the character came by. */
  private standsInAim({ activity, plan }: Resident): PortalEntry | undefined {
    const target = activity?.kind === "goal" ? activity.goal.target : undefined;
    if (target?.kind !== "place" || !target.isOnTheWay) return undefined;
    const { start } = plan;
    const portal = this.portals.find(
      ({ area, surface }) => surface === start.surface && contains(area, start) && contains(area, target.spot),
    );
    return portal && { portal, time: start.time };
  }

  private enter(resident: Resident): void {
    const { area, map } = this.room;
    const watch = this.watches.get(resident);
    if (watch && resident.sweptUntil < watch.time) area.movers.advance(resident, watch.time - 1);
    const exit = watch && map.exits.get(watch.portal);
    if (!exit || this.watches.get(resident) !== watch) return;
    this.watches.delete(resident);
    this.send(resident, {
      ...exit,
      via: { kind: "portal", portal: watch.portal, speed: stanceAt(resident.plan, watch.time - 1).speed },
    });
  }

  private forget(resident: Resident): void {
    this.watches.get(resident)?.cancel();
    this.watches.delete(resident);
  }
}
