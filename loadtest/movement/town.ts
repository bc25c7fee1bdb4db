import type { World } from "../../src/maps/world.ts";
import { Area } from "../../src/movement/area.ts";
import type { Character } from "../../src/movement/character.ts";
import { DEFAULT_GAITS } from "../../src/movement/gait.ts";
import { nextRequestId } from "../../src/movement/request-id.ts";
import { WHOLE_MAP } from "../../src/movement/territory.ts";
import { INLINE_BUDGET } from "../../src/navigation/navigator.ts";
import { knownPart } from "../../src/world/excerpt.ts";
import { isEmpty, overlap } from "../../src/world/geometry.ts";
import { seededRandom } from "../../src/world/random.ts";
import { type Tract, Tracts } from "../../src/world/tracts.ts";

export interface Mover {
  readonly area: Area;
  readonly character: Character;
  nextId(): number;
}

/** Movers scattered over a world, each in the area of the region where it started, on a clock that is set by hand. */
export class Town {
  now = Date.UTC(2030, 0, 1);
  readonly random = seededRandom(1);
  readonly movers: Mover[];
  readonly areas = new Map<Tract, Area>();
  private readonly world: World;

  constructor(world: World, count: number) {
    const ground = world.navigator.largestArea();
    if (!ground) throw new Error("The world has no free ground.");
    const tracts = new Tracts(world.name, world.terrain);
    this.world = world;
    this.movers = Array.from({ length: count }, (_, index) => {
      const spot = ground.randomSpot(this.random);
      const area = this.areaOf(tracts.at(spot));
      let id = 0;
      return { area, character: area.add(`${index}`, "Mover", spot), nextId: () => (id = nextRequestId(id)) };
    });
  }

  tick(): void {
    for (const area of this.areas.values()) area.tick(this.now);
  }

  dispose(): void {
    for (const area of this.areas.values()) area.dispose();
  }

  private areaOf(tract: Tract): Area {
    const { terrain, navigator, places } = this.world;
    const area =
      this.areas.get(tract) ??
      new Area({
        terrain,
        navigator,
        places,
        // Nobody here clicks in bursts or uses a door, so no timer has anything to do.
        clock: { now: () => this.now, at: () => () => {} },
        territory: {
          ...WHOLE_MAP,
          isNear: (surface, cells) => !isEmpty(overlap(knownPart(tract, terrain.surfaces[surface]), cells)),
        },
        gaits: DEFAULT_GAITS,
        spawnSpot: () => this.world.spawnSpot(this.random),
        inlineBudget: INLINE_BUDGET,
        workers: { search: async (query) => navigator.route(query) },
        onError: (error) => {
          throw error;
        },
      });
    this.areas.set(tract, area);
    return area;
  }
}
