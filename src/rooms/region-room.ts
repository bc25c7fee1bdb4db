import { type Client, Room, type RoomException } from "@colyseus/core";
import { Encoder } from "@colyseus/schema";
import { type ClientMessages, Close, type Identity, MAX_MESSAGES_PER_SECOND } from "../protocol/messages.ts";
import type { RegionState } from "../protocol/state.ts";
import { MESSAGE_SHAPES } from "./message-shapes.ts";
import { type Peer, Region, type RegionOptions, type Session } from "./region.ts";
import { dropOnBadFrame, FrameCopier } from "./safe-socket.ts";

// The default holds the state of about a hundred characters. Pages that are never written cost no memory.
Encoder.BUFFER_SIZE = 2 * 1024 * 1024;

export interface RegionRoomOptions extends RegionOptions {
  readonly onTick: (durationMs: number) => void;
}

/** What the server puts in a seat reservation, after checking the token. */
export interface Admission {
  readonly identity: Identity;
  readonly progress: boolean;
}

/** Joins a {@link Region} to Colyseus's sockets, state and timers. */
export class RegionRoom extends Room<{ state: RegionState }> {
  override autoDispose = false;
  override maxMessagesPerSecond = MAX_MESSAGES_PER_SECOND;
  region!: Region;
  private options!: RegionRoomOptions;
  private readonly sessions = new WeakMap<Client, Session>();
  private readonly frames = new FrameCopier();

  override onCreate({ options }: { options: RegionRoomOptions }): void {
    this.options = options;
    this.region = new Region(options, () => this.broadcastPatch());
    this.state = this.region.state;
    for (const type of Object.keys(MESSAGE_SHAPES)) this.accept(type as keyof ClientMessages);
    // In this order: without a timestep, a null patch rate starts a 60 Hz timer.
    this.setTimestep(() => this.tick(), options.tickMs);
    this.patchRate = null;
  }

  override onJoin(client: Client, { identity, progress }: Admission): void {
    this.frames.protect(client);
    dropOnBadFrame(client, Close.misbehaved);
    const peer: Peer = { send: (type, message) => client.send(type, message), close: (code) => client.leave(code) };
    this.sessions.set(client, this.region.join(identity, peer, progress));
  }

  override onLeave(client: Client): void {
    const session = this.sessions.get(client);
    if (session) this.region.leave(session);
  }

  override onDispose(): void {
    this.region.dispose();
  }

  /** Without this, a handler that throws ends the process. */
  override onUncaughtException(error: RoomException): void {
    this.options.onError(error.cause ?? error);
  }

  /** The monitor calls this on the room that it shows, and adds the base method when it is imported. */
  getInspectData(): unknown {
    this.region.refresh();
    return (Room.prototype as unknown as Pick<RegionRoom, "getInspectData">).getInspectData.call(this);
  }

  private accept<Type extends keyof ClientMessages>(type: Type): void {
    this.onMessage<unknown>(type, MESSAGE_SHAPES[type], (client, message) => {
      const session = this.sessions.get(client);
      if (session) this.region.receive(session, type, message as ClientMessages[Type]);
    });
  }

  private tick(): void {
    const startedAt = this.options.clock.now();
    this.region.tick();
    this.options.onTick(this.options.clock.now() - startedAt);
  }
}
