import type { Clock } from "../movement/clock.ts";
import { type ClientMessages, Close, type QueuePlace, type ServerMessages } from "../protocol/messages.ts";
import { type Link, type Network, QueuedError, RefusedError } from "./link.ts";
import { type RoomView, watchRoom } from "./room-view.ts";

/** After a ping, this much silence means that the room's process is gone or frozen. */
const SILENCE_MS = 4000;
/** Silence is counted in steps, so that a frozen page, whose timers may run before its messages, adds only one. */
const SILENCE_STEP_MS = 1000;
const FIRST_JOIN_MS = 10_000;
const FIRST_RETRY_MS = 50;
const MAX_RETRY_MS = 1000;

export type DisconnectReason = "left" | "replaced" | "kicked" | "shutdown" | "refused" | "outdated" | "lost";

export type RoomMessages = Omit<ServerMessages, "room" | "invite" | "kicked">;

export interface ConnectionListener {
  /** There is a link that no ping is waiting on, so pings can start. */
  linked(): void;
  /** Nothing has come for a while, and only a ping can tell whether the link is lost. */
  quiet(): void;
  queued(place: number): void;
  /** This room has the character from now on. Its first plan follows at once. */
  entered(view: RoomView): void;
  message<Type extends keyof RoomMessages>(type: Type, message: RoomMessages[Type]): void;
  state(view: RoomView, worldChanged: boolean): void;
  /** Every link is gone, and with them whatever was on its way. The connection tries to join again. */
  interrupted(reason: DisconnectReason): void;
  ended(reason: DisconnectReason, cause?: unknown): void;
}

/** Keeps a player connected to the room that has their character, and to the next one before it does. */
export class Connection {
  /** The room that has the character, or had it last. */
  current: RoomView | undefined;
  private readonly network: Network;
  private readonly clock: Clock;
  private readonly rejoinMs: number;
  private readonly listener: ConnectionListener;
  private readonly links = new Map<Link, RoomView | undefined>();
  /** The requests that have had no outcome, by number. A room that joins in late gets them all. */
  private readonly open = new Map<string, (link: Link) => void>();
  /** Set while no room has welcomed the player. */
  private joining: { reason: DisconnectReason; until: number; retryMs: number } | undefined;
  /** Changes with every interruption, so that what was begun before it comes to nothing. */
  private generation = 0;
  private welcome: { epoch: number; login: number } | undefined;
  private closedBytes = 0;
  private addedMs = 0;
  private cancelTimer: (() => void) | undefined;

  constructor(network: Network, clock: Clock, rejoinMs: number, listener: ConnectionListener) {
    this.network = network;
    this.clock = clock;
    this.rejoinMs = rejoinMs;
    this.listener = listener;
  }

  get views(): RoomView[] {
    return [...this.links.values()].filter((view) => view !== undefined);
  }

  get bytesReceived(): number {
    return [...this.links.keys()].reduce((sum, link) => sum + link.bytesReceived, this.closedBytes);
  }

  get addedRoundTripMs(): number {
    return this.addedMs;
  }

  set addedRoundTripMs(ms: number) {
    this.addedMs = ms;
    for (const link of this.links.keys()) link.addedRoundTripMs = ms;
  }

  start(): void {
    this.joining = { reason: "lost", until: this.clock.now() + FIRST_JOIN_MS, retryMs: FIRST_RETRY_MS };
    void this.join();
  }

  /** Goes to every connected room: whichever has the character acts on it, and ids keep it from counting twice. */
  request<Type extends Exclude<keyof ClientMessages, "ping">>(type: Type, message: ClientMessages[Type]): void {
    const send = (link: Link): void => link.send(type, message);
    this.open.set(`${type === "act" ? "acted" : "outcome"} ${message.id}`, send);
    for (const link of this.links.keys()) send(link);
  }

  ping(local: number): void {
    const links = [...this.links];
    const [link] = links.find(([, view]) => view === this.current) ?? links[0] ?? [];
    if (!link) return;
    link.send("ping", local);
    this.listen(link, 0);
  }

  /** Resolves when the server has taken note, or cannot. */
  leave(): Promise<unknown> {
    return this.end("left");
  }

  /** Goes on until the next ping. */
  private listen(link: Link, silentMs: number): void {
    const heard = link.bytesReceived;
    this.after(SILENCE_STEP_MS, () => {
      const total = link.bytesReceived === heard ? silentMs + SILENCE_STEP_MS : 0;
      if (this.links.has(link) && total >= SILENCE_MS) this.onClosed(link, Close.abandoned);
      if (!this.links.has(link)) return this.links.size > 0 && this.listener.linked();
      this.listen(link, total);
      if (total > 0) this.listener.quiet();
    });
  }

