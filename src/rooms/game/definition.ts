import type { StandardSchemaV1 } from "@standard-schema/spec";
import type { MapObject } from "../../maps/world.ts";
import type { Posture } from "../../movement/character.ts";
import type { Ending } from "../../movement/outcome.ts";
import type { Pose } from "../../movement/plan.ts";
import type { ActionResult, ActionUse } from "../../protocol/messages.ts";
import type { Point } from "../../world/geometry.ts";
import type { DoorState } from "../../world/things.ts";

// All that a game sees of Footfall's server. docs/api.md is the guide to it.

/** A character's own values, which must survive JSON. */
export type Fields = Record<string, unknown>;

/** What is inferred for the half that a game leaves out, so that it lets no misspelt name through. */
export type NoFields = Record<never, never>;

/** A place's name; or XZ, by default on the ground of the map that the character is on. */
export type Destination = string | (Point & { readonly surface?: number; readonly map?: string });

export interface Pace {
  readonly sprint?: boolean;
}

/** A character that is near, whichever room owns it. */
export interface Seen<Values = Fields> {
  readonly id: string;
  readonly name: string;
  readonly isPlayer: boolean;
  readonly posture: Posture;
  readonly fields: Readonly<Values>;
  /** At this instant. */
  pose(): Pose;
  /** To its player, who gets a `message` event. */
  send(type: string, payload?: unknown): void;
}

/** A character in the room that owns it. Do not keep one: once it has changed rooms, every change to it throws. */
export interface Actor<Synced = Fields, Private = Fields> extends Seen<Synced & Private> {
  readonly map: string;
  readonly mount: string | undefined;
  /** The names of the areas that it is in. */
  readonly areas: readonly string[];
  /** Whether it is on its way somewhere, or after someone. */
  readonly isBusy: boolean;
  readonly following: string | undefined;
  /** How the last order from game code ended; undefined while it is being carried out. */
  readonly lastOutcome: Ending | undefined;
  /** The world's time in milliseconds, which all processes share. */
  now(): number;
  /** Refuses with `busy` during the moment in which a transaction is saving one of the same fields. */
  update(changes: Partial<Synced & Private>): void;
  /** Those on its floor within some metres, at most 32, nearest first, with their synced fields. */
  near(range: number, only?: { readonly players?: boolean; readonly anyFloor?: boolean }): Seen<Synced>[];
  moveTo(to: Destination, pace?: Pace): void;
  /** Walks into reach of a door, a seat or a mount, and uses it. */
  interact(thing: string, pace?: Pace): void;
  /** Keeps within `range` of a character, 1.5 m by default, until it is out of sight or another order comes. */
  follow(id: string, options?: Pace & { readonly range?: number }): void;
  stop(): void;
  /** Gets up from a seat, or off a mount. */
  stand(): void;
  teleport(to: Destination): Promise<void>;
  /** Scales walking and riding speeds, from 0.1 to 10. */
  setSpeed(factor: number): void;
  /** Does an action, with the same checks as a player's. */
  act(action: string, use?: ActionUse): Promise<ActionResult>;
  /** Drops where it is, and can do nothing until it is revived. */
  fall(): void;
  revive(): void;
  kick(reason?: string): void;
}

export interface ActionCall<Synced, Private, Input> {
  /** Who does it, as of when it began. It may be in another room. */
  readonly actor: Seen<Synced & Private> & Pick<Actor, "areas">;
  /** Who it is done to; for an action without a `range`, the actor itself. */
  readonly target: Actor<Synced, Private>;
  readonly input: Input;
  readonly server: GameApi<Synced, Private>;
}

export interface ActionDefinition<Synced = Fields, Private = Fields, Input = unknown> {
  /** Metres, at most 32. With it the action needs a living target: in range, on the same floor and in plain sight. */
  readonly range?: number;
  /** False lets it pass through walls, though not floors. */
  readonly needsSight?: boolean;
  /** Whether the actor runs after a target that is out of reach. */
  readonly chases?: boolean;
  readonly cooldownMs?: number;
  /** How long clients show it. */
  readonly durationMs?: number;
  /** Checks what the player sent: a zod schema, or any other Standard Schema. Without one, `input` is undefined. */
  readonly input?: StandardSchemaV1<unknown, Input>;
  /** Runs first, in the actor's room: the place to charge a cost. It cannot be async. */
  begin?(actor: Actor<Synced, Private>, input: Input): void;
  /** Runs in the target's room, at the instant that the checks pass. What it returns goes to the player. */
  run(call: ActionCall<Synced, Private, Input>): unknown;
}

/** Thrown from an action or from `authenticate` to say no. The reason reaches the player, and nothing is logged. */
export class Refusal extends Error {
  override name = "Refusal";
}

