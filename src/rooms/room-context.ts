import type { Area } from "../movement/area.ts";
import type { Clock } from "../movement/clock.ts";
import type { Gaits } from "../movement/gait.ts";
import type { Ending } from "../movement/outcome.ts";
import type { SearchService } from "../navigation/route.ts";
import type { Identity, SeatReservation } from "../protocol/messages.ts";
import type { CharacterSave, Store } from "../storage/store.ts";
import type { Spot } from "../world/surface.ts";
import type { Terrain } from "../world/terrain.ts";
import type { Tract } from "../world/tracts.ts";
import type { Atlas, GameMap } from "./atlas.ts";
import type { Batches } from "./batches.ts";
import type { Admission, Commands } from "./calls.ts";
import type { GameApi, GameDefinition } from "./game/definition.ts";
import type { FieldRules } from "./game/fields.ts";
import type { Npcs } from "./game/npcs.ts";
import type { LoginQueue } from "./login-queue.ts";
import type { Membership } from "./membership.ts";
import type { Post } from "./post.ts";
import type { Pack } from "./state-feed.ts";

/** What a game's rooms have in common, in every process. */
export interface Game {
  readonly atlas: Atlas;
  readonly gaits: Gaits;
  readonly rules: GameDefinition;
  readonly fields: FieldRules;
  readonly npcs: Npcs;
  readonly api: GameApi;
  readonly tickMs: number;
  /** The most time between two writes of a moving character. */
  readonly poseRefreshMs: number;
  readonly inlineBudget: number;
  readonly workersFor: (terrain: Terrain) => SearchService;
  readonly spawnSpot: (map: GameMap) => Spot;
  readonly onError: (error: unknown) => void;
  readonly onOutcome: (ending: Ending) => void;
  /** Told of each of a player's rejected requests. */
  readonly onRejected: (character: Identity, ending: Ending) => void;
  readonly onHandover: (succeeded: boolean) => void;
  /** Told how long a sample of movement requests took to answer. */
  readonly onAnswer?: (durationMs: number) => void;
}

export type CommandResult<Name extends keyof Commands> = Awaited<ReturnType<Commands[Name]>>;

/** What a room has of its process. */
export interface Services {
  /** Its timers wait while the lease is in doubt. */
  readonly clock: Clock;
  readonly store: Store;
  readonly post: Post;
  readonly membership: Membership;
  readonly saves: Batches<CharacterSave>;
  readonly queue: LoginQueue;
  /** Resolves to undefined if the character is not in the game. */
  command<Name extends keyof Commands>(
    id: string,
    name: Name,
    argument: Parameters<Commands[Name]>[1],
    likelyRoom?: string,
  ): Promise<{ result: CommandResult<Name> } | undefined>;
}

/** What a room has of whatever carries its sockets. */
export interface Shell {
  reserveSeat(admission: Admission): Promise<SeatReservation>;
  readonly packState: Pack;
  /** Closes every connection with this code. */
  close(code: number): Promise<void>;
}

/** What the parts of one room share. */
export interface RoomContext extends Services {
  readonly game: Game;
  readonly map: GameMap;
  readonly tract: Tract;
  readonly neighbours: readonly Tract[];
  readonly area: Area;
  readonly shell: Shell;
}