  private async join(): Promise<void> {
    const { generation } = this;
    try {
      const link = await this.network.join(this.welcome?.login);
      if (this.add(link, generation)) this.listener.linked();
    } catch (error) {
      if (generation !== this.generation) return;
      if (error instanceof QueuedError) return this.wait(error.turn);
      const isFinal = error instanceof RefusedError && (error.status !== 429 || !this.welcome);
      if (isFinal) void this.end(error.status === 426 ? "outdated" : "refused", error);
      else this.retry(error);
    }
  }

  /** Time in the queue does not count toward giving up. */
  private wait({ place, retryMs }: QueuePlace): void {
    if (!this.joining) return;
    this.joining.until = this.clock.now() + retryMs + Math.max(this.rejoinMs, FIRST_JOIN_MS);
    this.after(retryMs, () => this.join());
    this.listener.queued(place);
  }

  private retry(cause?: unknown): void {
    const { joining } = this;
    if (!joining) return;
    if (this.clock.now() >= joining.until) return void this.end(joining.reason, cause);
    this.after(joining.retryMs, () => this.join());
    joining.retryMs = Math.min(2 * joining.retryMs, MAX_RETRY_MS);
  }

  private async accept({ room, seat }: ServerMessages["invite"]): Promise<void> {
    const { generation, network } = this;
    // Whatever fails here, the invitation comes again.
    network
      .mapOf(room)
      .roomFile(room.key)
      .catch(() => {});
    const link = await network.enter(seat).catch(() => undefined);
    if (link && this.add(link, generation)) for (const send of this.open.values()) send(link);
  }

  private add(link: Link, generation: number): boolean {
    if (generation !== this.generation) {
      void link.close(this.joining || this.links.size > 0 ? Close.abandoned : Close.left);
      return false;
    }
    link.addedRoundTripMs = this.addedMs;
    this.links.set(link, undefined);
    watchRoom(link, this.network, {
      message: (view, type, message) => {
        if (!this.links.has(link)) return;
        this.links.set(link, view);
        this.onMessage(view, type, message);
      },
      pong: (pong) => this.links.has(link) && this.listener.message("pong", pong),
      closed: (code) => this.links.has(link) && this.onClosed(link, code),
      state: (view, worldChanged) => {
        if (!this.links.has(link)) return;
        this.links.set(link, view);
        this.listener.state(view, worldChanged);
      },
    });
    return true;
  }

  private onMessage(view: RoomView, type: keyof ServerMessages, message: unknown): void {
    if (type === "invite") return void this.accept(message as ServerMessages["invite"]);
    if (type === "kicked") return void this.end("kicked", new Error((message as ServerMessages["kicked"]).reason));
    const { id, welcome } = message as Partial<ServerMessages["plan"]>;
    if (welcome && (this.joining || welcome.epoch > (this.welcome?.epoch ?? 0))) {
      const isNewRoom = view !== this.current;
      [this.welcome, this.current, this.joining] = [welcome, view, undefined];
      if (isNewRoom) this.listener.entered(view);
    }
    // An outcome counts from any room. A plan from a room that has let go is out of date.
    const isEnd = this.open.delete(`${type} ${id}`);
    if (isEnd || type === "message" || view === this.current)
      this.listener.message(type as keyof RoomMessages, message as never);
  }

  private onClosed(link: Link, code: number): void {
    if (code === Close.replaced) return void this.end("replaced");
    const wasCurrent = this.links.get(link) === this.current;
    if (!this.joining && !wasCurrent && this.current) {
      void this.drop(link, Close.abandoned);
      // Those whom only that room showed are gone with it.
      this.listener.state(this.current, false);
      return;
    }

    void this.dropAll(Close.abandoned);
    if (!this.joining) {
      const reason = code === Close.shutdown ? "shutdown" : "lost";
      this.joining = { reason, until: this.clock.now() + this.rejoinMs, retryMs: FIRST_RETRY_MS };
      this.listener.interrupted(reason);
    }
    this.retry();
  }

  private end(reason: DisconnectReason, cause?: unknown): Promise<unknown> {
    this.joining = undefined;
    const closed = this.dropAll(reason === "left" ? Close.left : Close.abandoned);
    this.listener.ended(reason, cause);
    return closed;
  }

  private dropAll(code: number): Promise<unknown> {
    this.generation++;
    this.open.clear();
    this.cancelTimer?.();
    return Promise.all([...this.links.keys()].map((link) => this.drop(link, code)));
  }

  private drop(link: Link, code: number): Promise<void> {
    this.closedBytes += link.bytesReceived;
    this.links.delete(link);
    return link.close(code);
  }

  private after(ms: number, task: () => unknown): void {
    this.cancelTimer?.();
    this.cancelTimer = this.clock.at(this.clock.now() + ms, task);
  }
}
