import type { Posture } from "../../movement/character.ts";
import { type Plan, type Pose, poseAt, type Stance, stanceAt } from "../../movement/plan.ts";
import { decodePlan } from "../../protocol/plan-codec.ts";
import type { CharacterView } from "../../protocol/state.ts";
import { distance } from "../../world/geometry.ts";
import { SIGHT_M } from "../mirrors.ts";
import type { Publisher } from "../publisher.ts";
import type { RoomContext } from "../room-context.ts";
import type { Roster } from "../roster.ts";
import type { Actor, Fields, Seen } from "./definition.ts";

/** Everyone that a room knows of, its own and its neighbours' alike. */
export class Crowd {
  private readonly room: RoomContext;
  private readonly roster: Roster;
  private readonly publisher: Publisher;
  private readonly plans = new WeakMap<CharacterView, Plan>();

  constructor(room: RoomContext, roster: Roster, publisher: Publisher) {
    this.room = room;
    this.roster = roster;
    this.publisher = publisher;
  }

  /** Where a living character is at this instant, if it is known here. */
  stanceOf(id: string, now: number): Stance | undefined {
    const resident = this.roster.residents.get(id);
    const view = this.publisher.views.get(id);
    if (!view || (resident ?? view).posture === "dead") return undefined;
    if (resident) this.room.area.movers.advance(resident, now);
    return stanceAt(this.planOf(id, view), now);
  }

  near(id: string, range: number, { players, anyFloor }: Parameters<Actor["near"]>[1] = {}): Seen[] {
    if (!(range >= 0 && range <= SIGHT_M)) throw new RangeError(`A range is from 0 to ${SIGHT_M} m; got ${range}.`);
    const { movers } = this.room.area;
    const { views, playerIds } = this.publisher;
    const now = movers.now();
    const own = this.roster.residents.get(id);
    if (!own) return [];
    const centre = movers.poseOf(own, now);
    const found: { seen: Seen; metres: number }[] = [];
    for (const otherId of players ? playerIds : views.keys()) {
      const view = views.get(otherId);
      if (!view || otherId === id) continue;
      const stance = stanceAt(this.planOf(otherId, view), now);
      const metres = distance(centre, stance);
      if (metres <= range && (anyFloor || stance.floor === centre.floor))
        found.push({ seen: this.seen(otherId, view), metres });
    }
    return found.sort((a, b) => a.metres - b.metres).map(({ seen }) => seen);
  }

  /** For someone whose plan and fields have come from elsewhere. */
  snapshot(of: Omit<Seen, "pose" | "send">, plan: Plan): Seen {
    const { map, area, command, game } = this.room;
    return {
      ...of,
      pose: (): Pose => poseAt(map.world.terrain, plan, area.movers.now()),
      send: (type, payload) => {
        if (of.isPlayer) command(of.id, "send", { type, payload }).catch(game.onError);
      },
    };
  }

  private seen(id: string, view: CharacterView): Seen {
    const resident = this.roster.residents.get(id);
    const fields: Fields = resident?.fields ?? JSON.parse(view.fields);
    const posture = (resident ?? view).posture as Posture;
    return this.snapshot({ id, name: view.name, isPlayer: view.isPlayer, posture, fields }, this.planOf(id, view));
  }

  private planOf(id: string, view: CharacterView): Plan {
    const plan = this.roster.residents.get(id)?.plan ?? this.plans.get(view);
    if (plan) return plan;
    const decoded = decodePlan(view.plan, view);
    this.plans.set(view, decoded);
    return decoded;
  }
}
