import { EventEmitter } from "eventemitter3";
import type { Clock } from "../movement/clock.ts";
import type { Target } from "../movement/goals.ts";
import type { Pose } from "../movement/plan.ts";
import type { ActionResult, ActionUse, ClientMessages, Identity, RoomInfo, TimedPose } from "../protocol/messages.ts";
import { contains, distance, type Point } from "../world/geometry.ts";
import type { Position } from "../world/surface.ts";
import type { Change, Terrain } from "../world/terrain.ts";
import type { Door, Thing } from "../world/things.ts";
import { Actions, refusal } from "./actions.ts";
import { asId } from "./as-id.ts";
import { Connection, type DisconnectReason, type RoomMessages } from "./connection.ts";
import type { Character } from "./display/character.ts";
import { OwnCharacter } from "./display/own-character.ts";
import type { Input } from "./display/prediction.ts";
import { Helm, type SteerInput } from "./helm.ts";
import { type Network, RefusedError } from "./link.ts";
import type { MapSource } from "./map-source.ts";
import { type MoveResult, Outbox } from "./outbox.ts";
import { Replica } from "./replica.ts";
import type { RoomView } from "./room-view.ts";
import { CLIENT_PING_INTERVAL_MS, ServerClock } from "./server-clock.ts";

export interface MoveOptions {
  readonly sprint?: boolean;
  /** Aborting stops the character, unless a later request has taken over. The outcome is then `stopped`. */
  readonly signal?: AbortSignal;
}

export interface Diagnostics {
  readonly roundTripMs: number;
  /** Received, over about the last second. */
  readonly bytesPerSecond: number;
  /** How far the last prediction was from its answer, before any blending. */
  readonly correctionM: number;
  readonly serverPose: Pose;
}

export interface PlayerParts {
  readonly network: Network;
  readonly clock: Clock;
  readonly identity: Identity;
  readonly token: string;
  readonly prediction: boolean;
  readonly rejoinMs: number;
}

interface PlayerEvents {
  /** The server has approved a plan: an answer, a renewed stretch, or a move of its own. */
  plan: [];
  /** Every tick while moving, if `connect` was asked for it. */
  progress: [pose: TimedPose];
  /** Another room has the character. `terrain` is a new object, and `map` too if `mapChanged`. */
  room: [{ mapChanged: boolean }];
  /** The game is full, and this is the place in its queue, from 1. */
  queued: [place: number];
  /** The connection is lost, and open requests have ended as `disconnected`. New ones wait. */
  reconnecting: [{ reason: DisconnectReason }];
  reconnected: [];
  /** For good. `message` is the server's, after a kick or a refusal. */
  disconnect: [{ reason: DisconnectReason; message?: string }];
  /** Someone else has come into the rooms that this client is connected to, or gone. */
  appear: [character: Character];
  disappear: [character: Character];
  /** Anyone's synced fields have changed, one's own included. */
  fields: [character: Character];
  /** A door nearby has opened or closed, or its lock has turned. */
  door: [door: Door];
  /** From the game's code. */
  message: [type: string, payload: unknown];
}

type Handlers = { [Type in keyof RoomMessages]: (message: RoomMessages[Type]) => void };

/** One's own character and what it sees. No method throws or rejects for an outcome. */
export class Player extends EventEmitter<PlayerEvents> {
  readonly id: string;
  readonly name: string;
  /** Give it to `connect` to be this character again. */
  readonly token: string;
  /** Resolves once the clock is set and the character and the room are known. */
  readonly ready: Promise<unknown>;
  private readonly connection: Connection;
  private readonly clock: Clock;
  private readonly serverClock: ServerClock;
  private readonly replica: Replica;
  private readonly own: OwnCharacter;
  private readonly outbox: Outbox;
  private readonly helm: Helm;
  private readonly attempts: Actions;
  private readonly welcomed = Promise.withResolvers<void>();
  private readonly clockSet = Promise.withResolvers<void>();
  /** Listeners hear of a new room once its first plan is in, so that what they read is all of a piece. */
  private afterWelcome: (() => void) | undefined;
  /** What the game says on joining waits until whoever awaits `ready` has had the chance to listen. */
  private earlyMessages: PlayerEvents["message"][] | undefined = [];
  private status: "joining" | "playing" | "reconnecting" | "ended" = "joining";
  private traffic = { since: 0, bytes: 0, perSecond: 0 };

  private readonly handlers: Handlers = {
    plan: (approval) => {
      // Any other plan may have started a while before it was sent.
      if (approval.id !== undefined && !approval.welcome) this.serverClock.onAnswer(approval.id, approval.time);
      this.own.onApproval(approval);
      this.afterWelcome?.();
      this.emit("plan");
    },
    outcome: ({ id, ...result }) => {
      this.own.onOutcome(id, result.outcome === "rejected" || result.outcome === "busy");
      this.outbox.settle(id, result);
    },
    acted: ({ id, ...result }) => this.attempts.settle(id, result),
    message: ({ type, payload }) => {
      if (this.earlyMessages) this.earlyMessages.push([type, payload]);
      else this.emit("message", type, payload);
    },
    progress: (pose) => this.emit("progress", pose),
    pong: (pong) => {
      this.serverClock.onPong(pong);
      this.clockSet.resolve();
    },
  };

