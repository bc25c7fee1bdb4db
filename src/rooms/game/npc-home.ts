import { stanceAt } from "../../movement/plan.ts";
import type { Tract } from "../../world/tracts.ts";
import { SIGHT_M } from "../mirrors.ts";
import type { RoomContext } from "../room-context.ts";
import type { Roster } from "../roster.ts";
import type { Npc } from "./npcs.ts";

/** How often those who are away are checked on, and the rooms in a player's sight kept running. */
const ROLL_CALL_MS = 3000;
/** Far enough that a neighbour's characters are there before anyone can see that they were not. */
const WAKE_M = SIGHT_M + 28;
/** Few enough at once that other queries get their turn. */
const AT_ONCE = 16;

/** Puts server-driven characters at home when no room has them. */
export class NpcHome {
  private readonly room: RoomContext;
  private readonly roster: Roster;
  private readonly isNearby: (id: string) => boolean;
  private calledAt = -Infinity;
  private isCalling = false;

  constructor(room: RoomContext, roster: Roster, isNearby: (id: string) => boolean) {
    this.room = room;
    this.roster = roster;
    this.isNearby = isNearby;
    room.game.npcs.on("declared", this.onDeclared).on("despawned", this.dismiss);
    // Whoever was on the way here when it was despawned.
    roster.on("arrived", ({ id }) => room.game.npcs.wasDespawned(id) && queueMicrotask(() => this.dismiss(id)));
  }

  tick(now: number): void {
    if (now < this.calledAt + ROLL_CALL_MS || this.isCalling) return;
    this.calledAt = now;
    this.wakeNeighbours(now);
    this.isCalling = true;
    void this.callRoll().then(() => (this.isCalling = false));
  }

  close(): void {
    this.room.game.npcs.off("declared", this.onDeclared).off("despawned", this.dismiss);
  }

  private readonly onDeclared = (home: Tract): void => {
    if (home === this.room.tract) this.calledAt = -Infinity;
  };

  private readonly dismiss = (id: string): void => {
    const resident = this.roster.residents.get(id);
    if (resident && !resident.isPlayer) this.roster.release(resident);
  };

  private async callRoll(): Promise<void> {
    const { game, tract } = this.room;
    const missing = [...game.npcs.at(tract)].filter(({ id }) => !this.isNearby(id));
    const load = (npc: Npc): Promise<unknown> => this.roster.loadNpc(npc).catch(game.onError);
    while (missing.length > 0) await Promise.all(missing.splice(0, AT_ONCE).map(load));
  }

  /** It is the players who start a room, by coming within sight of it. */
  private wakeNeighbours(now: number): void {
    const { game, neighbours, map, post } = this.room;
    const inhabited = neighbours.filter((tract) => game.npcs.livesIn(tract));
    if (inhabited.length === 0) return;
    const players = [...this.roster.residents.values()]
      .filter(({ isPlayer }) => isPlayer)
      .map(({ plan }) => stanceAt(plan, now));
    for (const tract of inhabited) {
      const isInSight = players.some((stance) => map.tracts.distanceTo(tract, stance) <= WAKE_M);
      if (isInSight) void post.ask(tract.key, "wake", null, { starts: true });
    }
  }
}
