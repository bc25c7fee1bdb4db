import { ORDER_ID } from "../movement/request-id.ts";
import { type ClientMessages, Close, type SeatReservation, type ServerMessages } from "../protocol/messages.ts";
import { refusalOf } from "./access.ts";
import type { Admission } from "./calls.ts";
import type { Resident } from "./resident.ts";
import type { RoomContext } from "./room-context.ts";
import type { Roster } from "./roster.ts";
import { EVERYONE, type Groups } from "./state-feed.ts";

/** A character waits this long, in place, for a player whose link has dropped. */
const RESUME_WITHIN_MS = 30_000;
/** A connection to a room that neither owns nor expects its character is closed after this. */
const STANDBY_MS = 3000;
/** A seat that has not been taken after this is offered again. */
const CONNECT_WITHIN_MS = 4000;
const INBOX_SIZE = 256;

/** A player's connection, whatever carries it. */
export interface Peer {
  send<Type extends keyof ServerMessages>(type: Type, message: ServerMessages[Type]): void;
  /** What the room's shell has packed. */
  sendState(message: Uint8Array): void;
  close(code: number): void;
}

type RequestType = Exclude<keyof ClientMessages, "ping">;
export type Request = { [Type in RequestType]: [type: Type, message: ClientMessages[Type]] }[RequestType];

/** One connection to one room. A player who is crossing has two, and sends every request on both. */
export interface Session {
  readonly id: string;
  readonly peer: Peer;
  login: number;
  /** Which neighbours' characters it is sent. It outlasts the character's stay, so that nobody blinks at a crossing. */
  sight: Groups;
  /** The latest requests that came while the room did not own the character. Ids tell which are still news. */
  readonly inbox: Request[];
  expiresAt: number;
  hasLeft: boolean;
}

interface Listener {
  /** The session's player now controls the character in this room. */
  attached(resident: Resident): void;
  request(resident: Resident, request: Request): void;
}

/** Matches connections to characters: logins, crossings, dropped links and second logins. */
export class Sessions {
  private readonly room: RoomContext;
  private readonly roster: Roster;
  private readonly listener: Listener;
  private readonly byId = new Map<string, Session>();
  /** Those that may not control their characters, and are closed unless they are wanted. */
  private readonly standby = new Set<Session>();
  /** Until when each seat that was handed out is waited for. */
  private readonly seats = new Map<string, number>();
  /** Players who left the game while their characters were elsewhere, and maybe on the way here. */
  private readonly farewells = new Map<string, Session>();

  constructor(room: RoomContext, roster: Roster, listener: Listener) {
    this.room = room;
    this.roster = roster;
    this.listener = listener;
    roster.on("arriving", (resident) => this.dismissOlder(resident));
    roster.on("arrived", (resident) => this.attach(resident));
    roster.on("left", ({ id }) => {
      const session = this.byId.get(id);
      if (!session) return;
      this.keep(session);
      this.standby.add(session);
    });
  }

  get isEmpty(): boolean {
    return this.byId.size === 0 && this.seats.size === 0;
  }

  /** The connection of the login that controls the character, if it has one here. */
  of({ id, login }: Pick<Resident, "id" | "login">): Session | undefined {
    const session = this.byId.get(id);
    return session?.login === login ? session : undefined;
  }

  reserve(admission: Admission): Promise<SeatReservation> {
    this.seats.set(admission.id, this.room.clock.now() + CONNECT_WITHIN_MS);
    return this.room.shell.reserveSeat(admission);
  }

  expect({ id, login }: { id: string; login: number }): Promise<SeatReservation> | "connecting" | "connected" {
    const session = this.byId.get(id);
    if (session?.login !== login)
      return this.seats.has(id) ? "connecting" : this.reserve({ kind: "crossing", id, login });
    this.keep(session);
    return "connected";
  }

  keep(session: Session, forMs = STANDBY_MS): void {
    session.expiresAt = Math.max(session.expiresAt, this.room.clock.now() + forMs);
  }

  join(admission: Admission, peer: Peer): Session {
    const { room } = this;
    const session: Session = {
      id: admission.id,
      peer,
      login: 0,
      sight: EVERYONE,
      inbox: [],
      expiresAt: 0,
      hasLeft: false,
    };
    this.keep(session);
    this.seats.delete(session.id);
    peer.send("room", room.game.atlas.infoOf(room.tract));
    room.membership.whenHeld(() => {
      if (admission.kind === "crossing") return this.standBy(session, admission.login);
      this.logIn(session, admission).catch((error) => {
        room.game.onError(error);
        peer.close(Close.elsewhere);
      });
    });
    return session;
  }

  receive(session: Session, request: Request): void {
    const resident = this.controlledBy(session);
    if (resident) this.listener.request(resident, request);
    else if (session.inbox.push(request) > INBOX_SIZE) session.inbox.shift();
  }

  /** A player who meant to leave takes the character along. Otherwise it halts, and waits. */
  leave(session: Session, onPurpose: boolean): void {
    const { area } = this.room;
    const resident = this.controlledBy(session);
    session.hasLeft = true;
    if (this.byId.get(session.id) === session) this.byId.delete(session.id);
    if (resident && onPurpose) {
      this.roster.release(resident);
    } else if (resident) {
      resident.absentSince = area.movers.now();
      this.interrupt(resident);
    } else if (onPurpose) {
      this.farewells.set(session.id, session);
    }
  }

