// The demo game, on Footfall's public API alone. `footfall serve` runs it when it is given no map.
import { fileURLToPath } from "node:url";
import {
  createServer,
  defineGame,
  type FootfallServer,
  type GameApi,
  loadWorld,
  type ServerOptions,
  type World,
} from "footfall";
import { say } from "./chat.ts";
import { attack, heal, respawnIfDue } from "./combat.ts";
import { fields, isMonster, type Kind, type Private, type Synced } from "./fields.ts";
import { prowl } from "./monsters.ts";
import { potter, ROUNDS } from "./villagers.ts";

export const DEMO_MAP = fileURLToPath(import.meta.resolve("footfall/maps/demo/world.tmj"));

/** Everyone but a running wolf is slower than a player at a walk. */
const SPEEDS: Readonly<Record<Kind, number>> = { player: 1, villager: 0.5, wolf: 0.85, skeleton: 0.7 };

const LAIRS: readonly (readonly [place: string, kind: Kind, count: number])[] = [
  ["hilltop", "wolf", 2],
  ["stone-circle", "wolf", 3],
  ["ruins", "wolf", 3],
  ["crypt-2", "skeleton", 1],
  ["crypt-3", "skeleton", 2],
  ["crypt-4", "skeleton", 2],
];

export const rules = defineGame({
  fields,
  actions: { attack, heal, say },
  onJoin: (character) => character.isPlayer || character.setSpeed(SPEEDS[character.fields.kind]),
  onThink(character) {
    if (character.posture === "dead") return respawnIfDue(character);
    if (character.isPlayer) return undefined;
    return isMonster(character) ? prowl(character) : potter(character);
  },
});

export function populate(server: GameApi<Synced, Private>, { places }: World): void {
  for (const name of Object.keys(ROUNDS))
    server.spawn({ id: `villager-${name}`, name, at: "inn", fields: { kind: "villager" } });
  for (const [place, kind, count] of LAIRS) {
    const { x = 0, z = 0, surface = 0 } = places.get(place) ?? {};
    const name = kind === "wolf" ? "Wolf" : "Skeleton";
    for (let index = 1; index <= count; index++) {
      server.spawn({ id: `${place}-${kind}-${index}`, name, at: place, fields: { kind, home: { x, z, surface } } });
    }
  }
}

export async function startDemo(
  options: Partial<ServerOptions<Synced, Private>> = {},
): Promise<FootfallServer<Synced, Private>> {
  const server = await createServer({ ...rules, ...options, world: options.world ?? (await loadWorld(DEMO_MAP)) });
  populate(server, server.world);
  return server;
}
