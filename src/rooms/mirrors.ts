import type { Character } from "../movement/character.ts";
import { type Stance, stanceAt } from "../movement/plan.ts";
import { decodePlan } from "../protocol/plan-codec.ts";
import type { CharacterView } from "../protocol/state.ts";
import type { Tract } from "../world/tracts.ts";
import { MAX_DEPTH_M } from "./border.ts";
import type { MirrorNews } from "./calls.ts";
import type { Publisher } from "./publisher.ts";
import type { Resident } from "./resident.ts";
import type { RoomContext } from "./room-context.ts";
import type { Roster } from "./roster.ts";

/** Everyone within this many metres is visible. */
export const SIGHT_M = 32;
/** A watcher may be well past its own room's border, and both move between two ticks. */
const SHARE_M = SIGHT_M + MAX_DEPTH_M;
const UNSHARE_M = SHARE_M + 2;
/** Everything is sent again this often, so a lost message does no lasting harm. */
const RESEND_MS = 2000;
/** A mirror that has not been sent again for this long has lost its room. */
const MIRROR_LIFE_MS = 2.5 * RESEND_MS;
/** How long a character's next owner has to take over showing it. */
const HANDOVER_GRACE_MS = 2000;
/** News waits this long for more, rather than for the tick: the neighbour's own tick is wait enough. */
const GATHER_MS = 10;

interface Outlet {
  readonly tract: Tract;
  /** The view of each character that the neighbour was last sent. */
  readonly sent: Map<string, CharacterView>;
  gone: MirrorNews["gone"][number][];
}

/** Shows a room's own characters to its neighbours, and theirs in its state. A mirror is never mirrored. */
export class Mirrors {
  private readonly room: RoomContext;
  private readonly roster: Roster;
  private readonly publisher: Publisher;
  private readonly outlets: readonly Outlet[];
  private readonly mirrored = new Map<string, { room: string; expiresAt: number }>();
  private readonly news = new Set<string>();
  private resentAt = -Infinity;
  private tickedAt = -Infinity;
  private cancelGathering: (() => void) | undefined;

  constructor(room: RoomContext, roster: Roster, publisher: Publisher) {
    this.room = room;
    this.roster = roster;
    this.publisher = publisher;
    this.outlets = room.neighbours.map((tract) => ({ tract, sent: new Map(), gone: [] }));
    const noteIfShared = ({ id }: Character): void => {
      if (this.outlets.some(({ sent }) => sent.has(id))) this.note(id);
    };
    room.area.movers.on("planned", noteIfShared).on("changed", noteIfShared);
    roster.on("arrived", ({ id }) => {
      this.mirrored.delete(id);
      this.note(id);
    });
    roster.on("left", (resident, walked) => this.withdraw(resident, walked ? HANDOVER_GRACE_MS : 0));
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

  /** Call after publishing. */
  tick(now: number): void {
    for (const [id, { expiresAt }] of this.mirrored) if (now >= expiresAt) this.remove(id);
    const resends = now >= this.resentAt + RESEND_MS;
    // Whoever has stood still since the last tick is as near to each neighbour as before.
    const due = this.roster.residents.values().filter(({ planEndsAt }) => resends || planEndsAt >= this.tickedAt);
    this.share(due, this.outlets, resends);
    this.tickedAt = now;
    if (resends) this.resentAt = now;
  }

  receive({ from, views, gone, isNew }: MirrorNews): void {
    const now = this.room.clock.now();
    const epochOf = (id: string): number => this.publisher.views.get(id)?.epoch ?? 0;
    for (const { id, epoch, graceMs } of gone) {
      const mirror = this.mirrored.get(id);
      if (!mirror || epoch < epochOf(id)) continue;
      if (graceMs === 0) this.remove(id);
      else mirror.expiresAt = now + graceMs;
    }
    for (const [id, view] of views) {
      if (this.roster.residents.has(id) || view.epoch < epochOf(id)) continue;
      this.mirrored.set(id, { room: from, expiresAt: now + MIRROR_LIFE_MS });
      if (view !== this.publisher.views.get(id)) this.publisher.show(id, view);
    }
    if (isNew)
      this.share(
        this.roster.residents.values(),
        this.outlets.filter(({ tract }) => tract.key === from),
        true,
      );
  }

  /** Asks the neighbours for their characters. */
  greet(): void {
    const { post, tract } = this.room;
    for (const outlet of this.outlets)
      post.tell(tract.key, outlet.tract.key, "mirror", { from: tract.key, views: [], gone: [], isNew: true });
  }

  flush(): void {
    this.cancelGathering?.();
    this.cancelGathering = undefined;
    const residents = [...this.news].flatMap((id) => this.roster.residents.get(id) ?? []);
    this.news.clear();
    this.share(residents, this.outlets, false);
  }

  private note(id: string): void {
    const { clock } = this.room;
    this.news.add(id);
    this.cancelGathering ??= clock.at(clock.now() + GATHER_MS, () => this.flush());
  }

  private withdraw({ id, epoch }: Resident, graceMs: number): void {
    for (const outlet of this.outlets) if (outlet.sent.delete(id)) outlet.gone.push({ id, epoch, graceMs });
    if (graceMs === 0) this.publisher.hide(id);
    else this.mirrored.set(id, { room: this.room.tract.key, expiresAt: this.room.clock.now() + graceMs });
    this.note(id);
  }

  private remove(id: string): void {
    this.mirrored.delete(id);
    this.publisher.hide(id);
  }

  private share(residents: Iterable<Resident>, outlets: readonly Outlet[], resends: boolean): void {
    const { post, tract, map, membership, area } = this.room;
    const now = area.movers.now();
    const letters = outlets
      .filter((outlet) => membership.processOf(outlet.tract.key) !== undefined)
      .map((outlet) => ({ outlet, views: [] as [string, CharacterView][] }));
    for (const resident of letters.length > 0 ? residents : []) {
      const { id, epoch } = resident;
      const stance = stanceAt(resident.plan, now);
      for (const { outlet, views } of letters) {
        const sent = outlet.sent.get(id);
        if (map.tracts.distanceTo(outlet.tract, stance) > (sent ? UNSHARE_M : SHARE_M)) {
          if (sent && outlet.sent.delete(id)) outlet.gone.push({ id, epoch, graceMs: 0 });
          continue;
        }
        const view = this.publisher.latest(resident);
        if (view !== sent || resends) views.push([id, view]);
        outlet.sent.set(id, view);
      }
    }
    for (const { outlet, views } of letters) {
      if (views.length + outlet.gone.length === 0) continue;
      post.tell(tract.key, outlet.tract.key, "mirror", { from: tract.key, views, gone: outlet.gone, isNew: false });
    }
    for (const outlet of outlets) outlet.gone = [];
  }
}
