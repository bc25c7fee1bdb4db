import { grow, type Rect } from "../../../src/world/geometry.ts";
import { doves, hens, sheep } from "../art/animals.ts";
import { mausoleum } from "../art/buildings.ts";
import { DUNGEON_TILES } from "../art/interior.ts";
import { steppingStones } from "../art/nature.ts";
import { hash, pick } from "../art/noise.ts";
import { BLUE, BROWN, CREAM, GOLD, GREEN, PINK, PURPLE, RED } from "../art/palette.ts";
import * as props from "../art/props.ts";
import { SQUARE } from "./geography.ts";
import { enclose, house, layBoardwalk, plantBed, scatter } from "./lots.ts";
import { rect, type Site } from "./site.ts";
import { BUSHES, FLOWERS, TREES } from "./wilds.ts";

const { barrel, crate, sack, hay, lamp } = props;
// biome-ignore format: one line
const DOVES = [[115, 116], [116, 117], [114, 118], [124, 123], [125, 122], [123, 114]];

/** Whatever blocks keeps 12 m from the middle, and away from the corner at (128, 128) where four regions meet. */
function laySquare(site: Site): void {
  const { details, things } = site.ground;
  const middle = rect(SQUARE.x, SQUARE.z, 0, 0);
  site.stamp(details, props.mosaic, SQUARE.x - 3, SQUARE.z - 3);
  site.place("square", SQUARE);
  things.mark("area", "village", grow(middle, 36), { reachesUp: true });
  things.mark("spawn", "spawn", grow(middle, 1));
  site.reserve(grow(middle, 16));
  site.reserve(rect(120, 120, 28, 28));

  site.put(props.stall(RED, [RED[2], GREEN[5], GOLD[3]]), 125, 105, 3, 2);
  site.put(props.stall(BLUE, [BLUE[4], CREAM, BLUE[3]]), 129, 107, 3, 2);
  site.put(props.stall(GREEN, [GOLD[2], BROWN[5], RED[3]]), 103, 125, 3, 2);
  site.put(props.stall(PURPLE, [PINK[2], PURPLE[3], CREAM]), 106, 129, 3, 2);
  site.put(props.well, 112, 133, 2, 2);
  site.put(crate, 128, 105);
  site.put(sack, 132, 108);
  site.put(barrel, 102, 126);
  site.put(crate, 105, 130);
  site.put(props.signpost, 134, 116);
  for (const z of [98, 107, 135, 142]) {
    site.stamp(site.sky.above, props.bunting(8), 116, z - 1);
    for (const x of [116, 123]) site.put(lamp, x, z);
  }
  for (const x of [82, 94, 148, 162]) for (const z of [116, 123]) site.put(lamp, x, z);
  for (const x of [97, 98, 99, 100, 101, 102, 107]) site.put(pick(BUSHES, hash(x, 0)), x, 115);
  for (const [index, [x, z]] of DOVES.entries()) site.show(doves[index % 2], rect(x, z, 1, 1));
  site.stamp(details, props.picnic, 130, 129);
  site.put(TREES.cherry, 100, 112);
  site.put(TREES.cherry, 109, 111);
  site.put(TREES.cherry, 109, 137);
  site.put(TREES.cherry, 133, 104);
  for (const x of [97, 98, 113]) site.put(barrel, x, 107);
  plantBed(site, rect(99, 107, 4, 1), FLOWERS[2]);
  plantBed(site, rect(108, 107, 5, 1), FLOWERS[1]);
}

