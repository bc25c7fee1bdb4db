import type { Place, World } from "../maps/world.ts";
import type { RoomInfo } from "../protocol/messages.ts";
import { MEDIA } from "../world/cells.ts";
import { nearestFit } from "../world/collision.ts";
import { centreOf, contains, distance } from "../world/geometry.ts";
import type { Portal } from "../world/portal.ts";
import type { Spot } from "../world/surface.ts";
import { type Tract, Tracts } from "../world/tracts.ts";
import type { Destination } from "./game/definition.ts";

/** A spot on a named map. */
export interface Location {
  readonly map: string;
  readonly spot: Spot;
}

export interface GameMap {
  readonly world: World;
  readonly tracts: Tracts;
  /** Changes whenever anything that a client would download does. */
  readonly hash: string;
  /** The portals that lead somewhere, and where. */
  readonly exits: Map<Portal, Location>;
}

/** All of a game's maps: their rooms, their places, and the ways between them. */
export class Atlas {
  /** The first is where new characters start. */
  readonly maps = new Map<string, GameMap>();

  constructor(worlds: readonly World[], hashOf: (world: World) => string) {
    for (const world of worlds) {
      if (this.maps.has(world.name)) throw new RangeError(`Two maps are named ${JSON.stringify(world.name)}.`);
      this.maps.set(world.name, {
        world,
        tracts: new Tracts(world.name, world.terrain),
        hash: hashOf(world),
        exits: new Map(),
      });
    }
    for (const { world, exits } of this.maps.values()) {
      for (const portal of world.portals) {
        const map = portal.map ?? world.name;
        const place = this.maps.get(map)?.world.places.get(portal.place);
        if (place) exits.set(portal, locationOf(map, place));
      }
    }
  }

  get home(): GameMap {
    return this.map([...this.maps.keys()][0]);
  }

  map(name: string): GameMap {
    const map = this.maps.get(name);
    if (!map) throw new RangeError(`The game has no map named ${JSON.stringify(name)}.`);
    return map;
  }

  tract(key: string): Tract | undefined {
    return this.maps.get(key.slice(0, key.indexOf("/")))?.tracts.byKey.get(key);
  }

  tractAt({ map, spot }: Location): Tract {
    return this.map(map).tracts.at(spot);
  }

  infoOf({ key, map }: Tract): RoomInfo {
    const { world, hash } = this.map(map);
    const { x, z, width, depth } = world.terrain.bounds;
    return { key, map, mapHash: hash, bounds: { x, z, width, depth } };
  }

  /** A name is looked for on the given map, then as `map/place`, then on every other map in turn. */
  findPlace(name: string, on: string): Location | undefined {
    const slash = name.indexOf("/");
    const guesses = [
      [on, name],
      [name.slice(0, slash), name.slice(slash + 1)],
      ...this.maps.keys().map((map) => [map, name]),
    ];
    for (const [map, placeName] of guesses) {
      const place = this.maps.get(map)?.world.places.get(placeName);
      if (place) return locationOf(map, place);
    }
    return undefined;
  }

  /** Throws if there is no such place, or the point is off its surface. */
  locate(to: Destination, on: string): Location {
    if (typeof to === "string") {
      const place = this.findPlace(to, on);
      if (!place) throw new RangeError(`The world has no place named ${JSON.stringify(to)}.`);
      return place;
    }
    const { map = on, x, z, surface = 0 } = to;
    const level = this.map(map).world.terrain.surfaces[surface];
    if (!level || typeof x !== "number" || typeof z !== "number" || !contains(level, to)) {
      throw new RangeError(`${x},${z} on surface ${surface} is outside the world.`);
    }
    return { map, spot: { x, z, surface } };
  }

  /** The place if it is on this map; else a portal on a way to it through the fewest maps. */
  wayTo(name: string, from: Location): (Spot & { readonly isOnTheWay: boolean }) | undefined {
    const goal = this.findPlace(name, from.map);
    if (!goal) return undefined;
    if (goal.map === from.map) return { ...goal.spot, isOnTheWay: false };
    const hops = this.hopsTo(goal.map);
    const { world, exits } = this.map(from.map);
    const mouths = [...exits]
      .filter(([, to]) => (hops.get(to.map) ?? Infinity) < (hops.get(from.map) ?? 0))
      .map(([portal]) => mouthOf(world, portal))
      .sort((a, b) => distance(from.spot, a) - distance(from.spot, b));
    const mouth = mouths.find((spot) => world.navigator.connected(from.spot, spot, "land")) ?? mouths.at(0);
    return mouth && { ...mouth, isOnTheWay: true };
  }

  private hopsTo(goal: string): Map<string, number> {
    const hops = new Map([[goal, 0]]);
    for (const [reached, count] of hops) {
      for (const [name, { exits }] of this.maps) {
        if (!hops.has(name) && exits.values().some(({ map }) => map === reached)) hops.set(name, count + 1);
      }
    }
    return hops;
  }
}

const locationOf = (map: string, { x, z, surface }: Place): Location => ({ map, spot: { x, z, surface } });

function mouthOf({ terrain }: World, { surface, area }: Portal): Spot {
  const centre = centreOf(area);
  const { x, z } =
    nearestFit(terrain.surfaces[surface], MEDIA.land, centre, Math.max(area.width, area.depth) / 2) ?? centre;
  return { x, z, surface };
}
