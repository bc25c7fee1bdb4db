import { contains, forEachCell, grow, type Rect } from "../../../src/world/geometry.ts";
import { boardwalk } from "../art/bridge.ts";
import { chimney, FACADE_ROWS, facade, ROOFING, roof, smoke, tower, WALLING } from "../art/buildings.ts";
import { hash, pick } from "../art/noise.ts";
import { type Ramp, SHADOW } from "../art/palette.ts";
import { type Art, Picture, TILE } from "../art/picture.ts";
import { fence } from "../art/props.ts";
import { roadGap } from "./geography.ts";
import { rect, type Site } from "./site.ts";

const ROOF_ROWS = 4;

/** The sun is in the north-west. */
export function castShadow(site: Site, { x, z, width, depth }: Rect): void {
  const [across, down] = [width * TILE, depth * TILE];
  const shadow = new Picture(across + TILE, down + TILE).fill((u, v) => {
    const isBeside = u >= across && u < across + 10 && v > u - across + TILE && v < down + 5;
    return isBeside || (v >= down && v < down + 5 && u > v - down && u < across) ? SHADOW : undefined;
  });
  site.stamp(site.ground.shadows, shadow, x, z);
}

/** Draws a chimney on the roof of the building in `area`, and sets it smoking. */
export function addChimney(site: Site, cover: Picture, area: Rect): void {
  const column = area.width - 2;
  cover.draw(chimney, column * TILE, 0);
  site.stamp(site.sky.above, smoke, area.x + column, area.z - 2);
}

/** A house that cannot be entered, from its north-west cell. `bays` lays out its front, a letter to a cell. */
export function house(
  site: Site,
  x: number,
  z: number,
  bays: string,
  roofing: keyof typeof ROOFING,
  walling: keyof typeof WALLING,
): void {
  const area = rect(x, z, bays.length, ROOF_ROWS + FACADE_ROWS);
  const cover = roof(area.width, ROOF_ROWS, ROOFING[roofing]);
  // A stable has no fire.
  if (!bays.includes("s")) addChimney(site, cover, area);
  site.stamp(site.sky.roofs, cover, x, z);
  site.stamp(site.ground.walls, facade(bays, WALLING[walling]), x, z + ROOF_ROWS);
  castShadow(site, area);
  site.block(area);
  site.reserve(rect(x - 2, z, area.width + 4, area.depth + 4));
}

export function raiseTower(site: Site, x: number, z: number, cap: Ramp): void {
  site.stamp(site.ground.shadows, new Picture(80, 32).oval(38, 10, 32, 11, SHADOW), x, z + 6);
  site.block(site.stamp(site.ground.walls, tower(cap), x, z));
  site.reserve(rect(x - 4, z - 2, 12, 14));
}

/** A dry way over water, two cells wide, that runs either way. */
export function layBoardwalk(site: Site, area: Rect): void {
  const boards = area.depth > area.width ? boardwalk(area.depth) : boardwalk(area.width).turned(1);
  const shadow = new Picture(boards.width + TILE, boards.height + TILE).box(4, 5, boards.width, boards.height, SHADOW);
  site.stamp(site.ground.shadows, shadow, area.x, area.z);
  site.reserve(grow(site.stamp(site.ground.boardwalks, boards, area.x, area.z), 2));
}

/** Fences the rim of an area, leaving its gates and any road open. */
export function enclose(site: Site, area: Rect, ...gates: Rect[]): void {
  const isPost = (x: number, z: number): boolean =>
    contains(area, { x, z }) &&
    ![grow(area, -1), ...gates].some((gap) => contains(gap, { x, z })) &&
    Math.min(roadGap(x, z), roadGap(x + 1, z + 1)) > 0;
  forEachCell(area, (x, z) => {
    if (!isPost(x, z)) return;
    site.block(site.stamp(site.ground.walls, fence(isPost(x - 1, z), isPost(x + 1, z), isPost(x, z + 1)), x, z));
  });
  site.reserve(area);
}

export function plantBed(site: Site, area: Rect, flowers: readonly Picture[]): void {
  forEachCell(area, (x, z) => site.stamp(site.ground.details, pick(flowers, hash(x, z, 20)), x, z));
}

/** Puts one of some props on each of some cells, given as x and z of one after another. */
export function scatter(site: Site, choices: readonly Art[], cells: readonly number[]): void {
  for (let index = 0; index < cells.length; index += 2) {
    const [x, z] = cells.slice(index, index + 2);
    site.put(pick(choices, hash(x, z)), x, z);
  }
}
