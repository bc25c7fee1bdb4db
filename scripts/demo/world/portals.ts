import { paint } from "../../../src/maps/generate/brush.ts";
import type { Kit } from "../../../src/maps/generate/kit.ts";
import { mapJson } from "../../../src/maps/generate/layers.ts";
import { contains, forEachCell, grow } from "../../../src/world/geometry.ts";
import { DUNGEON_TILES } from "../art/interior.ts";
import { hash, pick } from "../art/noise.ts";
import { brazier, chest, well } from "../art/props.ts";
import { rect, Site } from "./site.ts";
import { raiseTomb } from "./village.ts";
import { TREES } from "./wilds.ts";

const CAVE = [
  "####################",
  "####################",
  "###......####....###",
  "##........##......##",
  "##................##",
  "##...##...........##",
  "###..###....##...###",
  "####..##...#########",
  "#####......#########",
  "########....########",
  "#########..#########",
  "#########..#########",
  "#########..#########",
];

/** Two small maps that lead to each other, by file name. */
export function portalMaps({ tilesets }: Site, kit: Kit): Record<string, string> {
  const yard = new Site(rect(0, 0, 28, 22), tilesets);
  const cave = new Site(rect(0, 0, CAVE[0].length, CAVE.length), tilesets);
  drawYard(yard, kit);
  drawCave(cave);
  const save = (site: Site): string => mapJson(site.bounds, site.usedLayers(), kit.tilesets, "../demo/");
  return { "yard.tmj": save(yard), "cave.tmj": save(cave) };
}

function drawYard(site: Site, kit: Kit): void {
  const { bounds, ground } = site;
  forEachCell(bounds, (x, z) => {
    ground.grass.set(x, z, pick(kit.lawn, hash(x, z)));
    const isRim = !contains(grow(bounds, -1), { x, z });
    if (isRim && (x + z) % 2 === 0) site.put(pick(TREES.broadleaf, hash(x, z, 2)), x, z);
  });
  paint(ground.roads, bounds, kit.brushes.dirt, (x, z) => z > 10 && z < 18 && Math.abs(x - 14) < (z > 13 ? 4 : 2));
  site.put(well, 19, 13, 2, 2);
  const mouth = raiseTomb(site, 11, 3);
  ground.things.mark("portal", "into-the-cave", { ...mouth, depth: 2 }, { map: "cave", place: "entrance" });
  site.place("cave-mouth", { x: 14, z: 12 });
  ground.things.mark("spawn", "spawn", { x: 14, z: 16 });
}

function drawCave(site: Site): void {
  const { bounds, ground, tilesets } = site;
  forEachCell(bounds, (x, z) => {
    const isRock = CAVE[z][x] === "#";
    const kind = !isRock ? "dungeon-floor" : CAVE[z + 1]?.[x] === "." ? "dungeon-wall-face" : "dungeon-wall";
    ground.walls.set(x, z, tilesets.dungeon.gid(pick(DUNGEON_TILES[kind], hash(x, z)), { class: kind }));
    if (isRock) site.block(rect(x, z, 1, 1));
  });
  site.put(chest, 15, 2);
  for (const x of [8, 11]) site.put(brazier, x, 9);
  ground.things.mark("indoor", "", bounds);
  ground.things.mark("portal", "back-to-the-yard", rect(9, 12, 2, 1), { map: "yard", place: "cave-mouth" });
  site.place("entrance", { x: 10, z: 9.5 });
  site.place("hoard", { x: 15.5, z: 3.5 });
}
