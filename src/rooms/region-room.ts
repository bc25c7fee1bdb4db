import { type Client, matchMaker, Protocol, Room, type RoomException } from "@colyseus/core";
import { type ClientMessages, Close } from "../protocol/messages.ts";
import { RegionState } from "../protocol/state.ts";
import { systemClock } from "../sdk/system-clock.ts";
import type { Tract } from "../world/tracts.ts";
import { keepBeat } from "./beat.ts";
import type { Admission } from "./calls.ts";
import { dropOnBadFrame } from "./frame-guard.ts";
import { FrameWriter, frameOf } from "./frame-writer.ts";
import { pingOnlyIfQuiet } from "./heartbeat.ts";
import { MESSAGE_SHAPES } from "./message-shapes.ts";
import type { Region } from "./region.ts";
import type { Shell } from "./room-context.ts";
import type { Session } from "./sessions.ts";
import { ALL_GROUPS } from "./state-feed.ts";

/** How often Colyseus's own clock, which only the monitor reads, is moved on. */
const ROOM_CLOCK_MS = 1000;

const STATE_CODES = { whole: Uint8Array.of(Protocol.ROOM_STATE), patch: Uint8Array.of(Protocol.ROOM_STATE_PATCH) };

const MONITORED = Room.prototype as unknown as Pick<RegionRoom, "getRoomListData" | "getInspectData">;

let roomsStarted = 0;

export interface RegionRoomOptions {
  readonly tickMs: number;
  /** Where clients reach this process, if not where they logged in. */
  readonly publicAddress: string | undefined;
  readonly onTick: (durationMs: number, region: Region, roomId: string) => void;
  readonly onError: (error: unknown) => void;
}

/** Starts a Colyseus room in this process. Only the server does, and only for a room that the store has given it. */
export async function openRoom(
  tract: Tract,
  options: RegionRoomOptions,
  createRegion: (shell: Shell) => Region,
): Promise<Region> {
  const listing = await matchMaker.handleCreateRoom(tract.dungeon === undefined ? "region" : "dungeon", {});
  const room = matchMaker.getLocalRoomById(listing.roomId) as RegionRoom;
  await room.setMetadata({ key: tract.key });
  const region = createRegion({
    reserveSeat: async (admission) => ({
      ...(await matchMaker.reserveSeatFor(listing, admission)),
      publicAddress: options.publicAddress,
    }),
    packState: (kind, ops) => frameOf([STATE_CODES[kind], ...ops]),
    close: (code) => room.end(code),
  });
  room.run(region, options);
  return region;
}

/** What Colyseus keeps private, and has no option for. */
interface Internals {
  sendFullState(client: Client): void;
  readonly _reservedSeats: Record<string, unknown>;
  readonly _reservedSeatTimeouts: Record<string, NodeJS.Timeout>;
}

type Guest = Client<{ userData: Session }>;

/** Joins a {@link Region} to Colyseus's sockets, state and timers. */
export class RegionRoom extends Room<{ state: RegionState; client: Guest }> {
  override autoDispose = false;
  private region!: Region;
  private options!: RegionRoomOptions;
  private stopTicking: (() => void) | undefined;

  run(region: Region, options: RegionRoomOptions): void {
    this.options = options;
    this.region = region;
    // Colyseus describes this to clients, and the region's feed fills their copies in.
    this.state = new RegionState();
    (this as unknown as Internals).sendFullState = ({ userData }: Guest) => userData && region.feed.add(userData);
    for (const type of Object.keys(MESSAGE_SHAPES)) this.accept(type as keyof ClientMessages);
    // In this order: without a timestep, a null patch rate starts a 60 Hz timer.
    this.setTimestep(() => {}, ROOM_CLOCK_MS);
    this.patchRate = null;
    this.stopTicking = keepBeat(systemClock, options.tickMs, roomsStarted++, () => this.tick());
  }

  /** Colyseus would wait out every seat that was reserved and never taken, and has no way to call one off. */
  end(code: number): Promise<void> {
    const { _reservedSeats: seats, _reservedSeatTimeouts: timers } = this as unknown as Internals;
    this.stopTicking?.();
    for (const [sessionId, timer] of Object.entries(timers)) {
      clearTimeout(timer);
      delete seats[sessionId];
    }
    return this.disconnect(code);
  }

  /** The monitor's button gives no code. The room still owns characters, so it only has their players connect again. */
  override async disconnect(code?: number): Promise<void> {
    if (code !== undefined) await super.disconnect(code);
    else for (const client of this.clients) client.leave(Close.elsewhere);
  }

  override onJoin(client: Guest, admission: Admission): void {
    const writer = new FrameWriter(client);
    dropOnBadFrame(client, Close.misbehaved);
    pingOnlyIfQuiet(client);
    client.userData = this.region.join(admission, writer);
  }

  override onLeave({ userData }: Guest, code?: number): void {
    if (userData) this.region.leave(userData, code === Close.left);
  }

  override onDispose(): void {
    this.stopTicking?.();
  }

  /** Without this, a handler that throws ends the process. */
  override onUncaughtException(error: RoomException): void {
    this.options.onError(error.cause ?? error);
  }

  // The monitor calls these two, and adds the base methods when it is imported.
  async getRoomListData(): Promise<object> {
    return { ...(await MONITORED.getRoomListData.call(this)), stateSize: this.region.feed.whole(ALL_GROUPS).length };
  }

  async getInspectData(): Promise<object> {
    const stateSize = this.region.feed.whole(ALL_GROUPS).length;
    return { ...(await MONITORED.getInspectData.call(this)), stateSize, state: this.region.snapshot() };
  }

  private accept<Type extends keyof ClientMessages>(type: Type): void {
    this.onMessage<unknown>(type, MESSAGE_SHAPES[type], ({ userData }: Guest, message) => {
      if (userData) this.region.receive(userData, type, message as ClientMessages[Type]);
    });
  }

  private tick(): void {
    const startedAt = performance.now();
    try {
      this.region.tick();
    } catch (error) {
      this.options.onError(error);
    }
    this.options.onTick(performance.now() - startedAt, this.region, this.roomId);
  }
}
