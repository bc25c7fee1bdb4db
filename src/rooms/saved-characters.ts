import { newCharacter } from "../movement/character.ts";
import { stanceAt } from "../movement/plan.ts";
import { placedPlan } from "../movement/plan-edits.ts";
import { roundPoint } from "../movement/precision.ts";
import type { SavedCharacter } from "../storage/records.ts";
import { nearestIn } from "../world/geometry.ts";
import type { Atlas, Location } from "./atlas.ts";
import type { Npc } from "./game/npcs.ts";
import type { Resident } from "./resident.ts";
import type { Game } from "./room-context.ts";

// Between characters as they are played and as they are stored.

function position(atlas: Atlas, { map, spot }: Location): Pick<SavedCharacter, "map" | "surface" | "x" | "z"> {
  return { map, surface: atlas.map(map).world.terrain.surfaces[spot.surface].name, ...roundPoint(spot) };
}

export const newRecord = ({ atlas, fields }: Game, name: string, at: Location, npc?: Npc): SavedCharacter => ({
  name,
  ...position(atlas, at),
  heading: Math.PI / 2,
  speedFactor: 1,
  isPlayer: npc === undefined,
  isDead: false,
  fields: fields.saved(npc?.fields),
  cooldowns: {},
  login: 0,
});

/** As of the last sweep, so that no unchecked ground is saved; or at `arrival`, if it is on its way there. */
export function recordOf({ atlas, fields }: Game, map: string, resident: Resident, arrival?: Location): SavedCharacter {
  const spot = stanceAt(resident.plan, resident.sweptUntil);
  const { name, mount, seat, speedFactor, isPlayer, cooldowns, resumableFrom } = resident;
  return {
    name,
    ...position(atlas, arrival ?? { map, spot }),
    heading: spot.heading,
    mount,
    seat,
    speedFactor,
    isPlayer,
    isDead: resident.posture === "dead",
    fields: fields.saved(resident.fields),
    cooldowns,
    login: resumableFrom,
    playedAt: resident.sweptUntil,
  };
}

/** Where a record is on today's maps: on the ground if its surface has gone, and nowhere if its map has. */
export function locate(atlas: Atlas, record: SavedCharacter): Location | undefined {
  const surfaces = atlas.maps.get(record.map)?.world.terrain.surfaces;
  if (!surfaces) return undefined;
  const surface = surfaces.find(({ name }) => name === record.surface) ?? surfaces[0];
  return { map: record.map, spot: { ...nearestIn(surface, record), surface: surface.id } };
}

interface Restoring {
  readonly id: string;
  readonly epoch: number;
  readonly record: SavedCharacter;
  readonly at: Location;
  readonly now: number;
  readonly isSaved: boolean;
}

export function restore({ atlas, gaits, fields }: Game, { id, epoch, record, at, now, isSaved }: Restoring): Resident {
  const { name, mount, speedFactor, isPlayer, cooldowns, login } = record;
  return {
    ...newCharacter(id, name, placedPlan(atlas.map(at.map).world.terrain, at.spot, record.heading, now)),
    // Whoever still shows the character from its last visit must not glide it here.
    jumps: epoch,
    mount: mount !== undefined && Object.hasOwn(gaits.mounts, mount) ? mount : undefined,
    posture: record.isDead ? "dead" : "standing",
    speedFactor,
    epoch,
    // Not the saved login: a connection left over from that would have its old requests carried out again.
    login: Math.max(now, login + 1),
    resumableFrom: login,
    wantsProgress: false,
    lastActionId: 0,
    backlog: [],
    absentSince: isPlayer ? now : undefined,
    isPlayer,
    isSaved,
    fields: fields.restored(record.fields),
    cooldowns,
    action: undefined,
    chase: undefined,
    lastOutcome: undefined,
    inside: [],
    areas: [],
    trail: [],
    turn: [...id].reduce((sum, letter) => sum + letter.charCodeAt(0), 0),
  };
}
