import { collisionLayer } from "../../../src/maps/generate/ground-layers.ts";
import { Group, ObjectLayer, TileLayer } from "../../../src/maps/generate/layers.ts";
import type { Properties } from "../../../src/maps/generate/properties.ts";
import { forEachCell, grow, type Point, type Rect } from "../../../src/world/geometry.ts";
import { dormer, FACADE_ROWS, facade, ROOFING, roof, WALLING } from "../art/buildings.ts";
import * as interior from "../art/interior.ts";
import { planks } from "../art/materials.ts";
import { BLUE, BROWN, RED } from "../art/palette.ts";
import { type Art, Picture, TILE } from "../art/picture.ts";
import { barrel, chest, crate, hay, sack } from "../art/props.ts";
import { VILLAGE_HEIGHT } from "./geography.ts";
import { addChimney, castShadow } from "./lots.ts";
import { rect, type Site } from "./site.ts";

const INN = rect(96, 91, 20, 14);
const STOREY_M = 3;

/*
 * #WSP wall: plain, window, shelf, painting    H hearth       T table    rR rugs    = stairs    d doorway
 * >v<^ chair, by the way it faces              B a bed's head (north)    bcshxp barrel, crate, sack, hay, chest, plant
 */
const TAPROOM = [
  "##W#SS#W##SS####SS##",
  "#bs....c#bb.cc#x..b#",
  "#..TT...#b...c#...b#",
  "#s.....b#s...s#c...#",
  "#SSS#d#S###d#HH#d#P#",
  "#b.....b.....HH....#",
  "#TTTT.......rrrr...#",
  "#.^.^.......rrrr.==#",
  "#.....>T<...^..^.==#",
  "#.v.v............==#",
  "#.TTT....RR.>TT<.==#",
  "#.^.^....RR........#",
  "#p....bb.RR.p.....p#",
  "#########dd#########",
];
const BEDROOMS = [
  "##W#P#W###W#P###W#S#",
  "#BT..xB#BT..x#BT..p#",
  "#..RR..#..rr.#..RR.#",
  "#..RR..#..rr.#..RR.#",
  "###d#P####d#P###d###",
  "#.................p#",
  "#...rrrrrrrrrrrr...#",
  "#...rrrrrrrrrrrr.==#",
  "#==#S#d#P#.......==#",
  "#==#B...B#.......==#",
  "#==#.....#.>TT<..==#",
  "#==#.RRR.#......bbc#",
  "#ss#xRRRp#p.......c#",
  "####################",
];
const ATTIC = [
  "####W####SS####W####",
  "#cchh..B.TT.B..sbbc#",
  "#ch......^.......bc#",
  "#s.................#",
  "#......RRRRRR......#",
  "#......RRRRRR.....x#",
  "#......RRRRRR......#",
  "#..................#",
  "#==c..............h#",
  "#==c.............hh#",
  "#==b......cc....hhh#",
  "#==b.....scb...shhh#",
  "#..................#",
  "####################",
];

const lowerHalf = (prop: Picture): Picture => prop.crop(0, TILE - 1, TILE, TILE);
const STORES: Record<string, Picture> = {
  b: lowerHalf(barrel),
  c: lowerHalf(crate),
  s: lowerHalf(sack),
  h: lowerHalf(hay),
  x: lowerHalf(chest),
  p: interior.pottedPlant,
};
const CHAIRS: Record<string, string> = { ">": "east", v: "south", "<": "west", "^": "north" };
const WALLS = "#WSP";

interface Storey {
  readonly plan: readonly string[];
  readonly floor: TileLayer;
  readonly furniture: TileLayer;
  readonly collision: TileLayer;
  readonly things: ObjectLayer;
}

const within = <T extends Point>(area: Rect, where: T): T => ({ ...where, x: area.x + where.x, z: area.z + where.z });
const inInn = <T extends Point>(where: T): T => within(INN, where);

/** The picture of whatever blocks a cell. */
function obstacleAt(plan: readonly string[], x: number, z: number): Art | undefined {
  const letter = plan[z][x];
  if (letter === "T") return interior.table(edgesOf(plan, x, z, "T"), x + z);
  if (letter === "H") {
    const { north, west } = edgesOf(plan, x, z, "H");
    return interior.hearth.map((frame) => frame.crop(west ? 0 : TILE, north ? 0 : TILE, TILE, TILE));
  }
  if (!WALLS.includes(letter)) return STORES[letter];
  const edges = edgesOf(plan, x, z, `${WALLS}H`);
  return edges.south && z < plan.length - 1 ? interior.WALL_FACES[letter] : interior.wallTop(edges);
}

function edgesOf(plan: readonly string[], x: number, z: number, kind: string): interior.Edges {
  const differs = (column: number, row: number): boolean => !kind.includes(plan[row]?.[column] ?? " ");
  return { north: differs(x, z - 1), east: differs(x + 1, z), south: differs(x, z + 1), west: differs(x - 1, z) };
}

