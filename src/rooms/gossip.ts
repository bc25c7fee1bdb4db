import { crc32 } from "node:zlib";
import { LRUCache } from "lru-cache";
import type { Clock } from "../movement/clock.ts";
import type { Bus } from "./post.ts";

const COMPARE_MS = 5000;
/** Far more than can be deleted while news of one of them is still on its way. */
const MOST_DELETED = 10_000;

/** Without a value, it says that the key was deleted. */
interface Entry<Value> {
  readonly key: string;
  readonly time: number;
  readonly value?: Value;
}

type Message<Value> = { readonly entries: readonly Entry<Value>[] } | { readonly checksum: number };

export interface GossipOptions<Value> {
  readonly bus: Bus;
  readonly clock: Clock;
  readonly channel: string;
  readonly onChange: (key: string, value: Value | undefined) => void;
}

/**
 * A map in memory that all running processes share. The latest word on a key wins. They compare checksums now and
 * then, so one that started late or missed a message gets the rest.
 */
export class Gossip<Value> {
  private readonly options: GossipOptions<Value>;
  private readonly living = new Map<string, Entry<Value>>();
  private readonly deleted = new LRUCache<string, Entry<Value>>({ max: MOST_DELETED });
  /** Of the living, in any order. */
  private checksum = 0;
  private latest = 0;

  constructor(options: GossipOptions<Value>) {
    this.options = options;
  }

  /** Resolves to a way to stop. */
  async listen(): Promise<() => void> {
    const { bus, clock, channel } = this.options;
    const unsubscribe = await bus.subscribe(channel, (message) => this.hear(message as Message<Value>));
    let cancel: () => void;
    const compare = (): void => {
      cancel = clock.at(clock.now() + COMPARE_MS, compare);
      this.say({ checksum: this.checksum });
    };
    compare();
    return () => {
      cancel();
      unsubscribe();
    };
  }

  /** `undefined` deletes. */
  set(key: string, value: Value | undefined): void {
    // After all that it has seen, even within one reading of the clock.
    const entry = { key, time: Math.max(this.options.clock.now(), this.latest + 0.001), value };
    this.merge(entry);
    this.say({ entries: [entry] });
  }

  wasDeleted(key: string): boolean {
    return this.deleted.has(key);
  }

  private say(message: Message<Value>): void {
    this.options.bus.publish(this.options.channel, message);
  }

  private hear(message: Message<Value>): void {
    if ("entries" in message) for (const entry of message.entries) this.merge(entry);
    else if (message.checksum !== this.checksum)
      this.say({ entries: [...this.living.values(), ...this.deleted.values()] });
  }

  private merge(entry: Entry<Value>): void {
    const { key, time, value } = entry;
    const known = this.living.get(key) ?? this.deleted.peek(key);
    // Those of one instant go by their checksums, so that every process picks the same.
    if (known && (time - known.time || checksumOf(entry) - checksumOf(known)) <= 0) return;
    if (known) this.checksum ^= checksumOf(known);
    this.checksum ^= checksumOf(entry);
    this.latest = Math.max(this.latest, time);
    this.living.delete(key);
    this.deleted.delete(key);
    (value === undefined ? this.deleted : this.living).set(key, entry);
    this.options.onChange(key, value);
  }
}

/** The deleted count for nothing, since each process forgets them in its own time. */
const checksumOf = (entry: Entry<unknown>): number => (entry.value === undefined ? 0 : crc32(JSON.stringify(entry)));
