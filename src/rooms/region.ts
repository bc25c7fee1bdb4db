import { Area, type AreaOptions } from "../movement/area.ts";
import type { Character } from "../movement/character.ts";
import { attack, respawnIfDue } from "../movement/combat.ts";
import type { Ending } from "../movement/outcome.ts";
import { endTimeOf, poseAt } from "../movement/plan.ts";
import { type Approval, type ClientMessages, Close, type Identity, type ServerMessages } from "../protocol/messages.ts";
import { encodePlan } from "../protocol/plan-codec.ts";
import type { RegionState } from "../protocol/state.ts";
import type { Change } from "../world/terrain.ts";
import { Publisher, type PublisherOptions } from "./publisher.ts";

const REJECTION_LOG_INTERVAL_MS = 10_000;
/** Keeps a world that is edited all the time from multiplying the patches. */
const EARLY_PATCH_INTERVAL_MS = 100;

/** A player's connection, whatever carries it. */
export interface Peer {
  send<Type extends keyof ServerMessages>(type: Type, message: ServerMessages[Type]): void;
  close(code: number): void;
}

export interface RegionOptions extends AreaOptions, PublisherOptions {
  readonly onOutcome: (ending: Ending) => void;
  /** Told of a player's rejected requests, at most once in 10 s. */
  readonly onRejected: (character: Identity, ending: Ending) => void;
}

export interface Session {
  readonly character: Character;
  readonly peer: Peer;
  readonly wantsProgress: boolean;
  /** The time of the last progress message. */
  progressAt: number;
  rejectionLoggedAt: number;
}

type Handlers = { [Type in keyof ClientMessages]: (session: Session, message: ClientMessages[Type]) => void };

/** An area and its players: all of a room but the sockets, so that tests can run it on a simulated network. */
export class Region {
  readonly area: Area;
  private readonly publisher: Publisher;
  private readonly options: RegionOptions;
  private readonly sendPatch: () => void;
  private readonly sessions = new Map<string, Session>();
  private earlyPatchAt = -Infinity;
  private cancelEarlyPatch: (() => void) | undefined;

  private readonly handlers: Handlers = {
    move: ({ character }, request) => this.area.requests.move(character, request),
    travel: ({ character }, request) => this.area.requests.travel(character, request),
    interact: ({ character }, request) => this.area.requests.interact(character, request),
    steer: ({ character }, request) => this.area.requests.steer(character, request),
    stop: ({ character }, request) => this.area.requests.stop(character, request),
    stand: ({ character }, request) => this.area.requests.stand(character, request),
    act: ({ character, peer }, { id, action, target }) =>
      peer.send("acted", {
        id,
        ...(action === "attack" ? attack(this.area, character, target) : { done: false, reason: "unknown-action" }),
      }),
    ping: ({ peer }, ping) => peer.send("pong", [ping, this.options.clock.now()]),
  };

  constructor(options: RegionOptions, sendPatch: () => void) {
    this.options = options;
    this.sendPatch = sendPatch;
    this.area = new Area(options);
    this.publisher = new Publisher(this.area.movers, options);
    this.area.movers.on("planned", this.sendPlan).on("ended", this.sendOutcome);
    options.terrain.on("changed", this.onEdit);
  }

  get state(): RegionState {
    return this.publisher.state;
  }

  /** A second login takes the character over where it stands, and the first is told why. */
  join({ id, name }: Identity, peer: Peer, wantsProgress: boolean): Session {
    const { area } = this;
    const now = area.movers.now();
    const earlier = this.sessions.get(id);
    const character = earlier?.character ?? area.add(id, name);
    if (earlier) {
      area.movers.advance(character, now);
      area.requests.halt(character, now, { outcome: "disconnected" });
      character.lastRequestId = undefined;
    } else {
      this.publisher.add(character, now);
    }
    const session: Session = { character, peer, wantsProgress, progressAt: now, rejectionLoggedAt: -Infinity };
    this.sessions.set(id, session);
    earlier?.peer.close(Close.replaced);
    this.sendPlan(character, undefined);
    return session;
  }

  leave(session: Session): void {
    if (!this.isCurrent(session)) return;
    this.sessions.delete(session.character.id);
    this.area.remove(session.character);
    this.publisher.remove(session.character);
  }

  receive<Type extends keyof ClientMessages>(session: Session, type: Type, message: ClientMessages[Type]): void {
    if (this.isCurrent(session)) this.handlers[type](session, message);
  }

  tick(): void {
    const now = this.area.movers.now();
    for (const session of this.sessions.values()) {
      respawnIfDue(this.area, session.character, now);
      if (session.wantsProgress) this.sendProgress(session, now);
    }
    this.area.tick(now);
    this.publisher.publish(now);
    this.sendPatch();
  }

  /** Brings every pose in the state up to this instant. */
  refresh(): void {
    const now = this.area.movers.now();
    this.area.movers.advanceAll(now);
    this.publisher.writeAll(now);
  }

  dispose(): void {
    this.cancelEarlyPatch?.();
    this.sessions.clear();
    this.options.terrain.off("changed", this.onEdit);
    this.area.dispose();
  }

  private isCurrent(session: Session): boolean {
    return this.sessions.get(session.character.id) === session;
  }

  /** An edit does not wait for the tick: until clients know of it, they draw and predict against the wrong world. */
  private readonly onEdit = ({ edit }: Change): void => {
    const { movers } = this.area;
    this.publisher.writeEdit(edit, movers.now());
    this.cancelEarlyPatch ??= movers.at(Math.max(movers.now(), this.earlyPatchAt + EARLY_PATCH_INTERVAL_MS), () => {
      const now = movers.now();
      this.cancelEarlyPatch = undefined;
      this.earlyPatchAt = now;
      movers.advanceAll(now);
      this.publisher.publish(now);
      this.sendPatch();
    });
  };

  private readonly sendPlan = (character: Character, id: number | undefined): void => {
    const { plan, mount, speedFactor, posture } = character;
    const { time, x, z } = plan.start;
    const approval: Approval = {
      ...poseAt(this.options.terrain, plan, time),
      time,
      plan: encodePlan(plan, { time, x, z }),
      jumps: character.jumps,
      ...(id !== undefined && { id }),
      ...(mount !== undefined && { mount }),
      ...(speedFactor !== 1 && { speedFactor }),
      ...(posture !== "standing" && { posture }),
    };
    this.sessions.get(character.id)?.peer.send("plan", approval);
  };

  private readonly sendOutcome = (character: Character, id: number, ending: Ending): void => {
    this.options.onOutcome(ending);
    const session = this.sessions.get(character.id);
    if (!session) return;
    const now = this.area.movers.now();
    session.peer.send("outcome", {
      id,
      ...ending,
      pose: poseAt(this.options.terrain, character.plan, character.sweptUntil),
    });
    if (ending.outcome === "rejected" && now - session.rejectionLoggedAt >= REJECTION_LOG_INTERVAL_MS) {
      session.rejectionLoggedAt = now;
      this.options.onRejected(character, ending);
    }
  };

  private sendProgress(session: Session, time: number): void {
    const { character, peer } = session;
    if (session.progressAt >= endTimeOf(character.plan)) return;
    session.progressAt = time;
    peer.send("progress", { ...this.area.movers.poseOf(character, time), time });
  }
}
