import {
  ahead,
  centreOf,
  contains,
  distance,
  grow,
  isEmpty,
  overlap,
  type Point,
  type Rect,
} from "../../world/geometry.ts";
import type { Random } from "../../world/random.ts";
import { pick } from "./chance.ts";
import type { Kit, Prefab } from "./kit.ts";
import type { DrawnObject } from "./layers.ts";
import type { Road, RoadNetwork } from "./roads.ts";

/** Dry, level land around a crossroads, with what is built there. */
export interface Settlement extends Point {
  readonly buildings: Building[];
  readonly plots: (Rect & { readonly crop: string })[];
  readonly marks: DrawnObject[];
}

export interface Building extends Rect {
  readonly prefab: Prefab;
  /** Starts the names of its objects. */
  readonly name: string;
  /** Added to its dungeon's properties. */
  readonly dungeon?: { readonly seed: number; readonly floors: number };
}

export const SETTLEMENT_RADIUS_M = 30;
const HAMLET_CHANCE = 0.25;
const CROSSROADS_PER_DUNGEON = 6;
const MAX_DUNGEONS = 12;
const TRIES_FOR_A_LOT = 200;
const ROAD_CLEARANCE_M = 3;
const CROPS = ["wheat", "cabbages", "lavender"];
const NAME_STARTS =
  "alder ash barley birch bram clay crow elder fern fox hazel heron lark mill moss oak otter reed rook sedge thorn wren".split(
    " ",
  );
const NAME_ENDS = "bourne bridge by combe cote dale den field ford ham hurst leigh mead stead ton wick worth".split(
  " ",
);

/** The first is the hamlet nearest the middle of the world, and has the spawn and a dungeon. */
export function planSettlements(bounds: Rect, network: RoadNetwork, kit: Kit, random: Random): Settlement[] {
  const middle = centreOf(bounds);
  const sites = network.crossroads.toSorted((a, b) => distance(a, middle) - distance(b, middle));
  const dungeonSpacing = Math.max(CROSSROADS_PER_DUNGEON, Math.ceil(sites.length / MAX_DUNGEONS));
  // A road does not end at nothing.
  const roadsBySite = Map.groupBy(
    network.roads.flatMap((road) => road.ends),
    (end) => end,
  );
  const names = new Set<string>();
  return sites.flatMap((site, rank) => {
    const isHamlet = rank === 0 || roadsBySite.get(site)?.length === 1 || random() < HAMLET_CHANCE;
    const hasDungeon = rank % dungeonSpacing === 0;
    if (!isHamlet && !hasDungeon) return [];
    const planner = new Planner(site, network.roads, random);
    const name = inventName(names, random);
    const { marks } = planner.settlement;
    marks.push({ type: "place", name, ...site });
    if (rank === 0) marks.push({ type: "spawn", name: "spawn", x: site.x - 2, z: site.z - 2, width: 4, depth: 4 });
    if (isHamlet) planner.build(kit.well, `${name}-well`);
    if (hasDungeon) {
      planner.build(kit.tomb, name, { seed: Math.floor(random() * 2 ** 30), floors: 2 + Math.floor(random() * 4) });
    }
    if (!isHamlet) return planner.settlement;

    marks.push({
      type: "mount",
      name: `${name}-horse`,
      x: site.x + 2.5,
      z: site.z + 0.5,
      properties: { mount: "horse" },
    });
    const homes = 3 + Math.floor(random() * 4);
    for (let home = 1; home <= homes; home++) planner.build(pick(kit.cottages, random()), `${name}-${home}`);
    for (const crop of CROPS) planner.sow(crop);
    return planner.settlement;
  });
}

function inventName(taken: Set<string>, random: Random): string {
  const stem = pick(NAME_STARTS, random()) + pick(NAME_ENDS, random());
  let name = stem;
  for (let copy = 2; taken.has(name); copy++) name = `${stem}${copy}`;
  taken.add(name);
  return name;
}

/** Finds room in one settlement, from the middle outward. What finds none is left out. */
class Planner {
  readonly settlement: Settlement;
  private readonly taken: Rect[];
  private readonly roadPoints: readonly Point[];
  private readonly random: Random;

  constructor(site: Point, roads: readonly Road[], random: Random) {
    this.settlement = { ...site, buildings: [], plots: [], marks: [] };
    const square = grow({ ...site, width: 0, depth: 0 }, 3);
    const around = grow(square, SETTLEMENT_RADIUS_M);
    this.taken = [square];
    this.roadPoints = roads
      .filter((road) => !isEmpty(overlap(grow(road.bounds, 1), around)))
      .flatMap((road) => road.points);
    this.random = random;
  }

  build(prefab: Prefab, name: string, dungeon?: Building["dungeon"]): void {
    const lot = this.claimLot(prefab.width, prefab.depth);
    if (lot) this.settlement.buildings.push({ ...lot, prefab, name, dungeon });
  }

  sow(crop: string): void {
    const lot = this.claimLot(7 + Math.floor(this.random() * 5), 5 + Math.floor(this.random() * 3));
    if (lot) this.settlement.plots.push({ ...lot, crop });
  }

  private claimLot(width: number, depth: number): Rect | undefined {
    const reach = SETTLEMENT_RADIUS_M - Math.hypot(width, depth) / 2;
    for (let attempt = 1; attempt <= TRIES_FOR_A_LOT; attempt++) {
      const middle = ahead(this.settlement, this.random() * 2 * Math.PI, (reach * attempt) / TRIES_FOR_A_LOT);
      const lot = { x: Math.round(middle.x - width / 2), z: Math.round(middle.z - depth / 2), width, depth };
      if (this.taken.some((other) => !isEmpty(overlap(other, grow(lot, 1))))) continue;
      const verge = grow(lot, ROAD_CLEARANCE_M);
      if (this.roadPoints.some((point) => contains(verge, point))) continue;
      this.taken.push(lot);
      return lot;
    }
    return undefined;
  }
}
