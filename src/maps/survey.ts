import { isFree, MEDIA } from "../world/cells.ts";
import { nearestFit } from "../world/collision.ts";
import { centreOf, forEachCell, type Point } from "../world/geometry.ts";
import type { Portal } from "../world/portal.ts";
import { seededRandom } from "../world/random.ts";
import { STEP } from "../world/stairs.ts";
import type { Spot, Surface } from "../world/surface.ts";
import { BOARDING_DISTANCE } from "./authoring/things.ts";
import { quote } from "./map-error.ts";
import { hasFreeCell, obstacleAt } from "./obstacle.ts";
import { warningAt } from "./warnings.ts";
import { DEFAULT_NAME, World, type WorldParts } from "./world.ts";

/** Works out what characters can get to from the spawn and through portals, given that any door may be opened. */
export class Survey {
  readonly start: Spot;
  /** The start, and the places that portals lead to. */
  private readonly entries: readonly Spot[];
  private readonly game: ReadonlyMap<string, WorldParts> | undefined;
  /** The world with its doors open. */
  private readonly world: World;
  private readonly layersByName: Map<string, string>;

  /** `game` is all of its maps, this one included, if they are known. */
  constructor(parts: WorldParts, game?: readonly WorldParts[]) {
    this.world = new World(parts);
    this.game = game && new Map(game.map((map) => [map.name ?? DEFAULT_NAME, map]));
    const arrivals = (game ?? [parts])
      .flatMap(({ name = DEFAULT_NAME, portals = [] }) => portals.filter(({ map = name }) => map === this.world.name))
      .flatMap(({ place }) => this.world.places.get(place) ?? []);
    // Characters only appear out of nowhere in the first map, or at a spawn.
    const isEnteredByPortal = game && game[0] !== parts && !parts.spawn && arrivals.length > 0;
    this.start = isEnteredByPortal ? arrivals[0] : this.world.spawnSpot(seededRandom(0));
    this.entries = [this.start, ...arrivals];
    for (const { kind, id } of parts.blueprint.things) if (kind === "door") this.world.setDoor(id, { open: true });
    this.layersByName = new Map(this.world.objects.toReversed().map(({ name, layer }) => [name.trim(), layer]));
  }

  reachesOnFoot(spot: Spot): boolean {
    return this.entries.some((entry) => this.world.navigator.connected(entry, spot, "land"));
  }

  /** The authoring mistakes that only show once the whole world is put together. */
  mistakes(): string[] {
    const { navigator, places, portals, terrain } = this.world;
    const boats = [...terrain.things.values()].filter(
      (thing) => thing.kind === "mount" && this.isAfloat(thing) && this.reachesOnFoot(this.ashore(thing)),
    );
    const shores = boats.length === 0 ? [] : this.shoresOf(boats);
    const isCutOff = (spot: Spot): boolean =>
      !this.reachesOnFoot(spot) &&
      !boats.some((boat) => navigator.connected(boat, spot, "water")) &&
      !shores.some((shore) => navigator.connected(shore, spot, "land"));
    const targets = [
      ...places.values().map((place) => ({ kind: "place", name: place.name, spot: place as Spot })),
      ...terrain.things.values().map((thing) => ({ kind: thing.kind, name: thing.id, spot: this.ashore(thing) })),
      ...portals.map((portal) => ({ kind: "portal", name: portal.name, spot: this.wayInto(portal) })),
    ];
    return [
      ...terrain.surfaces.flatMap((surface) => this.surfaceMistake(surface) ?? []),
      ...portals.flatMap((portal) => this.portalMistake(portal) ?? []),
      ...targets
        .filter(({ spot }) => isCutOff(spot))
        .map(({ kind, name, spot }) => {
          const obstacle = obstacleAt(terrain.surfaces[spot.surface], spot);
          const cause = obstacle ? `it is ${obstacle}` : "no way leads there from the spawn, even with every door open";
          return this.warning(name, spot, `the ${kind} ${quote(name)} is unreachable: ${cause}.`);
        }),
    ];
  }

  private surfaceMistake({ id, name, stairs, flights }: Surface): string | undefined {
    if (!stairs) {
      const isLinked = id === 0 || this.entries.some((entry) => entry.surface === id) || flights.length > 0;
      return isLinked ? undefined : warningAt(name, undefined, "no stairs or ramp leads to this level.");
    }
    for (const { level, area } of stairs.landings) {
      if (hasFreeCell(level, area)) continue;
      const mistake = `the flight ${quote(name)} leads nowhere: its end is ${obstacleAt(level, area)}.`;
      return this.warning(name, { ...centreOf(area), surface: level.id }, mistake);
    }
    return undefined;
  }

  private portalMistake({ name, surface, area, map = this.world.name, place }: Portal): string | undefined {
    const warn = (fault: string): string =>
      this.warning(name, { ...centreOf(area), surface }, `the portal ${quote(name)} leads nowhere: ${fault}.`);
    const hasPlace =
      map === this.world.name
        ? this.world.places.has(place)
        : this.game?.get(map)?.places?.some((candidate) => candidate.name === place);
    if (hasPlace) return undefined;
    if (map === this.world.name || this.game?.has(map))
      return warn(`the map ${quote(map)} has no place ${quote(place)}`);
    return warn(
      this.game ? `there is no map ${quote(map)}` : `the map ${quote(map)} is only loaded with the whole folder`,
    );
  }

  /** A cell of the portal that can be walked to, if there is one. */
  private wayInto({ area, surface }: Portal): Spot {
    let found: Spot | undefined;
    forEachCell(area, (x, z) => {
      if (!found && this.reachesOnFoot({ x, z, surface })) found = { x, z, surface };
    });
    return found ?? { ...centreOf(area), surface };
  }

  /** Spots on the ground where the boats can put ashore and that cannot be walked to. */
  private shoresOf(boats: readonly Spot[]): Spot[] {
    const { navigator, terrain } = this.world;
    const surface = 0;
    const shores: Spot[] = [];
    forEachCell(terrain.surfaces[surface], (x, z) => {
      const water = { x, z, surface };
      if (!this.isAfloat(water) || !boats.some((boat) => navigator.connected(boat, water, "water"))) return;
      for (const step of Object.values(STEP)) {
        const shore = { x: x + step.x, z: z + step.z, surface };
        if (obstacleAt(terrain.surfaces[surface], shore) || this.reachesOnFoot(shore)) continue;
        if (!navigator.connected(shores.at(-1) ?? this.start, shore, "land")) shores.push(shore);
      }
    });
    return shores;
  }

  private isAfloat({ x, z, surface }: Spot): boolean {
    return isFree(this.world.terrain.surfaces[surface], MEDIA.water, Math.floor(x), Math.floor(z));
  }

  /** Where one stands to use what is at the spot. */
  private ashore(spot: Spot): Spot {
    const grid = this.world.terrain.surfaces[spot.surface];
    const nearest = (accept?: (point: Point) => boolean): Point | undefined =>
      nearestFit(grid, MEDIA.land, spot, BOARDING_DISTANCE, accept);
    const onSurface = ({ x, z }: Point): Spot => ({ x, z, surface: spot.surface });
    if (!obstacleAt(grid, spot)) return spot;
    return onSurface(nearest((point) => this.reachesOnFoot(onSurface(point))) ?? nearest() ?? spot);
  }

  private warning(name: string, spot: Spot, mistake: string): string {
    return warningAt(this.layersByName.get(name) ?? this.world.terrain.surfaces[spot.surface].name, spot, mistake);
  }
}
