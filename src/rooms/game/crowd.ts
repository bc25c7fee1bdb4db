import type { Posture } from "../../movement/character.ts";
import { type Plan, type Pose, poseAt, type Stance, stanceAt } from "../../movement/plan.ts";
import { decodePlan } from "../../protocol/plan-codec.ts";
import type { CharacterView } from "../../protocol/state.ts";
import { distance } from "../../world/geometry.ts";
import { SIGHT_M } from "../mirrors.ts";
import type { Resident } from "../resident.ts";
import type { RoomContext } from "../room-context.ts";
import type { Actor, Fields, Seen } from "./definition.ts";
import { checkedPayload } from "./fields.ts";
import type { RoomParts } from "./gameplay.ts";

/** Further than anyone goes between two ticks, so whoever is this far out of range needs no sweep to tell. */
const UNSWEPT_M = 8;

/** Everyone that a room knows of, its own and its neighbours' alike. */
export class Crowd {
  private readonly room: RoomContext;
  private readonly parts: RoomParts;
  private readonly plans = new WeakMap<CharacterView, Plan>();

  constructor(room: RoomContext, parts: RoomParts) {
    this.room = room;
    this.parts = parts;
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
    const { views, playerIds } = this.parts.publisher;
    const now = movers.now();
    movers.advance(own, now);
    const centre = stanceAt(own.plan, now);
    const found: { seen: Seen; metres: number }[] = [];
    for (const id of players ? playerIds : views.keys()) {
      const view = views.get(id);
      if (!view || id === own.id || distance(centre, stanceAt(this.planOf(id, view), now)) > range + UNSWEPT_M)
        continue;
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