  /** Takes a character out of the game, and tells its player why. */
  kick(resident: Resident, reason: string | undefined): void {
    const session = this.of(resident);
    this.roster.release(resident);
    session?.peer.send("kicked", { reason });
    if (session) this.dismiss(session, Close.kicked);
  }

  tick(now: number): void {
    const { roster } = this;
    for (const session of this.standby) {
      if (this.byId.get(session.id) !== session || this.controlledBy(session)) this.standby.delete(session);
      else if (roster.inTransit.has(session.id)) this.keep(session);
      else if (now > session.expiresAt) this.dismiss(session, Close.elsewhere);
    }
    for (const [id, until] of this.seats) if (now > until) this.seats.delete(id);
    for (const [id, { login, expiresAt }] of this.farewells) {
      const resident = roster.residents.get(id);
      if (resident?.login === login) roster.release(resident);
      if (now > expiresAt) this.farewells.delete(id);
    }
    for (const resident of roster.residents.values()) {
      const { absentSince } = resident;
      if (absentSince === undefined) continue;
      if (now > absentSince + RESUME_WITHIN_MS) roster.release(resident);
      // A link that drops during a handover is seen to by no room that has the character.
      else if (now > absentSince + CONNECT_WITHIN_MS && servesPlayer(resident)) this.interrupt(resident);
    }
  }

  private controlledBy(session: Session): Resident | undefined {
    const resident = this.roster.residents.get(session.id);
    return resident && this.of(resident) === session ? resident : undefined;
  }

  private standBy(session: Session, login: number): void {
    const resident = this.roster.residents.get(session.id);
    const earlier = this.byId.get(session.id);
    // Whether a login has been replaced is for the character's owner to say.
    if (session.hasLeft || login < Math.max(resident?.login ?? 0, earlier?.login ?? 0)) {
      session.peer.close(Close.elsewhere);
      return;
    }
    if (earlier) this.dismiss(earlier, Close.elsewhere);
    session.login = login;
    this.byId.set(session.id, session);
    this.standby.add(session);
    if (resident) this.attach(resident);
  }

  private async logIn(
    session: Session,
    { id, issuedAt, progress, resumes }: Admission & { kind: "login" },
  ): Promise<void> {
    const { roster } = this;
    // The seat may have been reserved before the token was revoked.
    if (await refusalOf(this.room, id, issuedAt)) return session.peer.close(Close.elsewhere);
    const resident = roster.residents.get(id) ?? (await roster.load(id));
    if (!resident || session.hasLeft || roster.residents.get(id) !== resident)
      return session.peer.close(Close.elsewhere);
    if (resumes !== undefined && resumes < resident.resumableFrom) return session.peer.close(Close.replaced);

    // A kill can lose the word of a second login. Then the first resumes too, and they would take turns for ever.
    const rival = this.of(resident);
    if (rival && resumes !== undefined && resumes > resident.resumableFrom && resumes < rival.login)
      this.dismiss(rival, Close.replaced);

    resident.login = Math.max(this.room.clock.now(), resident.login + 1);
    // Not the new login: the client may never hear of that, and resume from the same one again.
    resident.resumableFrom = resumes ?? resident.login;
    this.dismissOlder(resident);
    this.interrupt(resident);
    // The game's messages have waited for this. Answers are to requests that ended with the last connection.
    const backlog = resident.backlog.filter(({ notice }) => notice[0] === "message");
    Object.assign(resident, { wantsProgress: progress, lastRequestId: undefined, lastActionId: 0, backlog });
    session.login = resident.login;
    this.byId.set(id, session);
    this.attach(resident);
  }

  private attach(resident: Resident): void {
    if (!resident.isPlayer) return;
    const session = this.of(resident);
    resident.absentSince = session ? undefined : (resident.absentSince ?? this.room.clock.now());
    if (!session) return;
    this.listener.attached(resident);
    for (const request of session.inbox.splice(0)) this.receive(session, request);
  }

  private interrupt(resident: Resident): void {
    const { movers, requests } = this.room.area;
    const now = movers.now();
    movers.advance(resident, now);
    // The player's own chase ends with the connection, as a walk does.
    if (resident.chase?.action?.id !== undefined) resident.chase = undefined;
    if (resident.activity || resident.waiting) requests.halt(resident, now, { outcome: "disconnected" });
  }

  private dismissOlder({ id, login, resumableFrom }: Resident): void {
    const session = this.byId.get(id);
    if (session && session.login < login)
      this.dismiss(session, session.login < resumableFrom ? Close.replaced : Close.elsewhere);
  }

  private dismiss(session: Session, code: number): void {
    this.byId.delete(session.id);
    session.peer.close(code);
  }
}

/** Whether the character is doing what its player asked for, and not what game code has ordered. */
const servesPlayer = ({ activity, waiting, chase }: Resident): boolean =>
  chase?.action?.id !== undefined || [activity, waiting].some((request) => request && request.id !== ORDER_ID);
