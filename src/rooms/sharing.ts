import { EventEmitter } from "eventemitter3";
import type { Character } from "../movement/character.ts";
import { stanceAt } from "../movement/plan.ts";
import type { CharacterView } from "../protocol/state.ts";
import type { Tract } from "../world/tracts.ts";
import { Agenda, staysUntil } from "./agenda.ts";
import { headStartMs } from "./beat.ts";
import { HANDOVER_DEPTH_M } from "./border.ts";
import type { MirrorNews } from "./calls.ts";
import { HANDOVER_GRACE_MS, RESEND_MS, SIGHT_M } from "./mirrors.ts";
import type { Publisher } from "./publisher.ts";
import type { Resident } from "./resident.ts";
import type { RoomContext } from "./room-context.ts";
import type { Roster } from "./roster.ts";
import { EVERYONE, type Groups, groupOfNeighbour } from "./state-feed.ts";

/** A watcher may be past its own room's border. Any further, and it is connected to the next room too. */
const SHARE_M = SIGHT_M + HANDOVER_DEPTH_M;
const HYSTERESIS_M = 2;
/** Whoever will be near this soon counts as near: two rooms' ticks pass before anyone is told. */
const LEAD_MS = 500;

/** A neighbour, and what it is yet to be told. */
interface Outlet {
  readonly tract: Tract;
  readonly group: Groups;
  views: [id: string, view: CharacterView][];
  gone: MirrorNews["gone"][number][];
}

/** The neighbours that a character is near to, and what they were last sent. */
interface Share {
  readonly outlets: readonly Outlet[];
  readonly view: CharacterView;
}

const NO_OUTLETS: readonly Outlet[] = [];

const sightOver = (outlets: readonly Outlet[]): Groups => outlets.reduce((sight, { group }) => sight | group, EVERYONE);

/** Follows which neighbours each of a room's own characters is near. Those are told of it, and it can see into them. */
export class Sharing extends EventEmitter<{ sightChanged: [resident: Resident] }> {
  private readonly room: RoomContext;
  private readonly publisher: Publisher;
  private readonly outlets: readonly Outlet[];
  private readonly shares = new Map<Resident, Share>();
  private readonly news = new Set<Resident>();
  /** When each could next come near to a neighbour, or cease to be. */
  private readonly reviews = new Agenda();
  private resentAt: number;

  constructor(room: RoomContext, roster: Roster, publisher: Publisher) {
    super();
    this.room = room;
    this.publisher = publisher;
    this.resentAt = room.clock.now() - headStartMs(room.tract.key, RESEND_MS);
    this.outlets = room.neighbours.map((tract, index) => ({
      tract,
      group: groupOfNeighbour(index),
      views: [],
      gone: [],
    }));
    if (this.outlets.length === 0) return;
    const note = (character: Character): void => {
      if (!roster.owns(character)) return;
      this.news.add(character);
      this.flushSoon();
    };
    room.area.movers.on("planned", note).on("changed", note);
    publisher.on("written", (resident) => this.news.add(resident));
    roster.on("arrived", note);
    roster.on("left", (resident, walked) => this.withdraw(resident, walked ? HANDOVER_GRACE_MS : 0));
  }

  sightOf(resident: Resident): Groups {
    return sightOver(this.shares.get(resident)?.outlets ?? NO_OUTLETS);
  }

  /** Asks the neighbours for their characters. */
  greet(): void {
    const { post, tract } = this.room;
    for (const outlet of this.outlets)
      post.tell(tract.key, outlet.tract.key, "mirror", { from: tract.key, views: [], gone: [], isNew: true });
  }

  /** Answers a neighbour's greeting. */
  introduce(to: string): void {
    this.flush();
    this.resend((outlet) => outlet.tract.key === to);
  }

  /** Call after publishing. */
  tick(now: number): void {
    this.reviews.forEachDue(now, (resident) => this.news.add(resident));
    this.flush();
    if (now < this.resentAt + RESEND_MS) return;
    this.resentAt = now;
    this.resend(() => true);
  }

  readonly flush = (): void => {
    const now = this.room.area.movers.now();
    for (const resident of this.news) {
      this.review(resident, now);
      this.news.delete(resident);
    }
    this.send();
  };

  private flushSoon(): void {
    this.room.post.writeSoon(this.flush, this.room.neighbours);
  }

  private review(resident: Resident, now: number): void {
    const { id, epoch, plan } = resident;
    const before = this.shares.get(resident);
    const were = before?.outlets ?? NO_OUTLETS;
    const stance = stanceAt(plan, now);
    const soon = stanceAt(plan, now + LEAD_MS);
    const { tracts } = this.room.map;
    const outlets: Outlet[] = [];
    let leewayM = Infinity;
    for (const outlet of this.outlets) {
      const beyondM =
        Math.min(tracts.distanceTo(outlet.tract, stance), tracts.distanceTo(outlet.tract, soon)) - SHARE_M;
      const isNear = beyondM <= 0 || (beyondM <= HYSTERESIS_M && were.includes(outlet));
      if (isNear) outlets.push(outlet);
      leewayM = Math.min(leewayM, isNear ? HYSTERESIS_M - beyondM : beyondM);
    }
    this.reviews.set(resident, staysUntil(plan, now, leewayM));
    for (const outlet of were) if (!outlets.includes(outlet)) outlet.gone.push({ id, epoch, graceMs: 0 });
    if (outlets.length > 0) {
      const view = this.publisher.latest(resident, now);
      for (const outlet of outlets) if (view !== before?.view || !were.includes(outlet)) outlet.views.push([id, view]);
      this.shares.set(resident, { outlets, view });
    } else {
      this.shares.delete(resident);
    }
    if (sightOver(outlets) !== sightOver(were)) this.emit("sightChanged", resident);
  }

  private withdraw(resident: Resident, graceMs: number): void {
    const { id, epoch } = resident;
    for (const outlet of this.shares.get(resident)?.outlets ?? NO_OUTLETS) outlet.gone.push({ id, epoch, graceMs });
    this.shares.delete(resident);
    this.news.delete(resident);
    this.reviews.delete(resident);
    this.flushSoon();
  }

  private resend(isWanted: (outlet: Outlet) => boolean): void {
    for (const [{ id }, { outlets, view }] of this.shares) {
      for (const outlet of outlets) if (isWanted(outlet)) outlet.views.push([id, view]);
    }
    this.send();
  }

  private send(): void {
    const { post, tract } = this.room;
    for (const outlet of this.outlets) {
      const { views, gone } = outlet;
      if (views.length + gone.length === 0) continue;
      post.tell(tract.key, outlet.tract.key, "mirror", { from: tract.key, views, gone, isNew: false });
      outlet.views = [];
      outlet.gone = [];
    }
  }
}
