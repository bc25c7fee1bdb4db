import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { drawFloorPlan } from "../maps/floor-plan.ts";
import { type MapOptions, readMaps } from "../maps/load-world.ts";
import { isFolder } from "../maps/map-folder.ts";
import { Survey } from "../maps/survey.ts";
import { World } from "../maps/world.ts";
import { type CheckReport, formatReport, reportOn } from "./check-report.ts";

export interface CheckOptions extends MapOptions {
  readonly json?: boolean;
  readonly png?: string;
}

/** Gives what `footfall check` prints. In JSON, a folder's report is that of its first map, with all in `maps`. */
export async function checkMaps(path: string, options: CheckOptions): Promise<string> {
  const maps = await readMaps(path, options);
  const game = (await isFolder(path)) ? maps : undefined;
  const reports: CheckReport[] = [];
  for (const map of maps) {
    const [world, survey] = [new World(map), new Survey(map, game)];
    const pictures = options.png === undefined ? [] : await writePictures(options.png, world, survey);
    reports.push({ map: map.file, ...reportOn(world, survey, map.blocked), pictures });
  }
  if (options.json) return JSON.stringify({ ...reports[0], maps: game && reports }, null, 2);
  const start = maps.length > 1 ? [`Characters start in ${maps[0].file}.`] : [];
  return [...reports.map(formatReport), ...start].join("\n\n");
}

async function writePictures(folder: string, world: World, survey: Survey): Promise<string[]> {
  await mkdir(folder, { recursive: true });
  const files: string[] = [];
  for (const level of world.terrain.surfaces.filter((surface) => !surface.stairs)) {
    // The id keeps apart levels whose names differ only in what a file name cannot hold.
    const name = `${world.name}.${level.id}-${level.name.replace(/[^\p{L}\p{N}]+/gu, "-")}.png`;
    await writeFile(join(folder, name), drawFloorPlan(world, survey, level));
    files.push(join(folder, name));
  }
  return files;
}
