import type { Clock } from "../movement/clock.ts";
import type { RoomCalls } from "./calls.ts";
import type { Membership } from "./membership.ts";

const ANSWER_MS = 1500;
/** How long news waits for more. A room here collects it before each tick anyway, and one elsewhere cannot. */
const GATHER_MS = { here: 50, elsewhere: 10 };

/** Carries messages between processes. It may lose them, but keeps one sender's in order. */
export interface Bus {
  publish(channel: string, message: unknown): void;
  /** Resolves to a way to unsubscribe. */
  subscribe(channel: string, receive: (message: unknown) => void): Promise<() => void>;
}

type Call = keyof RoomCalls;
type Payload<Name extends Call> = Parameters<RoomCalls[Name]>[0];

export type Answer<Result> =
  | { readonly status: "answered"; readonly result: Result }
  /** The room is not running there, so the call has had no effect. */
  | { readonly status: "absent" }
  | { readonly status: "failed"; readonly message: string }
  /** The call may or may not have been made. */
  | { readonly status: "silent" };

export interface Letter {
  readonly process: string;
  /** The sending room, if there is one. */
  readonly from?: string;
  readonly to: string;
  readonly call: Call;
  readonly payload: unknown;
  /** Whether to start the room if it is not running. */
  readonly starts?: boolean;
  /** Set when an answer is wanted. */
  readonly number?: number;
}

type Envelope = Letter | { readonly answers: number; readonly answer: Answer<unknown> };

interface AskOptions {
  readonly starts?: boolean;
  readonly withinMs?: number;
}

export interface PostOptions {
  readonly bus: Bus;
  readonly clock: Clock;
  readonly membership: Membership;
  /** Finds a room a process, and tells which. */
  readonly place: (room: string) => Promise<string>;
  readonly deliver: (letter: Letter) => Promise<Answer<unknown>>;
}

/** Calls on rooms by key, in this process or in another. */
export class Post {
  private readonly options: PostOptions;
  private readonly waiting = new Map<number, { process: string; settle: (answer: Answer<unknown>) => void }>();
  private readonly writers = new Set<() => void>();
  private gathering: { until: number; cancel: () => void } | undefined;
  /** By process. What is sent in one go travels as one message. */
  private readonly outgoing = new Map<string, Envelope[]>();
  private lastNumber = 0;
  private unsubscribe: (() => void) | undefined;

  constructor(options: PostOptions) {
    this.options = options;
  }

  async open(): Promise<void> {
    const { bus, membership } = this.options;
    this.unsubscribe = await bus.subscribe(channelOf(membership.id), (envelopes) =>
      this.receiveAll(envelopes as Envelope[]),
    );
  }

  close(): void {
    this.dispatch();
    this.unsubscribe?.();
    this.gathering?.cancel();
    for (const { settle } of this.waiting.values()) settle({ status: "silent" });
  }

  /** Stops waiting for a process that has been declared dead. */
  giveUpOn(dead: string): void {
    for (const { process, settle } of this.waiting.values()) if (process === dead) settle({ status: "silent" });
  }

  /** To a room that is running; to any other, nothing is sent. */
  tell<Name extends Call>(from: string, to: string, call: Name, payload: Payload<Name>): void {
    const { membership } = this.options;
    const process = membership.processOf(to);
    if (process !== undefined) this.send(process, { process: membership.id, from, to, call, payload });
  }

  /** Has `write` called soon, along with others: letters cost much less when many are written in one go. */
  writeSoon(write: () => void, readers: readonly { readonly key: string }[]): void {
    if (this.writers.has(write)) return;
    this.writers.add(write);
    const { clock, membership } = this.options;
    const isHere = readers.every(({ key }) => (membership.processOf(key) ?? membership.id) === membership.id);
    const until = clock.now() + (isHere ? GATHER_MS.here : GATHER_MS.elsewhere);
    if (this.gathering && this.gathering.until <= until) return;
    this.gathering?.cancel();
    this.gathering = { until, cancel: clock.at(until, () => membership.whenHeld(() => this.collect())) };
  }

  /** Has all letters written now, and sends them. This process's rooms have theirs when it returns. */
  collect(): void {
    this.gathering?.cancel();
    this.gathering = undefined;
    for (const write of this.writers) {
      this.writers.delete(write);
      write();
    }
    this.dispatch();
  }

  /** Never rejects. */
  async ask<Name extends Call>(
    to: string,
    call: Name,
    payload: Payload<Name>,
    options: AskOptions = {},
  ): Promise<Answer<Awaited<ReturnType<RoomCalls[Name]>>>> {
    const { membership, place } = this.options;
    for (let attempt = 1; ; attempt++) {
      const process = membership.processOf(to) ?? (options.starts ? await place(to).catch(() => undefined) : undefined);
      if (process === undefined) return { status: "absent" };
      const answer = await this.request(
        process,
        { process: membership.id, to, call, payload, starts: options.starts },
        options,
      );
      if (answer.status === "absent") membership.learn(to, undefined);
      if (answer.status !== "absent" || attempt === 2) return answer as Answer<never>;
    }
  }

  private request(process: string, letter: Letter, { withinMs = ANSWER_MS }: AskOptions): Promise<Answer<unknown>> {
    const { clock } = this.options;
    const number = ++this.lastNumber;
    return new Promise((resolve) => {
      const settle = (answer: Answer<unknown>): void => {
        this.waiting.delete(number);
        cancel();
        resolve(answer);
      };
      const cancel = clock.at(clock.now() + withinMs, () => settle({ status: "silent" }));
      this.waiting.set(number, { process, settle });
      this.send(process, { ...letter, number });
    });
  }

  /** Never from within the sender's own call, in this process either. */
  private send(process: string, envelope: Envelope): void {
    const { outgoing } = this;
    if (outgoing.size === 0) queueMicrotask(this.dispatch);
    if (!outgoing.get(process)?.push(envelope)) outgoing.set(process, [envelope]);
  }

  private readonly dispatch = (): void => {
    const { bus, membership } = this.options;
    const bundles = [...this.outgoing];
    this.outgoing.clear();
    for (const [process, envelopes] of bundles) {
      if (process === membership.id) this.receiveAll(envelopes);
      else bus.publish(channelOf(process), envelopes);
    }
  };

  private receiveAll(envelopes: readonly Envelope[]): void {
    for (const envelope of envelopes) this.receive(envelope);
  }

  private receive(envelope: Envelope): void {
    const { membership, deliver } = this.options;
    membership.whenHeld(async () => {
      if ("answers" in envelope) return this.waiting.get(envelope.answers)?.settle(envelope.answer);
      if (envelope.from !== undefined) membership.learn(envelope.from, envelope.process);
      const answer = await deliver(envelope);
      if (envelope.number !== undefined) this.send(envelope.process, { answers: envelope.number, answer });
    });
  }
}

const channelOf = (process: string): string => `footfall:process:${process}`;
