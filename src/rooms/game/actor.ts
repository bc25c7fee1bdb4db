import type { Posture } from "../../movement/character.ts";
import type { Ending } from "../../movement/outcome.ts";
import { type Pose, poseAt } from "../../movement/plan.ts";
import { ORDER_ID } from "../../movement/request-id.ts";
import type { ActionResult, ActionUse } from "../../protocol/messages.ts";
import type { Resident } from "../resident.ts";
import type { RoomContext } from "../room-context.ts";
import type { Roster } from "../roster.ts";
import type { Actions } from "./actions.ts";
import type { Crowd } from "./crowd.ts";
import { type Actor, type Destination, type Fields, type Pace, Refusal, type Seen } from "./definition.ts";
import type { Escrow } from "./escrow.ts";

const FOLLOW_RANGE_M = 1.5;

/** What a room lends to the characters that it shows to game code. */
export interface Backstage {
  readonly room: RoomContext;
  readonly roster: Roster;
  readonly crowd: Crowd;
  readonly actions: Actions;
  readonly escrow: Escrow;
  teleport(resident: Resident, to: Destination): Promise<void>;
  kick(resident: Resident, reason: string | undefined): void;
}

/** A resident as game code holds it. */
export class ResidentActor implements Actor {
  readonly id: string;
  readonly name: string;
  readonly isPlayer: boolean;
  readonly map: string;
  // Private for real, so that logging or sending a character does not take the room along.
  readonly #record: Resident;
  readonly #stage: Backstage;

  constructor(resident: Resident, stage: Backstage) {
    this.id = resident.id;
    this.name = resident.name;
    this.isPlayer = resident.isPlayer;
    this.map = stage.room.tract.map;
    this.#record = resident;
    this.#stage = stage;
  }

  get posture(): Posture {
    return this.#record.posture;
  }

  get fields(): Fields {
    return this.#record.fields;
  }

  get mount(): string | undefined {
    return this.#record.mount;
  }

  get areas(): readonly string[] {
    return this.#record.areas;
  }

  get isBusy(): boolean {
    const { activity, waiting, chase } = this.#record;
    return (activity ?? waiting ?? chase) !== undefined;
  }

  get following(): string | undefined {
    return this.#record.chase?.target;
  }

  get lastOutcome(): Ending | undefined {
    const { activity, waiting, lastOutcome } = this.#record;
    return activity?.id === ORDER_ID || waiting?.id === ORDER_ID ? undefined : lastOutcome;
  }

  now(): number {
    return this.#stage.room.area.movers.now();
  }

  pose(): Pose {
    const { movers } = this.#stage.room.area;
    return this.#isHere()
      ? movers.poseOf(this.#record, this.now())
      : poseAt(movers.terrain, this.#record.plan, this.now());
  }

  near(...query: Parameters<Actor["near"]>): Seen[] {
    return this.#stage.crowd.near(this.#owned(), ...query);
  }

  send(type: string, payload?: unknown): void {
    this.#stage.crowd.send(this, type, payload);
  }

  update(changes: Fields): void {
    const resident = this.#owned();
    const { room, escrow } = this.#stage;
    if (escrow.clashes(resident, changes)) throw new Refusal("busy");
    resident.fields = room.game.fields.changed(resident.fields, changes);
    room.area.movers.emit("changed", resident);
  }

  moveTo(to: Destination, { sprint = false }: Pace = {}): void {
    const { requests } = this.#stage.room.area;
    const order = { id: ORDER_ID, sprint };
    if (typeof to !== "string" && (to.map ?? this.map) !== this.map)
      throw new RangeError("A way to another map is asked for by place.");
    // Throws if there is no such place.
    if (typeof to === "string") this.#stage.room.game.atlas.locate(to, this.map);
    if (typeof to === "string") requests.travel(this.#ordered(), { ...order, place: to });
    else if (to.surface === undefined) requests.move(this.#ordered(), { ...order, x: to.x, z: to.z });
    else requests.goTo(this.#ordered(), order, { x: to.x, z: to.z, surface: to.surface });
  }

  interact(thing: string, { sprint = false }: Pace = {}): void {
    const { movers, requests } = this.#stage.room.area;
    if (!movers.terrain.things.has(thing)) throw new RangeError(`The map has no thing named ${JSON.stringify(thing)}.`);
    requests.interact(this.#ordered(), { id: ORDER_ID, thing, sprint });
  }

  follow(target: string, { range = FOLLOW_RANGE_M, sprint = false }: Pace & { range?: number } = {}): void {
    if (!(range > 0)) throw new RangeError(`A range must be above 0; got ${range}.`);
    const resident = this.#owned();
    const { chase } = resident;
    if (chase?.target === target && chase.range === range && chase.sprint === sprint) return;
    this.#stage.actions.chases.start(resident, { target, range, sprint });
  }

  stop(): void {
    this.#stage.room.area.requests.stop(this.#ordered(), { id: ORDER_ID });
  }

  stand(): void {
    this.#stage.room.area.requests.stand(this.#ordered(), { id: ORDER_ID });
  }

  async teleport(to: Destination): Promise<void> {
    await this.#stage.teleport(this.#ordered(), to);
  }

  setSpeed(factor: number): void {
    this.#stage.room.area.setSpeed(this.#owned(), factor);
  }

  async act(action: string, use: ActionUse = {}): Promise<ActionResult> {
    return this.#stage.actions.order(this.#owned(), { action, target: use.target, input: use.input });
  }

  fall(): void {
    this.#stage.room.area.fall(this.#ordered());
  }

  revive(): void {
    this.#stage.room.area.revive(this.#owned());
  }

  kick(reason?: string): void {
    this.#stage.kick(this.#owned(), reason);
  }

  #isHere(): boolean {
    return this.#stage.roster.residents.get(this.id) === this.#record && !this.#stage.room.membership.hasEnded;
  }

  #owned(): Resident {
    if (this.#isHere()) return this.#record;
    throw new Error(
      `The character ${JSON.stringify(this.id)} has left this room. After an await, go through the server, by id.`,
    );
  }

  /** A new order ends a chase. */
  #ordered(): Resident {
    const resident = this.#owned();
    this.#stage.actions.chases.end(resident, "interrupted");
    return resident;
  }
}