function buildHomes(site: Site): void {
  const homes = [
    [84, 109, ".f.d.f.", "thatch", "plaster"],
    [86, 126, ".w.d.f", "slate", "stone"],
    [94, 128, ".fd.w.", "tile", "plaster"],
    [86, 96, ".wd.f.", "slate", "plaster"],
    [125, 95, ".f.d.f.", "slate", "stone"],
    [125, 83, ".wd.f.", "thatch", "plaster"],
    [108, 73, ".f.d.w.", "tile", "stone"],
    [98, 138, ".f.d.f.", "thatch", "stone"],
    [109, 150, ".fd.w.", "tile", "plaster"],
    [125, 151, ".w.d.f.", "thatch", "plaster"],
    [152, 126, ".f.d.w.", "tile", "stone"],
    [161, 127, ".wd.f.", "slate", "plaster"],
  ] as const;
  for (const [x, z, bays, roofing, walling] of homes) {
    house(site, x, z, bays, roofing, walling);
    const [door, front] = [bays.indexOf("d"), z + 6];
    plantBed(site, rect(x, front, door, 1), pick(FLOWERS, hash(x, z)));
    plantBed(site, rect(x + door + 1, front, bays.length - door - 1, 1), pick(FLOWERS, hash(z, x)));
    for (let step = front; step < front + 3 && !site.ground.roads.has(x + door, step); step++) {
      site.stamp(site.ground.details, steppingStones, x + door, step);
    }
    site.put(pick([barrel, crate, ...BUSHES], hash(x, z, 2)), x - 1, front - 1);
  }
  scatter(site, TREES.broadleaf, [81, 112, 93, 111, 83, 130, 92, 138, 112, 87, 104, 87, 135, 156, 169, 130]);
  scatter(site, hens, [92, 114, 90, 134, 93, 135, 135, 112, 147, 112, 159, 133]);
}

function buildStable(site: Site): void {
  house(site, 137, 105, ".s.s.s.w.", "shingle", "boards");
  site.ground.things.mark("mount", "horse", { x: 139.5, z: 114 }, { mount: "horse", facing: "east" });
  site.place("stable", { x: 141.5, z: 114.5 });
  enclose(site, rect(148, 101, 18, 14), rect(148, 111, 1, 3));
  scatter(site, [hay], [136, 110, 146, 110, 146, 109, 160, 104, 161, 104]);
  scatter(site, sheep, [153, 109, 156, 111, 158, 106, 162, 110, 163, 107]);
  site.put(props.cart, 151, 104, 2, 1);
}

function buildJetty(site: Site): void {
  layBoardwalk(site, rect(84, 152, 2, 12));
  site.ground.things.mark("mount", "boat", { x: 87, z: 162.5 }, { mount: "boat", facing: "south" });
  site.place("jetty", { x: 85, z: 162.5 });
  site.put(barrel, 88, 150);
  site.put(crate, 89, 150);
  site.put(lamp, 82, 150);
}

/** From its north-west cell. Gives the cells of its stairs. */
export function raiseTomb(site: Site, west: number, north: number): Rect {
  const stairs = rect(west + 2, north + 4, 2, 4);
  site.stamp(site.ground.walls, mausoleum(), west, north);
  site.block(rect(west, north, 6, 4));
  for (const x of [stairs.x - 1, stairs.x + stairs.width]) site.block({ ...stairs, x, width: 1 });
  for (const x of [west, west + 5]) site.put(props.brazier, x, north + 7);
  return stairs;
}

function buildGraveyard(site: Site): void {
  site.ground.things.mark("dungeon", "crypt", raiseTomb(site, 147, 73), {
    down: "north",
    seed: 7,
    floors: 5,
    size: 48,
  });
  site.place("graveyard", { x: 150, z: 84 });
  enclose(site, rect(138, 71, 24, 18));
  for (const x of [141, 144, 155, 158]) {
    for (const z of [77, 81, 85])
      site.put(pick(props.gravestones, hash(x, z)), x + Math.round(hash(z, x)), z + (x % 2));
  }
  for (const x of [141, 145, 154, 159]) site.put(pick(TREES.conifer, hash(x, 0)), x, 73);
  for (const [name, tiles] of Object.entries(DUNGEON_TILES)) {
    for (const tile of tiles) site.tilesets.dungeon.gid(tile, { class: name });
  }
}

export function buildVillage(site: Site): void {
  laySquare(site);
  buildHomes(site);
  buildStable(site);
  buildJetty(site);
  buildGraveyard(site);
}
