import { EventEmitter } from "eventemitter3";
import type { Clock } from "../../movement/clock.ts";
import { MAX_ID_LENGTH } from "../../protocol/messages.ts";
import type { Tract } from "../../world/tracts.ts";
import type { Atlas, Location } from "../atlas.ts";
import { Gossip } from "../gossip.ts";
import type { Bus } from "../post.ts";
import type { Fields, NpcDefinition } from "./definition.ts";
import type { FieldRules } from "./fields.ts";

const CHANNEL = "footfall:npcs";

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
  private readonly declarations: Gossip<Npc>;
  private readonly homes = new Map<string, Tract>();
  private readonly byHome = new Map<Tract, Map<string, Npc>>();

  constructor(atlas: Atlas, rules: FieldRules, bus: Bus, clock: Clock) {
    super();
    this.atlas = atlas;
    this.rules = rules;
    this.declarations = new Gossip({ bus, clock, channel: CHANNEL, onChange: (id, npc) => this.take(id, npc) });
  }

  /** Resolves to a way to stop listening to the other processes. */
  listen(): Promise<() => void> {
    return this.declarations.listen();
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
    return this.declarations.wasDeleted(id);
  }

  declare({ id, name, at, fields = {}, saved = false }: NpcDefinition): void {
    if (![id, name].every((text) => typeof text === "string" && text !== "" && text.length <= MAX_ID_LENGTH)) {
      throw new RangeError(`A character needs an id and a name of 1 to ${MAX_ID_LENGTH} characters.`);
    }
    const home = this.atlas.locate(at, this.atlas.home.world.name);
    this.declarations.set(id, { id, name, home, fields: this.rules.changed({}, fields), saved });
  }

  forget(id: string): void {
    this.declarations.set(id, undefined);
  }

  private take(id: string, npc: Npc | undefined): void {
    const earlier = this.homes.get(id);
    if (earlier) this.byHome.get(earlier)?.delete(id);
    this.homes.delete(id);
    if (!npc) {
      this.emit("despawned", id);
      return;
    }
    const home = this.atlas.tractAt(npc.home);
    this.homes.set(id, home);
    this.byHome.set(home, (this.byHome.get(home) ?? new Map()).set(id, npc));
    this.emit("declared", home);
  }
}