export interface FieldsDefinition<Synced = Fields, Private = Fields> {
  /** With their first values. Everyone in sight is sent these. */
  readonly synced?: Synced;
  /** No client is sent these. */
  readonly private?: Private;
  /** Each turns stored fields into the next version's. Add one at the end for each change, and never take one out. */
  readonly migrations?: readonly ((stored: Fields) => Fields)[];
}

type Hook<Synced, Private, More extends unknown[] = []> = (
  character: Actor<Synced, Private>,
  ...rest: [...More, server: GameApi<Synced, Private>]
) => unknown;

/** A game's rules. Whatever they throw is logged, and costs only that call. */
export interface GameDefinition<Synced = Fields, Private = Fields, Inputs = Record<string, unknown>> {
  readonly fields?: FieldsDefinition<Synced, Private>;
  readonly actions?: {
    readonly [Name in keyof Inputs]: ActionDefinition<NoInfer<Synced>, NoInfer<Private>, Inputs[Name]>;
  };
  /** A character has come into the game: a player's or the server's. */
  readonly onJoin?: Hook<NoInfer<Synced>, NoInfer<Private>>;
  /** It is about to be saved and taken out. This is not called if its process is killed. */
  readonly onLeave?: Hook<NoInfer<Synced>, NoInfer<Private>>;
  /** For every character, every `thinkMs`. */
  readonly onThink?: Hook<NoInfer<Synced>, NoInfer<Private>>;
  /** 600 by default, and rounded up to whole ticks. */
  readonly thinkMs?: number;
  /** For objects of class `area`: on their own level, and with the property `reachesUp` on those above it too. */
  readonly onEnterArea?: Hook<NoInfer<Synced>, NoInfer<Private>, [area: MapObject]>;
  readonly onLeaveArea?: Hook<NoInfer<Synced>, NoInfer<Private>, [area: MapObject]>;
}

/** Gives a game's rules their types, to be spread into `createServer`'s options. */
export const defineGame = <Synced extends Fields = NoFields, Private extends Fields = NoFields, Inputs = unknown>(
  game: GameDefinition<Synced, Private, Inputs>,
): GameDefinition<Synced, Private, Inputs> => game;

export interface NpcDefinition<Values = Fields> {
  readonly id: string;
  readonly name: string;
  /** Its home. It is put there whenever the room there is running and no room has it. */
  readonly at: Destination;
  readonly fields?: Partial<Values>;
  /** Whether its fields outlive its room. */
  readonly saved?: boolean;
}

export interface CharacterSummary<Values = Fields> {
  readonly id: string;
  readonly name: string;
  readonly isPlayer: boolean;
  readonly map: string;
  /** The key of the room that owns it; absent when it is not in the game, and this is what is stored. */
  readonly room?: string;
  readonly pose: Pose;
  readonly posture: Posture;
  readonly mount?: string;
  readonly fields: Readonly<Values>;
}

/** What game code can do from anywhere, to a character in any room or process. */
export interface GameApi<Synced = Fields, Private = Fields> {
  /** The character at this instant, if it is in the game. */
  character(id: string): Promise<CharacterSummary<Synced & Private> | undefined>;
  /** The same, or else as it was last saved. */
  read(id: string): Promise<CharacterSummary<Synced & Private> | undefined>;
  /** Players, in the game or not, whose name starts with this in any letter case. At most 20. */
  find(name: string): Promise<CharacterSummary<Synced & Private>[]>;
  send(id: string, type: string, payload?: unknown): Promise<void>;
  moveTo(id: string, to: Destination, pace?: Pace): Promise<void>;
  /** To the nearest spot where a body fits. */
  teleport(id: string, to: Destination): Promise<void>;
  setSpeed(id: string, factor: number): Promise<void>;
  update(id: string, changes: Partial<Synced & Private>): Promise<void>;
  /**
   * Changes the fields of several characters, in the game or not, and saves them at once: all or none, whatever
   * crashes. `change` edits copies, and is called again if they have changed meanwhile.
   */
  transact(ids: readonly string[], change: (fields: (Synced & Private)[]) => void): Promise<void>;
  /** Does nothing if the player is not in the game. */
  kick(id: string, reason?: string): Promise<void>;
  /** Makes every token issued so far for this character useless, and kicks it. */
  revoke(id: string): Promise<void>;
  /** Keeps a character out of the game, or lets it back in. */
  ban(id: string, banned?: boolean): Promise<void>;
  /** Declares a server-driven character to every running process. Declaring it again changes nothing that exists. */
  spawn(npc: NpcDefinition<Synced & Private>): void;
  despawn(id: string): Promise<void>;
  /** Asks the door's own room. Gives false, and changes nothing, if it might close on a body. */
  setDoor(id: string, state: DoorState & { readonly map?: string }): Promise<boolean>;
}
