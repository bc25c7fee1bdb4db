import { type Stance, stanceAt } from "../movement/plan.ts";
import { decodePlan } from "../protocol/plan-codec.ts";
import type { CharacterView } from "../protocol/state.ts";
import { distanceToRect } from "../world/geometry.ts";
import { HANDOVER_DEPTH_M } from "./border.ts";
import type { MirrorNews } from "./calls.ts";
import type { Publisher } from "./publisher.ts";
import type { RoomContext } from "./room-context.ts";
import type { Roster } from "./roster.ts";
import { EVERYONE, type Groups, groupOfNeighbour } from "./state-feed.ts";

/** Everyone within this many metres is visible. */
export const SIGHT_M = 32;

/** Every mirror is sent again this often, so a lost message does no lasting harm. */
export const RESEND_MS = 2000;
/** How long a character's next owner has to take over showing it. */
export const HANDOVER_GRACE_MS = 2000;
/** A mirror that has not been sent again for this long has lost its room. */
const MIRROR_LIFE_MS = 2.5 * RESEND_MS;

interface Mirror {
  readonly room: string;
  expiresAt: number;
}

/** Shows the neighbours' characters in a room's state. A mirror is never mirrored. */
export class Mirrors {
  private readonly room: RoomContext;
  private readonly roster: Roster;
  private readonly publisher: Publisher;
  private readonly mirrored = new Map<string, Mirror>();
  /** No mirror expires before this. */
  private sweepAt = Infinity;

  constructor(room: RoomContext, roster: Roster, publisher: Publisher) {
    this.room = room;
    this.roster = roster;
    this.publisher = publisher;
    roster.on("arrived", ({ id }) => this.mirrored.delete(id));
    roster.on("left", ({ id }, walked) => {
      if (walked) this.keep(id, room.tract.key, room.clock.now() + HANDOVER_GRACE_MS);
      else publisher.hide(id);
    });
  }

  /** The room that a mirrored character was last heard of from. */
  roomOf(id: string): string | undefined {
    return this.mirrored.get(id)?.room;
  }

  /** Where the neighbours' characters are, as far as is known. */
  stances(now: number): Stance[] {
    const views = [...this.mirrored.keys()].flatMap((id) => this.publisher.views.get(id) ?? []);
    return views.map((view) => stanceAt(decodePlan(view.plan, view), now));
  }

  tick(now: number): void {
    if (now < this.sweepAt) return;
    this.sweepAt = Infinity;
    for (const [id, { expiresAt }] of this.mirrored) {
      if (now >= expiresAt) this.remove(id);
      else this.sweepAt = Math.min(this.sweepAt, expiresAt);
    }
  }

  receive({ from, views, gone }: MirrorNews): void {
    const now = this.room.clock.now();
    const { publisher } = this;
    for (const { id, epoch, graceMs } of gone) {
      const mirror = this.mirrored.get(id);
      if (!mirror || epoch < (publisher.views.get(id)?.epoch ?? 0)) continue;
      if (graceMs === 0) this.remove(id);
      else this.keep(id, mirror.room, now + graceMs);
    }
    for (const [id, view] of views) {
      const shown = publisher.views.get(id);
      if (this.roster.residents.has(id) || view.epoch < (shown?.epoch ?? 0)) continue;
      this.keep(id, from, now + MIRROR_LIFE_MS);
      if (view !== shown) publisher.show(id, view, this.groupOf(view, from));
    }
  }

  /** Only those who are near a neighbour are sent its characters, unless one has strayed from it. */
  private groupOf(view: CharacterView, from: string): Groups {
    const { neighbours } = this.room;
    const index = neighbours.findIndex(({ key }) => key === from);
    const isAtHome = index >= 0 && distanceToRect(view, neighbours[index].area) <= HANDOVER_DEPTH_M;
    return isAtHome ? groupOfNeighbour(index) : EVERYONE;
  }

  private keep(id: string, room: string, expiresAt: number): void {
    const mirror = this.mirrored.get(id);
    if (mirror?.room === room) mirror.expiresAt = expiresAt;
    else this.mirrored.set(id, { room, expiresAt });
    this.sweepAt = Math.min(this.sweepAt, expiresAt);
  }

  private remove(id: string): void {
    this.mirrored.delete(id);
    this.publisher.hide(id);
  }
}
