import { Close } from "../protocol/messages.ts";
import type { Tract } from "../world/tracts.ts";
import type { Resident } from "./resident.ts";
import type { RoomContext } from "./room-context.ts";
import type { Roster } from "./roster.ts";
import type { Session, Sessions } from "./sessions.ts";

/** A room that is expecting a player has to be reminded, or it closes the connection. */
const REMIND_MS = 1000;
const ASK_AGAIN_MS = 150;
/** How long a room keeps trying to get a player through to where the character has gone. */
const FOLLOW_MS = 10_000;

interface Invitation {
  askedAt: number;
  isAsking: boolean;
  /** When the other room last said that the player is connected to it. */
  connectedAt: number;
}

interface Following {
  readonly login: number;
  readonly tract: Tract;
  readonly since: number;
  /** The process that took the character, once one has. */
  taker?: string;
}

/** Gets a player connected to the next room before the character is there. */
export class Invitations {
  private readonly room: RoomContext;
  private readonly roster: Roster;
  private readonly sessions: Sessions;
  private readonly invitations = new WeakMap<Session, Map<Tract, Invitation>>();
  private readonly following = new Map<string, Following>();

  constructor(room: RoomContext, roster: Roster, sessions: Sessions) {
    this.room = room;
    this.roster = roster;
    this.sessions = sessions;
    roster.on("arrived", ({ id }) => this.following.delete(id));
  }

  /** Call on every tick for as long as the connection is wanted. */
  want(resident: Resident, tract: Tract): void {
    const session = this.sessions.of(resident);
    if (session) void this.invite(session, tract);
  }

  connected(resident: Resident): Tract[] {
    const session = this.sessions.of(resident);
    return session
      ? [...(this.invitations.get(session)?.keys() ?? [])].filter((tract) => this.isConnected(session, tract))
      : [];
  }

  /** The character is going. Its player may not have got through even to this room, or may just have lost the next. */
  follow(resident: Resident, tract: Tract): void {
    this.following.set(resident.id, { login: resident.login, tract, since: this.room.clock.now() });
    this.want(resident, tract);
  }

  tick(now: number): void {
    for (const [id, following] of this.following) {
      const { login, tract, since } = following;
      const session = this.sessions.of({ id, login });
      const process = this.room.membership.processOf(tract.key);
      if (!this.roster.inTransit.has(id)) following.taker ??= process;
      if (following.taker !== undefined && following.taker !== process) {
        // The character has gone down with that process, and only a login brings it back.
        this.following.delete(id);
        session?.peer.close(Close.elsewhere);
      } else if (now > since + FOLLOW_MS || (session && this.connectedAt(session, tract) > since)) {
        this.following.delete(id);
      } else if (session) {
        this.sessions.keep(session);
        void this.invite(session, tract);
      }
    }
  }

  private isConnected(session: Session, tract: Tract): boolean {
    return this.room.clock.now() < this.connectedAt(session, tract) + 2 * REMIND_MS;
  }

  private connectedAt(session: Session, tract: Tract): number {
    return this.invitations.get(session)?.get(tract)?.connectedAt ?? -Infinity;
  }

  private async invite(session: Session, tract: Tract): Promise<void> {
    const { clock, post, game } = this.room;
    const all = this.invitations.get(session) ?? new Map<Tract, Invitation>();
    const invitation = all.get(tract) ?? { askedAt: -Infinity, isAsking: false, connectedAt: -Infinity };
    this.invitations.set(session, all.set(tract, invitation));
    const now = clock.now();
    if (invitation.isAsking || now < invitation.askedAt + (this.isConnected(session, tract) ? REMIND_MS : ASK_AGAIN_MS))
      return;

    Object.assign(invitation, { askedAt: now, isAsking: true });
    const answer = await post.ask(tract.key, "expect", { id: session.id, login: session.login }, { starts: true });
    const result = answer.status === "answered" ? answer.result : undefined;
    Object.assign(invitation, { isAsking: false, connectedAt: result === "connected" ? now : -Infinity });
    if (typeof result === "object") session.peer.send("invite", { room: game.atlas.infoOf(tract), seat: result });
  }
}
