import type { Character, Posture } from "../../movement/character.ts";
import { type Plan, type Pose, poseAt, type Stance, stanceAt } from "../../movement/plan.ts";
import { decodePlan } from "../../protocol/plan-codec.ts";
import type { CharacterView } from "../../protocol/state.ts";
import { distance, type Point } from "../../world/geometry.ts";
import { SIGHT_M } from "../mirrors.ts";
import type { Resident } from "../resident.ts";
import type { RoomContext } from "../room-context.ts";
import type { Actor, Fields, Seen } from "./definition.ts";
import { checkedPayload } from "./fields.ts";
import type { RoomParts } from "./gameplay.ts";

/** Long enough for all who think in one tick to share a look round. */
const ROUGH_MS = 50;

/** Where someone is, to within `slack` metres. */
interface Rough extends Point {
  readonly id: string;
  readonly slack: number;
}

/** Everyone that a room knows of, its own and its neighbours' alike. */
export class Crowd {
  private readonly room: RoomContext;
  private readonly parts: RoomParts;
  private readonly plans = new WeakMap<CharacterView, Plan>();
  /** Of the players and of everyone, until anyone is put anywhere without walking there. */
  private readonly looks = new Map<boolean, { until: number; roughs: Rough[] }>();

  constructor(room: RoomContext, parts: RoomParts) {
    this.room = room;
    this.parts = parts;
    const jumps = new WeakMap<Character, number>();
    room.area.movers.on("planned", (character) => {
      if (jumps.get(character) === character.jumps) return;
      jumps.set(character, character.jumps);
      this.forget();
    });
    parts.roster.on("arrived", () => this.forget());
  }

  /** Call when the neighbours have sent news. */
  forget(): void {
    this.looks.clear();
  }

  /** Where a living character is at this instant; or why an action cannot be aimed at it. */
  aimAt(id: string, now: number): Stance | "dead" | "unknown-target" {
    const view = this.parts.publisher.views.get(id);
    if (!view) return "unknown-target";
    return this.postureOf(id, view) === "dead" ? "dead" : this.stanceOf(id, view, now);
  }

  near(own: Resident, range: number, { players, anyFloor }: Parameters<Actor["near"]>[1] = {}): Seen[] {
    if (!(range >= 0 && range <= SIGHT_M)) throw new RangeError(`A range is from 0 to ${SIGHT_M} m; got ${range}.`);
    const { movers } = this.room.area;
    const now = movers.now();
    movers.advance(own, now);
    const centre = stanceAt(own.plan, now);
    const found: { seen: Seen; metres: number }[] = [];
    for (const rough of this.roughly(players === true, now)) {
      const { id } = rough;
      const isFar = Math.max(Math.abs(rough.x - centre.x), Math.abs(rough.z - centre.z)) > range + rough.slack;
      const view = isFar || id === own.id ? undefined : this.parts.publisher.views.get(id);
      if (!view) continue;
      const stance = this.stanceOf(id, view, now);
      const metres = distance(centre, stance);
      if (metres <= range && (anyFloor || stance.floor === centre.floor))
        found.push({ seen: this.seen(id, view), metres });
    }
    return found.sort((a, b) => a.metres - b.metres).map(({ seen }) => seen);
  }

  /** For someone whose plan and fields have come from elsewhere. */
  snapshot({ id, name, isPlayer, posture, fields }: Omit<Seen, "pose" | "send">, plan: Plan): Seen {
    const { movers } = this.room.area;
    const pose = (): Pose => poseAt(movers.terrain, plan, movers.now());
    const send: Seen["send"] = (type, payload) => this.send({ id, isPlayer }, type, payload);
    return { id, name, isPlayer, posture, fields, pose, send };
  }

  /** To a character's player, in whichever room. */
  send({ id, isPlayer }: Pick<Seen, "id" | "isPlayer">, type: string, payload: unknown): void {
    const { roster, herald, mirrors } = this.parts;
    const message = { type, payload: checkedPayload(payload) };
    const resident = roster.residents.get(id);
    if (resident) herald.notify(resident, ["message", message]);
    else if (isPlayer) this.room.command(id, "send", message, mirrors.roomOf(id)).catch(this.room.game.onError);
  }

  private roughly(players: boolean, now: number): Rough[] {
    const look = this.looks.get(players);
    if (look && now <= look.until) return look.roughs;
    const { views, playerIds } = this.parts.publisher;
    const roughs: Rough[] = [];
    for (const id of players ? playerIds : views.keys()) {
      const view = views.get(id);
      if (!view) continue;
      const { x, z, speed } = this.stanceOf(id, view, now);
      roughs.push({ id, x, z, slack: 1 + (Math.abs(speed) * ROUGH_MS) / 1000 });
    }
    this.looks.set(players, { until: now + ROUGH_MS, roughs });
    return roughs;
  }

  /** With only the synced fields even of this room's own, so that a game behaves the same at a border. */
  private seen(id: string, view: CharacterView): Seen {
    const resident = this.parts.roster.residents.get(id);
    const fields: Fields = JSON.parse(resident ? this.room.game.fields.syncedText(resident.fields) : view.fields);
    const { name, isPlayer } = view;
    return this.snapshot({ id, name, isPlayer, posture: this.postureOf(id, view), fields }, this.planOf(id, view));
  }

  private postureOf(id: string, view: CharacterView): Posture {
    return (this.parts.roster.residents.get(id) ?? view).posture as Posture;
  }

  private stanceOf(id: string, view: CharacterView, now: number): Stance {
    const resident = this.parts.roster.residents.get(id);
    if (resident) this.room.area.movers.advance(resident, now);
    return stanceAt(this.planOf(id, view), now);
  }

  private planOf(id: string, view: CharacterView): Plan {
    const plan = this.parts.roster.residents.get(id)?.plan ?? this.plans.get(view);
    if (plan) return plan;
    const decoded = decodePlan(view.plan, view);
    this.plans.set(view, decoded);
    return decoded;
  }
}