  constructor({ network, clock, identity, token, prediction, rejoinMs }: PlayerParts) {
    super();
    this.id = identity.id;
    this.name = identity.name;
    this.token = token;
    this.clock = clock;
    this.ready = Promise.all([this.welcomed.promise, this.clockSet.promise]);
    this.traffic.since = clock.now();
    this.serverClock = new ServerClock(clock, (local) => this.connection.ping(local), CLIENT_PING_INTERVAL_MS);
    this.replica = new Replica(this.serverClock, identity.id, (news, character) => this.emit(news, character));
    this.own = new OwnCharacter(this.replica, identity, prediction);
    this.outbox = new Outbox(clock, () => this.own.serverPose());
    this.helm = new Helm(clock, this.outbox, {
      change: (id, steering) => {
        const isValid = !Number.isNaN(steering.heading);
        this.send("steer", { id, ...steering }, isValid ? { kind: "steer", steering } : { kind: "unknown" });
      },
      repeat: (id, steering) => {
        this.connection.request("steer", { id, ...steering });
        // A repeat has no answer to check the clock against.
        this.serverClock.doubt();
      },
    });
    const { replica, own, outbox } = this;
    this.attempts = new Actions({ replica, own, outbox, send: (request) => this.connection.request("act", request) });
    this.connection = new Connection(network, clock, rejoinMs, {
      queued: (place) => this.emit("queued", place),
      linked: () => {
        this.serverClock.stop();
        this.serverClock.ping();
      },
      quiet: () => this.serverClock.doubt(),
      entered: (view) => this.onEntered(view),
      message: (type, message) => this.handlers[type](message),
      state: (view, worldChanged) => this.onState(view, worldChanged),
      interrupted: (reason) => this.onInterrupted(reason),
      ended: (reason, cause) => this.onEnded(reason, cause),
    });
    this.connection.start();
    this.ready.then(
      () => clock.at(clock.now(), () => this.passOnEarlyMessages()),
      () => {},
    );
  }

  /** The room that has the character. */
  get room(): RoomInfo {
    return this.replica.view.room;
  }

  /** The files of the map that the character is on. */
  get map(): MapSource {
    return this.replica.view.map;
  }

  /** True until `disconnect`, also while reconnecting. */
  get isInGame(): boolean {
    return this.status !== "ended";
  }

  /** The names of the game's actions. */
  get actions(): string[] {
    return Object.keys(this.replica.actions);
  }

  get self(): Character {
    return this.own;
  }

  /** The world in and around the present room. Read it; only the server changes it. */
  get terrain(): Terrain {
    return this.replica.terrain;
  }

  get prediction(): boolean {
    return this.own.predicts;
  }

  set prediction(on: boolean) {
    this.own.predicts = on;
  }

  get addedRoundTripMs(): number {
    return this.connection.addedRoundTripMs;
  }

  set addedRoundTripMs(ms: number) {
    this.connection.addedRoundTripMs = ms;
  }

  /** As drawn now. */
  pose(): Pose {
    return this.own.pose();
  }

  others(): Iterable<Character> {
    return [...this.replica.others.values()];
  }

  /** The doors, seats and mounts on one's own floor within some metres, nearest first. */
  things(range = 32): Thing[] {
    const here = this.own.serverPose();
    const { things, surfaces } = this.terrain;
    return [...things.values()]
      .filter((thing) => distance(here, thing) <= range && surfaces[thing.surface].floor === here.floor)
      .sort((a, b) => distance(here, a) - distance(here, b));
  }

  /** The corners of the approved path that are still ahead. */
  path(): Position[] {
    return this.own.path();
  }

  moveTo(point: Point, options?: MoveOptions): Promise<MoveResult> {
    const goal = { x: Number(point.x), z: Number(point.z) };
    const target: Target | undefined = contains(this.terrain.bounds, goal) ? { kind: "click", point: goal } : undefined;
    const sprint = Boolean(options?.sprint);
    return this.request((id) => this.send("move", { id, ...goal, sprint }, goalInput(target, sprint)), options);
  }

  /** Walks to a named place, on any floor. */
  travelTo(place: string, options?: MoveOptions): Promise<MoveResult> {
    const sprint = Boolean(options?.sprint);
    return this.request((id) => this.send("travel", { id, place: asId(place), sprint }, { kind: "unknown" }), options);
  }

  /** Walks into reach of a door, a seat or a mount, and uses it. `arrived` means that it was used. */
  interact(thingId: string, options?: MoveOptions): Promise<MoveResult> {
    const thing = this.terrain.things.get(thingId);
    const sprint = Boolean(options?.sprint);
    const input = goalInput(thing && { kind: "thing", thing }, sprint);
    return this.request((id) => this.send("interact", { id, thing: asId(thingId), sprint }, input), options);
  }

  /** Holds a direction until the next request. It may be called on every frame. */
  steer(input: SteerInput): Promise<MoveResult> {
    return this.helm.steer(input);
  }

