import { Area } from "../movement/area.ts";
import { isInDoorway } from "../movement/doors.ts";
import type { Territory } from "../movement/territory.ts";
import type { ClientMessages } from "../protocol/messages.ts";
import type { Edit } from "../world/edits.ts";
import type { Change } from "../world/terrain.ts";
import type { Door } from "../world/things.ts";
import type { Tract } from "../world/tracts.ts";
import { AnswerTimer } from "./answer-timer.ts";
import { Border } from "./border.ts";
import type { Admission, Arrival, RoomCalls } from "./calls.ts";
import { Gameplay } from "./game/gameplay.ts";
import { Herald } from "./herald.ts";
import { Invitations } from "./invitations.ts";
import { Mirrors } from "./mirrors.ts";
import { PortalWatch } from "./portal-watch.ts";
import { Publisher } from "./publisher.ts";
import type { Resident } from "./resident.ts";
import type { Game, RoomContext, Services, Shell } from "./room-context.ts";
import { Roster } from "./roster.ts";
import { type Peer, type Request, type Session, Sessions } from "./sessions.ts";
import { Sharing } from "./sharing.ts";
import { StateFeed } from "./state-feed.ts";
import { DOOR_ANSWER_MS, territoryOf } from "./territory.ts";
import { keepTrails, noteRequest } from "./trail.ts";

/** Keeps a world that is edited all the time from multiplying the patches. */
const EARLY_PATCH_INTERVAL_MS = 100;

type Handlers = { [Type in Request[0]]: (resident: Resident, message: ClientMessages[Type]) => void };

/** All of a region's or a dungeon's room but the sockets, so that tests can run it on a simulated network. */
export class Region {
  readonly tract: Tract;
  readonly roster: Roster;
  readonly area: Area;
  /** The shell adds each session once its client can take the state. */
  readonly feed: StateFeed;
  private readonly room: RoomContext;
  private readonly territory: Territory;
  private readonly sessions: Sessions;
  private readonly herald: Herald;
  private readonly publisher: Publisher;
  private readonly mirrors: Mirrors;
  private readonly sharing: Sharing;
  private readonly invitations: Invitations;
  private readonly border: Border;
  private readonly portals: PortalWatch;
  private readonly gameplay: Gameplay;
  private usedAt: number;
  private earlyPatchAt = -Infinity;
  private cancelEarlyPatch: (() => void) | undefined;

  private readonly handlers: Handlers = {
    move: (resident, request) => this.area.requests.move(resident, request),
    travel: (resident, request) => this.area.requests.travel(resident, request),
    interact: (resident, request) => this.area.requests.interact(resident, request),
    steer: (resident, request) => this.area.requests.steer(resident, request),
    stop: (resident, request) => this.area.requests.stop(resident, request),
    stand: (resident, request) => this.area.requests.stand(resident, request),
    act: (resident, request) => this.gameplay.actions.request(resident, request),
  };

  readonly calls: RoomCalls = {
    reserve: ({ admission, isPlaying }) => {
      const { queue } = this.room;
      if (this.roster.residents.has(admission.id)) return this.sessions.reserve(admission);
      if (isPlaying) queue.seat(admission.id, this.tract.key);
      return queue.enter(admission.id, this.tract.key) ?? this.sessions.reserve(admission);
    },
    keepPlace: (id) => {
      // A room that ended could start again in another process, whose queue is another.
      this.usedAt = this.room.clock.now();
      return this.room.queue.keepPlace(id);
    },
    expect: (guest) => this.sessions.expect(guest),
    adopt: ({ resident, epoch, arrival }) => {
      if (resident.isPlayer) this.usedAt = this.room.clock.now();
      return this.roster.adopt(resident, epoch, arrival);
    },
    wake: () => {
      this.usedAt = this.room.clock.now();
    },
    mirror: (news) => {
      this.mirrors.receive(news);
      if (news.isNew) this.sharing.introduce(news.from);
      this.gameplay.crowd.forget();
    },
    mayClose: (id) => !this.area.doors.isInUse(this.area.movers.terrain.door(id), DOOR_ANSWER_MS),
    setDoor: ({ id, state }) => this.area.doors.set(id, state),
    command: async ({ id, name, argument }) => {
      const resident = this.roster.residents.get(id);
      return resident ? { result: await this.gameplay.commands[name](resident, argument as never) } : "not-here";
    },
  };

  constructor(tract: Tract, game: Game, services: Services, shell: Shell) {
    const map = game.atlas.map(tract.map);
    const { terrain, navigator } = map.world;
    const surroundings = { ...services, game, map, tract, shell, neighbours: map.tracts.around(tract) };
    this.tract = tract;
    this.territory = territoryOf(surroundings);
    this.area = new Area({
      terrain,
      navigator,
      clock: services.clock,
      gaits: game.gaits,
      territory: this.territory,
      places: { get: (name, spot) => game.atlas.wayTo(name, { map: tract.map, spot }) },
      spawnSpot: () => game.spawnSpot(map),
      workers: game.workersFor(terrain),
      inlineBudget: game.inlineBudget,
      onError: game.onError,
    });
    const room = { ...surroundings, area: this.area };
    this.room = room;
    this.usedAt = room.clock.now();
    this.roster = new Roster(room).on("arrived", ({ id }) => services.queue.arrived(id));
    keepTrails(room, this.roster);
    this.feed = new StateFeed(shell.packState);
    this.publisher = new Publisher(room, this.roster, this.feed);
    this.mirrors = new Mirrors(room, this.roster, this.publisher);
    this.sharing = new Sharing(room, this.roster, this.publisher).on("sightChanged", this.updateSight);
    const answers = new AnswerTimer(this.area.movers, room.clock, game.onAnswer);
    this.sessions = new Sessions(room, this.roster, {
      attached: (resident) => {
        this.updateSight(resident);
        this.herald.welcome(resident);
        this.gameplay.greet(resident);
      },
      request: (resident, request) => {
        noteRequest(resident, request, room.clock.now());
        if (request[0] !== "act") answers.start(resident, request[1].id);
        this.handle(resident, request);
      },
    });
    this.herald = new Herald(room, this.roster, this.sessions);
    this.invitations = new Invitations(room, this.roster, this.sessions);
    this.border = new Border(room, this.roster, this.invitations);
    this.portals = new PortalWatch(room, this.roster, this.invitations, this.send);
    const { roster, sessions, herald, publisher, mirrors, send } = this;
    this.gameplay = new Gameplay(room, { roster, sessions, herald, publisher, mirrors, send });

    for (const edit of terrain.edits.values()) if (this.isKnown(edit)) this.publisher.writeEdit(edit, 0);
    terrain.on("changed", this.onEdit).on("closing", this.onClosing);
  }

