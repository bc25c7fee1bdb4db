import { mkdir, writeFile } from "node:fs/promises";
import { basename, extname, join } from "node:path";
import { Command, Option } from "commander";
import { drawFloorPlan } from "../maps/floor-plan.ts";
import { type MapOptions, readMap } from "../maps/load-world.ts";
import { Survey } from "../maps/survey.ts";
import { World } from "../maps/world.ts";
import { type CheckReport, formatReport, reportOn } from "./check-report.ts";
import { blockedLayerOption } from "./map-options.ts";

interface CheckOptions extends MapOptions {
  readonly json?: boolean;
  readonly png?: string;
}

const HELP = `
It exits with 0 if the map can be served, warnings or not, and with 1 if it cannot.

In the pictures:
  green, cream  walkable outdoors, indoors    pink           free, but not reached on foot
  grey, black   wall, nothing                 blue, brown    water, too steep
  orange        stairs, lighter at the top    red, green bar closed door, open door
  squares       white spawn, blue place, purple seat, teal mount

Examples:
  footfall check maps/town.tmj
  footfall check maps/town.tmx --blocked-layer Walls --png plans`;

export function checkCommand(): Command {
  return new Command("check")
    .summary("find the mistakes in a map")
    .description("Load a map as the server would, and name each authoring mistake with its layer and cell.")
    .argument("<map>", "a Tiled map (.tmx, .tmj, .json) or a Moving AI grid (.map)")
    .option("--json", "print the report as JSON")
    .addOption(blockedLayerOption())
    .addOption(new Option("--png [dir]", "draw what the server understands, one picture for each level").preset("."))
    .addHelpText("after", HELP)
    .action(async (map: string, options: CheckOptions, command: Command) => {
      const report = await check(map, options);
      command
        .configureOutput()
        .writeOut?.(`${options.json ? JSON.stringify(report, null, 2) : formatReport(report)}\n`);
    });
}

async function check(map: string, options: CheckOptions): Promise<CheckReport> {
  const contents = await readMap(map, options);
  const world = new World(contents);
  const survey = new Survey(contents);
  const pictures = options.png === undefined ? [] : await writePictures(map, options.png, world, survey);
  return { map, ...reportOn(world, survey, contents.blocked), pictures };
}

async function writePictures(map: string, folder: string, world: World, survey: Survey): Promise<string[]> {
  await mkdir(folder, { recursive: true });
  const files: string[] = [];
  for (const level of world.terrain.surfaces.filter((surface) => !surface.stairs)) {
    // The id keeps apart levels whose names differ only in what a file name cannot hold.
    const name = `${basename(map, extname(map))}.${level.id}-${level.name.replace(/[^\p{L}\p{N}]+/gu, "-")}.png`;
    await writeFile(join(folder, name), drawFloorPlan(world, survey, level));
    files.push(join(folder, name));
  }
  return files;
}