  stop(): Promise<MoveResult> {
    this.helm.release();
    return this.outbox.submit((id) => this.send("stop", { id }, { kind: "stop" }), { outcome: "stopped" });
  }

  /** Gets up from a seat, or off a mount. */
  stand(): Promise<MoveResult> {
    return this.request((id) => this.send("stand", { id }, { kind: "unknown" }));
  }

  /** Does one of the game's actions. One that chases its target is interrupted by any movement request. */
  act(action: string, { signal, ...use }: ActionUse & Pick<MoveOptions, "signal"> = {}): Promise<ActionResult> {
    if (this.status !== "playing") return refusal("disconnected");
    if (signal?.aborted) return refusal("interrupted");
    const result = this.attempts.submit(action, use);
    return this.stopOnAbort(result, this.replica.actions[action]?.chases ? signal : undefined);
  }

  diagnostics(): Diagnostics {
    const now = this.clock.now();
    const { since, bytes } = this.traffic;
    const { bytesReceived } = this.connection;
    if (now - since >= 1000) {
      this.traffic = { since: now, bytes: bytesReceived, perSecond: ((bytesReceived - bytes) * 1000) / (now - since) };
    }
    return {
      roundTripMs: this.serverClock.roundTripMs,
      bytesPerSecond: this.traffic.perSecond,
      correctionM: this.own.correctionM,
      serverPose: this.own.serverPose(),
    };
  }

  /** Resolves when the connection has closed. */
  async leave(): Promise<void> {
    await this.connection.leave();
  }

  private request(send: (id: number) => void, { signal }: MoveOptions = {}): Promise<MoveResult> {
    if (signal?.aborted) return Promise.resolve({ outcome: "stopped", pose: this.own.serverPose() });
    this.helm.release();
    return this.stopOnAbort(this.outbox.submit(send, { outcome: "replaced" }), signal);
  }

  private stopOnAbort<Result>(result: Promise<Result>, signal: AbortSignal | undefined): Promise<Result> {
    if (!signal) return result;
    const { submitted } = this.outbox;
    const stop = (): unknown => this.outbox.submitted === submitted && this.stop();
    signal.addEventListener("abort", stop, { once: true });
    return result.finally(() => signal.removeEventListener("abort", stop));
  }

  private send<Type extends Exclude<keyof ClientMessages, "ping">>(
    type: Type,
    message: ClientMessages[Type],
    input: Input,
  ): void {
    this.serverClock.onRequest(message.id);
    this.connection.request(type, message);
    this.own.onInput(message.id, input);
  }

  private passOnEarlyMessages(): void {
    const messages = this.earlyMessages ?? [];
    this.earlyMessages = undefined;
    for (const message of messages) this.emit("message", ...message);
  }

  private readonly onEdit = ({ edit }: Change): void => {
    if (edit.kind === "door") this.emit("door", this.terrain.door(edit.id));
  };

  private onState(view: RoomView, worldChanged: boolean): void {
    this.replica.update(view, this.connection.views, worldChanged);
    if (view !== this.replica.view) return;
    if (worldChanged) this.own.redraw(false);
    const state = view.state?.characters.get(this.id);
    const { fields } = this.own;
    if (state) this.own.onState(state);
    if (this.own.fields !== fields) this.emit("fields", this.own);
  }

  private onEntered(view: RoomView): void {
    const mapChanged = this.replica.view?.room.mapHash !== view.room.mapHash;
    const wasReconnecting = this.status === "reconnecting";
    this.status = "playing";
    if (mapChanged || wasReconnecting) this.own.startAfresh();
    this.replica.view?.terrain.off("changed", this.onEdit);
    view.terrain.on("changed", this.onEdit);
    this.replica.enter(view, this.connection.views);
    this.onState(view, false);
    this.afterWelcome = () => {
      this.afterWelcome = undefined;
      this.welcomed.resolve();
      this.outbox.resume();
      this.emit("room", { mapChanged });
      if (wasReconnecting) this.emit("reconnected");
    };
  }

  private onInterrupted(reason: DisconnectReason): void {
    this.status = "reconnecting";
    this.serverClock.stop();
    this.outbox.pause();
    this.attempts.endAll();
    this.own.onInterrupted();
    this.emit("reconnecting", { reason });
  }

  private onEnded(reason: DisconnectReason, cause: unknown): void {
    if (this.status === "ended") return;
    this.status = "ended";
    this.serverClock.stop();
    this.outbox.close();
    this.attempts.endAll();
    const error =
      cause instanceof RefusedError ? cause : new Error(`The server could not be joined (${reason}).`, { cause });
    this.welcomed.reject(error);
    this.clockSet.reject(error);
    const message = ["kicked", "refused", "outdated"].includes(reason) && cause instanceof Error && cause.message;
    this.emit("disconnect", { reason, ...(message && { message }) });
  }
}

const goalInput = (target: Target | undefined, sprint: boolean): Input =>
  target ? { kind: "goal", goal: { target, sprint } } : { kind: "unknown" };