  /** Call once the room can be called on. */
  start(): void {
    this.sharing.greet();
  }

  get players(): number {
    return this.roster.residents.values().reduce((count, { isPlayer }) => count + Number(isPlayer), 0);
  }

  /** Since when no player has been here, on the way or within sight. */
  get idleSince(): number {
    const isInUse = this.players > 0 || !this.sessions.isEmpty;
    if (isInUse) this.usedAt = this.room.clock.now();
    return this.usedAt;
  }

  join(admission: Admission, peer: Peer): Session {
    return this.sessions.join(admission, peer);
  }

  leave(session: Session, onPurpose: boolean): void {
    this.feed.remove(session);
    this.room.membership.whenHeld(() => this.sessions.leave(session, onPurpose));
  }

  receive<Type extends keyof ClientMessages>(session: Session, type: Type, message: ClientMessages[Type]): void {
    const { membership, clock } = this.room;
    membership.whenHeld(() => {
      if (type === "ping") session.peer.send("pong", [message as number, clock.now()]);
      else this.sessions.receive(session, [type, message] as Request);
    });
  }

  tick(): void {
    if (!this.room.membership.isHeld) return;
    this.room.post.collect();
    const now = this.area.movers.now();
    this.area.tick(now);
    this.gameplay.tick(now);
    this.herald.sendProgress(now);
    this.sessions.tick(now);
    this.publisher.publish(now);
    this.sharing.tick(now);
    this.mirrors.tick(now);
    this.roster.saveIfDue(now);
    this.portals.tick(now);
    this.border.tick(now);
    this.invitations.tick(now);
    this.feed.sendPatch();
  }

  /** The state with every pose as of this instant. */
  snapshot(): unknown {
    const now = this.area.movers.now();
    if (this.room.membership.isHeld) this.area.movers.advanceAll(now);
    return this.publisher.snapshot(now);
  }

  /** Saves everyone first, if the process still has the right to. */
  close(code: number): Promise<void> {
    const { roster, room } = this;
    roster.close();
    for (const resident of roster.residents.values()) {
      if (room.membership.hasEnded) roster.letGo(resident, false);
      else roster.release(resident);
    }
    this.gameplay.close();
    this.sharing.flush();
    this.cancelEarlyPatch?.();
    room.map.world.terrain.off("changed", this.onEdit).off("closing", this.onClosing);
    this.area.dispose();
    return room.shell.close(code);
  }

  /** A request whose handler throws still gets an outcome. The client takes the first, should there be two. */
  private handle(resident: Resident, [type, message]: Request): void {
    try {
      this.handlers[type](resident, message as never);
    } catch (error) {
      this.room.game.onError(error);
      if (type !== "act") this.area.movers.emit("ended", resident, message.id, { outcome: "busy" });
    }
  }

  /** Puts a character somewhere else, in whichever room that is. */
  private readonly send = async (resident: Resident, arrival: Arrival): Promise<boolean> => {
    const to = this.room.game.atlas.tractAt(arrival);
    if (to !== this.tract) return this.border.handOver(resident, to, arrival);
    this.area.pass(resident, arrival.spot, arrival.via);
    return true;
  };

  private readonly updateSight = (resident: Resident): void => {
    const session = this.sessions.of(resident);
    if (session) this.feed.setSight(session, this.sharing.sightOf(resident));
  };

  private isKnown(edit: Edit): boolean {
    const { surface, area } = edit.kind === "door" ? this.area.movers.terrain.door(edit.id) : edit;
    return this.territory.isNear(surface, area);
  }

  /** The neighbours answer for their own, but not for someone who is between two rooms at this instant. */
  private readonly onClosing = (door: Door, object: () => void): void => {
    const { terrain } = this.area.movers;
    if (!this.territory.isNear(door.surface, door.area)) return;
    if (this.mirrors.stances(this.room.clock.now()).some((stance) => isInDoorway(terrain, door, stance))) object();
  };

  /** An edit does not wait for the tick: until clients know of it, they draw and predict against the wrong world. */
  private readonly onEdit = ({ edit }: Change): void => {
    const { movers } = this.area;
    if (!this.isKnown(edit)) return;
    this.publisher.writeEdit(edit, movers.now());
    this.cancelEarlyPatch ??= movers.at(Math.max(movers.now(), this.earlyPatchAt + EARLY_PATCH_INTERVAL_MS), () => {
      const now = movers.now();
      this.cancelEarlyPatch = undefined;
      this.earlyPatchAt = now;
      movers.advanceAll(now);
      this.publisher.publish(now);
      this.feed.sendPatch();
    });
  };
}
