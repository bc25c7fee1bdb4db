import type { Clock } from "../movement/clock.ts";
import { Close, type Identity, type JoinOptions, type QueuePlace, type SeatReservation } from "../protocol/messages.ts";
import type { CharacterSave, Store } from "../storage/store.ts";
import { messageOf } from "../world/message-of.ts";
import type { Tract } from "../world/tracts.ts";
import type { Location } from "./atlas.ts";
import { Batches } from "./batches.ts";
import { type Capacity, isPlaying, LoginQueue } from "./login-queue.ts";
import { Membership, type MembershipOptions, sleep } from "./membership.ts";
import { chooseProcess } from "./placement.ts";
import { type Answer, type Bus, type Letter, Post } from "./post.ts";
import { Region } from "./region.ts";
import type { Game, Services, Shell } from "./room-context.ts";
import { locate, newRecord } from "./saved-characters.ts";

/** A character that is between two rooms is looked for again this often, and this many times. */
const SEEK_AGAIN_MS = 25;
const SEEK_ATTEMPTS = 80;
/** Allows for a room that is slow to start. */
const RESERVE_MS = 2500;
/** Allows for a teleport, which waits for another room in its turn. */
const COMMAND_MS = 4000;

const UNLIMITED: Capacity = { maxPlayers: Infinity, crowdedAbove: Infinity };

export interface Waiting extends QueuePlace {
  readonly room: string;
}

export interface HostOptions extends Omit<MembershipOptions, "onError"> {
  readonly game: Game;
  readonly bus: Bus;
  /** The store on connections that nothing else uses, so that no rush of queries can hold up the lease. */
  readonly leaseStore?: Store;
  readonly roomIdleMs: number;
  readonly spreadAbove: number;
  /** Without it, nobody waits to log in. */
  readonly capacity?: Capacity;
  /** Makes whatever carries a room's sockets, and the region inside it. */
  readonly openShell: (tract: Tract, createRegion: (shell: Shell) => Region) => Promise<Region>;
  /** Called about once a second. */
  readonly onRenewed: () => void;
  /** Another process has left, or has been declared dead. */
  readonly onGone?: (process: string) => void;
}

/** One process's share of the game, for as long as it holds one lease: the rooms that it runs, and the way to the rest. */
export class Host implements Services {
  readonly rooms = new Map<string, Region>();
  readonly clock: Clock;
  readonly store: Store;
  readonly membership: Membership;
  readonly post: Post;
  readonly saves: Batches<CharacterSave>;
  readonly queue: LoginQueue;
  private readonly options: HostOptions;
  /** A room's next start or end waits for its last. */
  private readonly changing = new Map<string, Promise<unknown>>();
  /** The number by which the store knows each room's start. */
  private readonly openings = new WeakMap<Region, number>();
  private lastOpening = 0;
  private isClosing = false;

  constructor(id: string, options: HostOptions, onLost: () => void) {
    const { clock, store, bus, game } = options;
    this.options = options;
    this.store = store;
    this.membership = new Membership(
      { ...options, store: options.leaseStore ?? store, onError: game.onError },
      {
        id,
        players: () => this.players,
        onRenewed: () => this.onRenewed(),
        onGone: (process) => {
          this.post.giveUpOn(process);
          options.onGone?.(process);
        },
        onLost,
      },
    );
    this.clock = this.membership.leasedClock();
    this.saves = new Batches(clock, (saves) => this.save(saves), game.onError);
    this.queue = new LoginQueue(options.capacity ?? UNLIMITED, clock, () =>
      this.rooms.entries().map(([key, { players }]) => [key, players] as const),
    );
    this.post = new Post({ bus, clock, membership: this.membership, place: this.place, deliver: this.deliver });
  }

  get players(): number {
    return this.rooms.values().reduce((count, room) => count + room.players, 0);
  }

  async start(): Promise<void> {
    await this.post.open();
    await this.membership.join();
  }

  /** Finds the character's room, or the one where it was left, and gets a seat or a place in the queue there; or none, if it is not to be had just now. */
  async admit(
    { id, name, issuedAt }: Identity & { readonly issuedAt: number },
    { progress = false, resumes }: Omit<JoinOptions, "token">,
  ): Promise<SeatReservation | Waiting | "full" | undefined> {
    const { atlas, spawnSpot } = this.options.game;
    const atSpawn = (): Location => ({ map: atlas.home.world.name, spot: spawnSpot(atlas.home) });
    let row = await this.store.character(id);
    if (!row) {
      row = { epoch: 0, owner: undefined, record: newRecord(this.options.game, name, atSpawn()) };
      await this.store.addCharacter(id, row.record);
    }
    // It could not be taken from the store, and its player would wait with no word.
    if (!row.owner && !this.membership.canWrite) return undefined;
    const room = row.owner?.room ?? atlas.tractAt(locate(atlas, row.record) ?? atSpawn()).key;
    const answer = await this.post.ask(
      room,
      "reserve",
      {
        admission: { kind: "login", id, issuedAt, progress, resumes },
        isPlaying: isPlaying(row, resumes !== undefined, this.clock.now()),
      },
      { starts: true, withinMs: RESERVE_MS },
    );
    if (answer.status !== "answered") return undefined;
    return answer.result !== "full" && "place" in answer.result ? { ...answer.result, room } : answer.result;
  }

