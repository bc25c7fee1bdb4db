import { extname } from "node:path";
import { MEDIA } from "../world/cells.ts";
import { interpretMap, type MapContents } from "./authoring/interpret.ts";
import type { MapOptions } from "./authoring/marks.ts";
import { MapError } from "./map-error.ts";
import { readMovingAi } from "./moving-ai.ts";
import { countBlocked } from "./obstacle.ts";
import { readTiledMap } from "./tiled/tiled-map.ts";
import { World } from "./world.ts";

export type { MapOptions, TileInfo } from "./authoring/marks.ts";

/**
 * Loads a Tiled map (.tmx, .tmj or .json) or a Moving AI grid (.map), ready for routes.
 * Throws a {@link MapError} if it cannot be served; lesser mistakes are in the world's `warnings`.
 */
export async function loadWorld(path: string, options: MapOptions = {}): Promise<World> {
  const world = new World(await readMap(path, options));
  world.navigator.prepare();
  return world;
}

export async function readMap(file: string, options: MapOptions = {}): Promise<MapContents> {
  const isGrid = extname(file).toLowerCase() === ".map";
  const contents = isGrid ? await readGrid(file) : await interpretMap(await readTiledMap(file), options);
  const { mask, want } = MEDIA.land;
  const { levels } = contents.blueprint;
  const startLevels = [levels[0], levels[contents.spawn?.surface ?? 0] ?? levels[0]];
  if (!startLevels.some(({ cells }) => cells.some((cell) => (cell & mask) === want))) {
    throw new MapError({ file }, `it has no free cell to stand in (${contents.blocked} are blocked).`);
  }
  return contents;
}

async function readGrid(file: string): Promise<MapContents> {
  const ground = await readMovingAi(file);
  return { blueprint: { levels: [ground], flights: [], things: [] }, blocked: countBlocked(ground) };
}
