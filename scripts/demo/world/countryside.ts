import { ahead, centreOf, forEachCell, grow } from "../../../src/world/geometry.ts";
import { hens, sheep } from "../art/animals.ts";
import { ROOFING, sails } from "../art/buildings.ts";
import { boulder } from "../art/nature.ts";
import { hash, pick } from "../art/noise.ts";
import * as props from "../art/props.ts";
import { RUINS } from "./geography.ts";
import { sow } from "./landscape.ts";
import { enclose, house, layBoardwalk, plantBed, raiseTower, scatter } from "./lots.ts";
import { rect, type Site } from "./site.ts";
import { FLOWERS, MEADOW, TREES } from "./wilds.ts";

function farm(site: Site): void {
  sow(site, "wheat", [rect(174, 98, 20, 17), rect(220, 100, 20, 15), rect(198, 126, 24, 13)]);
  sow(site, "cabbages", [rect(197, 106, 13, 9), rect(84, 134, 6, 6), rect(133, 96, 8, 5), rect(153, 135, 10, 5)]);
  sow(site, "lavender", [rect(176, 126, 19, 13), rect(225, 128, 14, 11)]);
  enclose(site, rect(172, 96, 40, 21), rect(194, 116, 4, 1), rect(211, 102, 1, 3));
  site.put(props.scarecrow, 184, 107);
  site.put(props.scarecrow, 210, 132);
  house(site, 199, 98, ".f.d.w.w.", "thatch", "plaster");
  raiseTower(site, 214, 82, ROOFING.shingle);
  site.stamp(site.sky.above, sails, 213, 81);
  site.put(props.cart, 220, 90, 2, 1);
  for (const x of [212, 213]) site.put(props.sack, x, 88);
  scatter(site, hens, [197, 103, 208, 104, 209, 101]);
  site.place("windmill", { x: 216, z: 92 });
}

function orchard(site: Site): void {
  enclose(site, rect(125, 164, 23, 23), rect(125, 174, 1, 4), rect(147, 174, 1, 4));
  forEachCell(rect(0, 0, 5, 4), (column, row) =>
    site.put((column + row) % 3 ? TREES.apple : TREES.cherry, 128 + column * 4, 168 + row * 4 + (row > 1 ? 3 : 0)),
  );
  site.put(props.crate, 130, 173);
  site.place("orchard", { x: 136.5, z: 176 });
}

function camp(site: Site): void {
  site.reserve(rect(14, 81, 17, 15));
  site.put(props.campfire, 22, 88);
  site.put(props.tent, 17, 84, 3, 2);
  site.put(props.tent, 24, 83, 3, 2);
  scatter(site, [props.stump], [19, 89, 25, 89, 28, 92]);
  site.put(props.barrel, 27, 85);
  site.place("camp", { x: 22.5, z: 91 });
}

function stoneCircle(site: Site): void {
  const middle = { x: 316, z: 70 };
  site.reserve(grow(rect(middle.x, middle.z, 0, 0), 12));
  for (let stone = 0; stone < 12; stone++) {
    const { x, z } = ahead(middle, (stone * Math.PI) / 6, 6);
    // The path comes in from the south.
    if (stone !== 3) site.put(boulder(21 + (stone % 3) * 3, stone % 3), Math.round(x), Math.round(z));
  }
  plantBed(site, rect(middle.x - 1, middle.z - 1, 3, 3), FLOWERS[3]);
  site.put(props.brazier, middle.x, middle.z);
  site.place("stone-circle", { x: middle.x + 0.5, z: middle.z + 3 });
}

function ruins(site: Site): void {
  const { x: west, z: north, width, depth } = RUINS;
  site.reserve(grow(RUINS, 3));
  for (let x = west; x < west + width; x++) {
    if (hash(x, 0, 25) < 0.8) site.put(props.rubble(pick([8, 14, 20, 24], hash(x >> 1, 1))), x, north - 1);
    if ((x - west) % 3) continue;
    for (const z of [north + 2, north + depth - 1]) site.put(props.column(pick([25, 25, 14, 7], hash(x, z))), x, z);
  }
  site.put(props.chest, 330, 203);
  site.place("ruins", centreOf(RUINS));
}

function pasture(site: Site): void {
  enclose(site, rect(346, 108, 22, 16), rect(346, 114, 1, 4));
  house(site, 352, 100, ".f.d.w.", "thatch", "stone");
  scatter(site, sheep, [350, 111, 353, 118, 356, 113, 357, 115, 361, 120, 364, 112]);
  scatter(site, sheep, [264, 112, 268, 116, 269, 110, 273, 119, 258, 106]);
}

function hermitage(site: Site): void {
  layBoardwalk(site, rect(45, 33, 14, 2));
  house(site, 22, 20, ".fd.w.", "shingle", "boards");
  scatter(site, [props.stump, props.barrel], [21, 25, 29, 25, 30, 27]);
  scatter(site, hens, [21, 28, 28, 29]);
  site.place("hermitage", { x: 25, z: 29 });
}

/** Something to find in each direction. */
export function settleCountryside(site: Site): void {
  for (const build of [farm, orchard, camp, stoneCircle, ruins, pasture, hermitage]) build(site);
  raiseTower(site, 159, 14, ROOFING.slate);
  site.place("hilltop", { x: 161, z: 24 });
  site.place("waterfall", { x: 65, z: 55 });
  site.reserve(MEADOW);
  site.place("meadow", centreOf(MEADOW));
  // Only a boat reaches the island.
  site.put(TREES.cherry, 61, 180);
  site.put(props.chest, 63, 182);
  scatter(site, [props.signpost], [124, 79, 254, 125, 244, 202, 126, 196]);
}