/** Lays out the storeys of the building in `area`. `prefix` starts the names of its seats. */
export function furnish(site: Site, area: Rect, prefix: string, storeys: readonly Storey[]): void {
  const counts = { chair: 0, bed: 0 };
  for (const { plan, floor, furniture, collision, things } of storeys) {
    const seat = (kind: "chair" | "bed", cells: Rect, facing: string): void =>
      things.mark(kind, `${prefix}${kind}-${++counts[kind]}`, within(area, cells), { facing });
    forEachCell(rect(0, 0, area.width, area.depth), (x, z) => {
      const [letter, at] = [plan[z][x], within(area, { x, z })];
      const tile = new Picture().draw(plan === TAPROOM && z < 4 ? interior.flagstones : interior.floorboards);
      if ("rR".includes(letter)) tile.draw(interior.rug(edgesOf(plan, x, z, letter), letter === "r" ? RED : BLUE));
      site.stamp(floor, tile, at.x, at.z);
      const obstacle = obstacleAt(plan, x, z);
      if (obstacle) collision.fill(site.stamp(furniture, obstacle, at.x, at.z), site.solidGid);
      else if (WALLS.includes(plan[z - 1][x])) site.stamp(furniture, interior.wallShadow, at.x, at.z);
      if (letter in CHAIRS) seat("chair", rect(x, z, 1, 1), CHAIRS[letter]);
      if (letter === "B") seat("bed", rect(x, z, 1, 2), "north");
    });
  }
}

function addStorey(site: Site, name: string, floor: number, plan: readonly string[]): Storey {
  const layers = {
    floor: new TileLayer("floor", site.bounds),
    furniture: new TileLayer("walls and furniture", site.bounds),
    collision: collisionLayer(site.bounds),
    things: new ObjectLayer("places and things"),
  };
  const group = new Group(name, { class: "storey", properties: { floor, height: VILLAGE_HEIGHT + floor * STOREY_M } });
  group.layers.push(...Object.values(layers));
  site.levels.push(group);
  return { plan, ...layers };
}

/** The lowest storey's front stands south of the rooms. The rest of the outside lifts away with the roof. */
function encase(site: Site): void {
  const { ground } = site;
  const { roofs } = site.sky;
  const front = INN.z + INN.depth;
  const roofRows = INN.depth - 2 * FACADE_ROWS;
  const cover = roof(INN.width, roofRows, ROOFING.tile);
  for (const column of [4, 9, 14]) cover.draw(dormer, column * TILE, (roofRows - 4) * TILE);
  addChimney(site, cover, INN);
  site.stamp(roofs, cover, INN.x, INN.z);
  site.stamp(roofs, facade(".w..w..w.ww.w..w..w.", WALLING.plaster, planks(BROWN)), INN.x, front - 2 * FACADE_ROWS);
  site.stamp(roofs, facade(".f..f..f.ff.f..f..f.", WALLING.plaster, planks(BROWN)), INN.x, front - FACADE_ROWS);
  site.block(site.stamp(ground.walls, facade(".ww..ww.m", WALLING.stone), INN.x, front));
  site.block(site.stamp(ground.walls, facade("m.ww..ww.", WALLING.stone), INN.x + 11, front));
  site.stamp(ground.details, interior.porch, INN.x + 9, front);
  castShadow(site, { ...INN, depth: INN.depth + FACADE_ROWS });
  site.reserve(grow(INN, 2));
}

export function buildInn(site: Site): void {
  const { details, walls, collision, things } = site.ground;
  const taproom: Storey = { plan: TAPROOM, floor: details, furniture: walls, collision, things };
  const bedrooms = addStorey(site, "inn-bedrooms", 1, BEDROOMS);
  const attic = addStorey(site, "inn-loft", 2, ATTIC);
  furnish(site, INN, "inn-", [taproom, bedrooms, attic]);
  encase(site);

  const door = (storey: Storey, name: string, area: Rect, properties: Properties): void =>
    storey.things.mark("door", name, inInn(area), properties);
  door(taproom, "inn-door", rect(9, INN.depth, 2, 1), { open: true });
  door(taproom, "kitchen-door", rect(5, 4, 1, 1), { open: false, closeAfterMs: 4000 });
  door(taproom, "storeroom-door", rect(11, 4, 1, 1), { open: false });
  door(taproom, "strongroom-door", rect(16, 4, 1, 1), { open: false, locked: true });
  for (const [index, area] of [rect(3, 4, 1, 1), rect(10, 4, 1, 1), rect(16, 4, 1, 1), rect(6, 8, 1, 1)].entries()) {
    door(bedrooms, `bedroom-door-${index + 1}`, area, { open: true });
  }
  things.mark("stairs", "inn-stairs", inInn(rect(17, 7, 2, 4)), { up: "north", to: "inn-bedrooms" });
  bedrooms.things.mark("stairs", "attic-stairs", inInn(rect(1, 8, 2, 4)), { up: "south", to: "inn-loft" });
  site.place("inn", inInn({ x: 10, z: 8.5 }));
  site.place("kitchen", inInn({ x: 5.5, z: 2.5 }));
  site.place("storeroom", inInn({ x: 11.5, z: 2.5 }));
  bedrooms.things.mark("place", "inn-upstairs", inInn({ x: 12.5, z: 7 }));
  attic.things.mark("place", "inn-attic", inInn({ x: 10, z: 5.5 }));
}
