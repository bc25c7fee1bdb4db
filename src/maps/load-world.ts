import { extname } from "node:path";
import { MEDIA, type MediumName } from "../world/cells.ts";
import { isNamed } from "./authoring/conventions.ts";
import { interpretMap, type MapContents } from "./authoring/interpret.ts";
import type { MapOptions } from "./authoring/marks.ts";
import { MapError, quote } from "./map-error.ts";
import { findMaps, isFolder } from "./map-folder.ts";
import { mapNameOf } from "./map-name.ts";
import { readMovingAi } from "./moving-ai.ts";
import { countBlocked } from "./obstacle.ts";
import { readTiledWorld } from "./tiled/stitch.ts";
import { readTiledMap } from "./tiled/tiled-map.ts";
import { isWorldFile } from "./tiled/world-file.ts";
import { World } from "./world.ts";

export type { MapOptions, TileInfo } from "./authoring/marks.ts";

export interface MapFile extends MapContents {
  readonly file: string;
  readonly name: string;
}

/** More layer names than this are not listed in an error. */
const LISTED_LAYERS = 30;

/**
 * Loads a Tiled map (.tmx, .tmj or .json), a Tiled .world or a Moving AI grid (.map), ready for routes.
 * Throws a {@link MapError} if it cannot be served; lesser mistakes are in the world's `warnings`.
 */
export async function loadWorld(path: string, options: MapOptions = {}): Promise<World> {
  return prepare(await readMap(path, options));
}

/** Loads a game's maps: the one file, or every map in the folder, with the one to start in first. */
export async function loadWorlds(path: string, options: MapOptions = {}): Promise<World[]> {
  return (await readMaps(path, options)).map(prepare);
}

function prepare(map: MapFile): World {
  const world = new World(map);
  // The tables for a way of travel that the map does not offer wait for their first use.
  const mounts = map.blueprint.things.flatMap((thing) => (thing.kind === "mount" ? thing.mount : []));
  const others: MediumName[] = [];
  if (mounts.some((mount) => mount !== "boat")) others.push("outdoors");
  if (mounts.some((mount) => mount !== "horse")) others.push("water");
  world.navigator.prepare(others);
  return world;
}

export async function readMap(file: string, options: MapOptions = {}): Promise<MapFile> {
  const map = await readFile(file, options);
  checkBlockedLayers(file, [map], options);
  return map;
}

export async function readMaps(path: string, options: MapOptions = {}): Promise<MapFile[]> {
  const maps: MapFile[] = [];
  for (const file of (await isFolder(path)) ? await findMaps(path) : [path]) maps.push(await readFile(file, options));
  checkBlockedLayers(path, maps, options);
  const claimToStart = ({ spawn, name }: MapFile): number => (spawn ? 2 : 0) + (/^(world|main)$/i.test(name) ? 1 : 0);
  const first = maps.reduce((best, map) => (claimToStart(map) > claimToStart(best) ? map : best));
  return [first, ...maps.filter((map) => map !== first)];
}

async function readFile(file: string, options: MapOptions): Promise<MapFile> {
  const isGrid = extname(file).toLowerCase() === ".map";
  const readTiled = isWorldFile(file) ? readTiledWorld : readTiledMap;
  const contents = isGrid ? await readGrid(file) : await interpretMap(await readTiled(file), options);
  const { mask, want } = MEDIA.land;
  const { levels } = contents.blueprint;
  const startLevels = [levels[0], levels[contents.spawn?.surface ?? 0] ?? levels[0]];
  if (!startLevels.some(({ cells }) => cells.some((cell) => (cell & mask) === want))) {
    throw new MapError({ file }, `it has no free cell to stand in (${contents.blocked} are blocked).`);
  }
  return { ...contents, file, name: mapNameOf(file) };
}

async function readGrid(file: string): Promise<MapContents> {
  const ground = await readMovingAi(file);
  return { blueprint: { levels: [ground], flights: [], things: [] }, blocked: countBlocked(ground), layerNames: [] };
}

/** A misspelt name would leave the walls open. */
function checkBlockedLayers(path: string, maps: readonly MapFile[], { blockedLayer = [] }: MapOptions): void {
  const names = [...new Set(maps.flatMap((map) => map.layerNames))];
  const unknown = [blockedLayer].flat().find((wanted) => !names.some((name) => isNamed({ name }, wanted)));
  if (unknown === undefined) return;
  const listed = names.slice(0, LISTED_LAYERS).map(quote).join(", ") || "none";
  throw new MapError({ file: path }, `it has no layer named ${quote(unknown)} to block. Its layers: ${listed}.`);
}
