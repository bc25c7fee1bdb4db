import { randomUUID } from "node:crypto";
import { EventEmitter } from "eventemitter3";
import { LRUCache } from "lru-cache";
import { MAX_ID_LENGTH } from "../../protocol/messages.ts";
import type { Tract } from "../../world/tracts.ts";
import type { Atlas, Location } from "../atlas.ts";
import type { Bus } from "../post.ts";
import type { Fields, NpcDefinition } from "./definition.ts";
import type { FieldRules } from "./fields.ts";

const CHANNEL = "footfall:npcs";
/** Far more than can be despawned while one of them is still on its way into a room. */
const MOST_DESPAWNED = 10_000;

/** A server-driven character as declared, with its home looked up. */
export interface Npc {
  readonly id: string;
  readonly name: string;
  readonly home: Location;
  readonly fields: Fields;
  readonly saved: boolean;
}

/** The server-driven characters that ought to exist, by home. Every process knows of them all. */
export class Npcs extends EventEmitter<{ declared: [home: Tract]; despawned: [id: string] }> {
  private readonly atlas: Atlas;
  private readonly rules: FieldRules;
  private readonly bus: Bus;
  private readonly homes = new Map<string, Tract>();
  private readonly byHome = new Map<Tract, Map<string, Npc>>();
  private readonly despawned = new LRUCache<string, true>({ max: MOST_DESPAWNED });
  /** The bus echoes, and a late echo must not undo what this process has said since. */
  private readonly sender = randomUUID();

  constructor(atlas: Atlas, rules: FieldRules, bus: Bus) {
    super();
    this.atlas = atlas;
    this.rules = rules;
    this.bus = bus;
  }

  /** Resolves to a way to stop listening to the other processes. */
  listen(): Promise<() => void> {
    return this.bus.subscribe(CHANNEL, (message) => {
      const { sender, news } = message as { sender: string; news: Npc | string };
      if (sender !== this.sender) this.take(news);
    });
  }

  at(home: Tract): Iterable<Npc> {
    return this.byHome.get(home)?.values() ?? [];
  }

  livesIn(home: Tract): boolean {
    return (this.byHome.get(home)?.size ?? 0) > 0;
  }

  has(id: string): boolean {
    return this.homes.has(id);
  }

  wasDespawned(id: string): boolean {
    return this.despawned.has(id);
  }

  declare({ id, name, at, fields = {}, saved = false }: NpcDefinition): void {
    if (![id, name].every((text) => typeof text === "string" && text !== "" && text.length <= MAX_ID_LENGTH)) {
      throw new RangeError(`A character needs an id and a name of 1 to ${MAX_ID_LENGTH} characters.`);
    }
    const home = this.atlas.locate(at, this.atlas.home.world.name);
    this.announce({ id, name, home, fields: this.rules.changed({}, fields), saved });
  }

  forget(id: string): void {
    this.announce(id);
  }

  private announce(news: Npc | string): void {
    this.take(news);
    this.bus.publish(CHANNEL, { sender: this.sender, news });
  }

  private take(news: Npc | string): void {
    const id = typeof news === "string" ? news : news.id;
    const earlier = this.homes.get(id);
    if (earlier) this.byHome.get(earlier)?.delete(id);
    this.homes.delete(id);
    if (typeof news === "string") {
      this.despawned.set(id, true);
      this.emit("despawned", id);
      return;
    }
    this.despawned.delete(id);
    const home = this.atlas.tractAt(news.home);
    this.homes.set(id, home);
    this.byHome.set(home, (this.byHome.get(home) ?? new Map()).set(id, news));
    this.emit("declared", home);
  }
}
