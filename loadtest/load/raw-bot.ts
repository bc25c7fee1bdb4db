import { request } from "node:http";
import type { Socket } from "node:net";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { Protocol } from "@colyseus/core";
import { Packr, unpack } from "msgpackr";
import { WebSocket } from "ws";
import { type Plan, stanceAt } from "../../src/movement/plan.ts";
import { type Approval, Close, type SeatReservation, type ServerMessages } from "../../src/protocol/messages.ts";
import { decodePlan } from "../../src/protocol/plan-codec.ts";
import { CLIENT_PING_INTERVAL_MS, ServerClock } from "../../src/sdk/server-clock.ts";
import { systemClock } from "../../src/sdk/system-clock.ts";
import type { Point } from "../../src/world/geometry.ts";
import type { Tally } from "./tally.ts";

const packr = new Packr({ useRecords: false });
const SHORT_STRING = 0xa0;

/**
 * A player that puts the same load on a server as `footfall/client`, crossings included, at a fraction of the cost:
 * it reads its own messages, and only counts the bytes of the state.
 */
export class RawBot {
  id = "";
  /** Where its last answer had it. */
  readonly start = { x: 0, z: 0 };
  /** Set once a room has welcomed it, and until that room's connection is lost. */
  isIn = false;
  /** When its first welcome came. */
  enteredAt = Infinity;
  private readonly server: URL;
  private readonly tally: Tally;
  /** Each bot has a loopback address of its own, as players have. */
  private readonly localAddress: string;
  private readonly links = new Map<WebSocket, Socket>();
  private readonly entered = Promise.withResolvers<void>();
  private readonly clock = new ServerClock(
    systemClock,
    (local) => this.owner?.send(frameOf("ping", local)),
    CLIENT_PING_INTERVAL_MS,
  );
  private token: string | undefined;
  private owner: WebSocket | undefined;
  private epoch = 0;
  private lastId = 0;
  private unanswered: { id: number; dueAt: number; frame: Buffer }[] = [];
  private closedBytes = 0;
  private approval: Approval | undefined;
  private plan: Plan | undefined;

  constructor(server: URL, index: number, tally: Tally) {
    this.server = server;
    this.tally = tally;
    this.localAddress = `127.1.${Math.floor(index / 250)}.${1 + (index % 250)}`;
  }

  get bytesRead(): number {
    return this.links.values().reduce((sum, socket) => sum + socket.bytesRead, this.closedBytes);
  }

  /** Where its last answer has it now. The baseline's answers tell only where it was. */
  position(): Point {
    const { approval = { x: 0, z: 0 } as Approval } = this;
    this.plan ??= approval.plan ? decodePlan(approval.plan, approval) : undefined;
    return this.plan ? stanceAt(this.plan, systemClock.now()) : approval;
  }

  async logIn(name: string): Promise<void> {
    ({ id: this.id, token: this.token } = await this.post<{ id: string; token: string }>("/login", { name }));
  }

  /** Waits in the queue, if there is one. */
  async join(onQueue?: (place: number) => void): Promise<void> {
    for (;;) {
      type Answer = SeatReservation & { place?: number; retryMs?: number };
      const answer = await this.post<Answer>("/matchmake/joinOrCreate/region", { token: this.token });
      if (answer.sessionId) {
        const closed = new Promise((resolve) => this.connect(answer).once("close", resolve));
        await Promise.race([this.entered.promise, closed]);
        if (this.isIn) return;
      }
      if (answer.place) onQueue?.(answer.place);
      await sleep(answer.retryMs ?? 200);
    }
  }

  /** `dueAt` is when the schedule says, so that a late sender counts against the server too. */
  request(type: string, message: object, dueAt: number): void {
    const id = ++this.lastId;
    const frame = frameOf(type, { id, ...message });
    this.clock.onRequest(id);
    this.unanswered.push({ id, dueAt, frame });
    for (const link of this.links.keys()) link.send(frame);
  }

  private connect({ publicAddress = this.server.host, processId, roomId, sessionId }: SeatReservation): WebSocket {
    const url = `ws://${publicAddress}/${processId}/${roomId}?sessionId=${sessionId}&skipHandshake=1`;
    const link = new WebSocket(url, { localAddress: this.localAddress, perMessageDeflate: false });
    let socket: Socket;
    link.on("upgrade", (response) => (socket = response.socket));
    link.on("error", () => {});
    link.on("message", (data: Buffer) => {
      if (data[0] === Protocol.ROOM_DATA) this.receive(link, data);
      if (data[0] !== Protocol.JOIN_ROOM) return;
      this.links.set(link, socket);
      link.send(Buffer.of(Protocol.JOIN_ROOM));
      for (const { frame } of this.unanswered) link.send(frame);
    });
    return link.on("close", (code) => {
      if (this.links.delete(link)) this.closedBytes += socket.bytesRead;
      if (link !== this.owner) return;
      this.isIn = false;
      this.tally.count(code === Close.shutdown ? "shutdown" : "dropped");
      this.tally.count(`closed with ${code}`);
    });
  }

  private receive(link: WebSocket, data: Buffer): void {
    const end = 2 + data[1] - SHORT_STRING;
    const type = data.toString("latin1", 2, end);
    if (type === "room") return;
    const message = unpack(data.subarray(end));
    if (type === "pong") {
      this.clock.onPong(message);
      return;
    }
    if (type === "invite") this.connect((message as ServerMessages["invite"]).seat);
    if (type === "outcome") this.tally.count(message.outcome);
    if (type === "plan") this.follow(link, message);
    const answered = this.unanswered.find(({ id }) => id === message.id);
    if (!answered) return;
    this.tally.answered(performance.now() - answered.dueAt);
    this.unanswered = this.unanswered.filter((open) => open !== answered);
  }

  private follow(link: WebSocket, approval: Approval): void {
    if (approval.welcome && approval.welcome.epoch > this.epoch) {
      const isFirst = !this.owner;
      [this.owner, this.epoch, this.isIn] = [link, approval.welcome.epoch, true];
      if (isFirst) this.enter();
      else this.tally.count("crossings");
    } else if (approval.id !== undefined) {
      this.clock.onAnswer(approval.id, approval.time);
    }
    if (link !== this.owner) return;
    this.approval = approval;
    this.plan = undefined;
    this.start.x = approval.x;
    this.start.z = approval.z;
  }

  private enter(): void {
    this.enteredAt = performance.now();
    this.entered.resolve();
    // The baseline has no plans, and so no need of a clock.
    if (this.token) this.clock.ping();
  }

  private post<Answer>(path: string, body: object): Promise<Answer> {
    const options = {
      method: "POST",
      agent: false,
      localAddress: this.localAddress,
      headers: { "content-type": "application/json" },
    };
    return new Promise((resolve, reject) => {
      request(new URL(path, this.server), options, (response) =>
        json(response).then((answer) => resolve(answer as Answer), reject),
      )
        .on("error", reject)
        .end(JSON.stringify(body));
    });
  }
}

const frameOf = (type: string, message: unknown): Buffer =>
  Buffer.concat([Buffer.of(Protocol.ROOM_DATA, SHORT_STRING + type.length), Buffer.from(type), packr.pack(message)]);