  /** Gives nothing once there is no more to wait for, or the room's queue has forgotten the character. */
  async keepPlace(id: string, room: string): Promise<QueuePlace | undefined> {
    const answer = await this.post.ask(room, "keepPlace", id);
    return answer.status === "answered" ? answer.result : undefined;
  }

  readonly command: Services["command"] = async (id, name, argument, likelyRoom) => {
    for (let attempt = 0; attempt < SEEK_ATTEMPTS; attempt++) {
      const local = this.rooms.values().find(({ roster }) => roster.residents.has(id));
      const room = local?.tract.key ?? (attempt === 0 ? likelyRoom : undefined) ?? (await this.ownerOf(id));
      if (room === undefined) return undefined;
      const answer = await this.post.ask(room, "command", { id, name, argument }, { withinMs: COMMAND_MS });
      if (answer.status === "failed") throw new Error(answer.message);
      if (answer.status === "silent") break;
      if (answer.status === "answered" && answer.result !== "not-here") return answer.result as never;
      await sleep(this.options.clock, SEEK_AGAIN_MS);
    }
    throw new Error(`The room that has the character ${JSON.stringify(id)} did not answer.`);
  };

  /** Saves everyone and gives up the lease; after a lost lease, only drops them. Their clients join again by themselves. */
  async close(code: number): Promise<void> {
    const { membership, saves } = this;
    this.isClosing = true;
    if (membership.hasEnded) saves.abandon();
    const goodbyes = [...this.rooms.values()].map((room) => room.close(code));
    this.rooms.clear();
    await saves.flushed();
    await Promise.all([membership.leave(), ...goodbyes]).finally(() => this.post.close());
  }

  /** Gives up on what {@link close} is waiting for. */
  abandon(): void {
    this.saves.abandon();
  }

  private async ownerOf(id: string): Promise<string | undefined> {
    const owner = (await this.store.character(id))?.owner;
    if (owner) this.membership.learn(owner.room, owner.process);
    return owner?.room;
  }

  private readonly place = async (key: string): Promise<string> => {
    const { game, spreadAbove } = this.options;
    const tract = game.atlas.tract(key);
    const neighbours = tract ? game.atlas.map(tract.map).tracts.around(tract) : [];
    const process = await this.store.claimRoom(key, chooseProcess(this.membership, neighbours, spreadAbove));
    this.membership.learn(key, process);
    return process;
  };

  private readonly deliver = async ({ to, call, payload, starts }: Letter): Promise<Answer<unknown>> => {
    try {
      const room = this.rooms.get(to) ?? (starts ? await this.inTurn(to, () => this.open(to)) : undefined);
      if (!room) return { status: "absent" };
      return { status: "answered", result: await room.calls[call](payload as never) };
    } catch (error) {
      // A command's error belongs to whoever gave it.
      if (call !== "command") this.options.game.onError(error);
      return { status: "failed", message: messageOf(error) };
    }
  };

  private inTurn<Result>(key: string, task: () => Promise<Result>): Promise<Result> {
    const result = (this.changing.get(key) ?? Promise.resolve()).then(task);
    const done: Promise<unknown> = result
      .catch(() => {})
      .then(() => this.changing.get(key) === done && this.changing.delete(key));
    this.changing.set(key, done);
    return result;
  }

  private async open(key: string): Promise<Region | undefined> {
    const { game, openShell } = this.options;
    const { membership, store } = this;
    const tract = game.atlas.tract(key);
    if (this.rooms.has(key) || this.isClosing || !tract) return this.rooms.get(key);
    if ((await store.claimRoom(key, membership.id)) !== membership.id) return undefined;
    const opening = ++this.lastOpening;
    if (!(await store.openRoom(key, membership.id, opening))) return undefined;
    // Two neighbours that start at the same moment must not miss each other.
    for (const room of await store.rooms()) membership.learn(room.key, room.process);

    const { clock, post, saves, queue, command } = this;
    const room = await openShell(
      tract,
      (shell) => new Region(tract, game, { clock, store, post, membership, saves, queue, command }, shell),
    );
    if (this.isClosing) return void room.close(Close.elsewhere);
    this.openings.set(room, opening);
    this.rooms.set(key, room);
    room.start();
    return room;
  }

  private onRenewed(): void {
    const { roomIdleMs, game, onRenewed } = this.options;
    for (const [key, room] of this.rooms) {
      if (this.clock.now() - room.idleSince <= roomIdleMs || room.roster.inTransit.size > 0) continue;
      this.rooms.delete(key);
      const end = (): Promise<unknown> =>
        Promise.all([
          room.close(Close.elsewhere),
          this.store.releaseRoom(key, this.membership.id, this.openings.get(room) ?? 0),
        ]);
      this.inTurn(key, end).catch(game.onError);
    }
    onRenewed();
  }

  private async save(saves: CharacterSave[]): Promise<void> {
    const saved = await this.store.saveCharacters(saves);
    for (const { id, epoch, owner } of saves) {
      const roster = owner && !saved.has(id) ? this.rooms.get(owner.room)?.roster : undefined;
      const resident = roster?.residents.get(id);
      // Someone else has taken the next epoch, so this room has no right to the character any more.
      if (resident?.epoch === epoch && !roster?.isPinned(id)) roster?.letGo(resident, false);
    }
  }
}
