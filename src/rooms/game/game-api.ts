import { poseAt } from "../../movement/plan.ts";
import { placedPlan } from "../../movement/plan-edits.ts";
import type { Commands } from "../calls.ts";
import type { Host } from "../host.ts";
import { sleep } from "../membership.ts";
import type { CommandResult, Game } from "../room-context.ts";
import { locate } from "../saved-characters.ts";
import type { CharacterSummary, GameApi } from "./definition.ts";
import { checkedPayload } from "./fields.ts";
import { transact } from "./transact.ts";

const MOST_FOUND = 20;
/** How often an update is tried while a transaction holds the same fields. */
const HELD_RETRY_MS = 20;

export interface ApiParts extends Pick<Game, "atlas" | "fields" | "npcs"> {
  /** A process gets a new one if it loses its lease. */
  readonly host: () => Host;
  readonly newId: () => string;
}

/** The calls that reach a character wherever it is. */
export function gameApi({ atlas, fields, npcs, host, newId }: ApiParts): GameApi {
  const order = async <Name extends keyof Commands>(
    id: string,
    name: Name,
    argument: Parameters<Commands[Name]>[1],
  ): Promise<CommandResult<Name>> => {
    const answer = await host().command(id, name, argument);
    if (!answer) throw new RangeError(`No character with the id ${JSON.stringify(id)} is in the game.`);
    return answer.result;
  };

  const stored = async (id: string): Promise<CharacterSummary | undefined> => {
    const record = (await host().store.character(id))?.record;
    if (!record) return undefined;
    const { name, isPlayer, mount, heading } = record;
    const { map, spot } = locate(atlas, record) ?? {
      map: atlas.home.world.name,
      spot: atlas.home.world.spawnSpot(() => 0.5),
    };
    const { terrain } = atlas.map(map).world;
    const pose = poseAt(terrain, placedPlan(terrain, spot, heading, 0), 0);
    return {
      id,
      name,
      isPlayer,
      map,
      pose,
      posture: record.isDead ? "dead" : "standing",
      mount,
      fields: fields.restored(record.fields),
    };
  };

  const api: GameApi = {
    character: async (id) => (await host().command(id, "describe", null))?.result,
    read: async (id) => (await api.character(id)) ?? stored(id),
    async find(name) {
      const found = await Promise.all((await host().store.findPlayers(name, MOST_FOUND)).map(api.read));
      return found.filter((summary) => summary !== undefined);
    },
    send: async (id, type, payload) => order(id, "send", { type, payload: checkedPayload(payload) }),
    moveTo: (id, to, pace) => order(id, "moveTo", { to, sprint: pace?.sprint }),
    teleport: (id, to) => order(id, "teleport", to),
    setSpeed: (id, factor) => order(id, "setSpeed", factor),
    async update(id, changes) {
      // Checked here too, since JSON on the way to another process would hide what is wrong with them.
      const checked = fields.changed({}, changes);
      while (!(await order(id, "update", checked))) await sleep(host().clock, HELD_RETRY_MS);
    },
    transact: (characters, change) => transact(host(), fields, { id: newId(), characters, change }),
    kick: async (id, reason) => void (await host().command(id, "kick", { reason })),
    async revoke(id) {
      await host().store.revokeTokens(id, host().clock.now());
      await api.kick(id, "You have been logged out.");
    },
    async ban(id, banned = true) {
      await host().store.setBanned(id, banned);
      if (banned) await api.kick(id, "You have been banned.");
    },
    spawn: (npc) => npcs.declare(npc),
    async despawn(id) {
      if (!npcs.has(id)) throw new RangeError(`No server-driven character has the id ${JSON.stringify(id)}.`);
      npcs.forget(id);
      // Its room lets it go on hearing the news. This waits for that, and makes up for a lost message.
      await api.kick(id);
    },
    async setDoor(id, { map, open, locked }) {
      const { world, tracts } = map === undefined ? atlas.home : atlas.map(map);
      const { key } = tracts.at(world.terrain.door(id));
      const answer = await host().post.ask(key, "setDoor", { id, state: { open, locked } }, { starts: true });
      if (answer.status !== "answered")
        throw new Error(`The room that has the door ${JSON.stringify(id)} did not answer.`);
      return answer.result;
    },
  };
  return api;
}
