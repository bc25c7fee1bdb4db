import { Command, Option } from "commander";
import type { CheckOptions } from "./check-maps.ts";
import { blockedLayerOption, imageRootOption } from "./map-options.ts";

const HELP = `
In a folder it checks every map, and that each portal leads to a map and a place.
It exits with 0 if the map can be served, warnings or not, and with 1 if it cannot.

In the pictures:
  green, cream  walkable outdoors, indoors    pink           free, but not reached on foot
  grey, black   wall, nothing                 blue, brown    water, too steep
  orange        stairs, lighter at the top    red, green bar closed door, open door
  squares       white spawn, blue place, purple seat, teal mount

Examples:
  footfall check maps/town.tmj
  footfall check maps
  footfall check maps/town.tmx --blocked-layer Walls --png plans`;

export function checkCommand(): Command {
  return new Command("check")
    .summary("find the mistakes in a map")
    .description("Load a map as the server would, and name each authoring mistake with its layer and cell.")
    .argument("<map>", "a Tiled map (.tmx, .tmj, .json) or .world, a Moving AI .map, or a folder of them")
    .option("--json", "print the report as JSON")
    .addOption(blockedLayerOption())
    .addOption(imageRootOption())
    .addOption(new Option("--png [dir]", "draw what the server understands, one picture for each level").preset("."))
    .addHelpText("after", HELP)
    .action(async (map: string, options: CheckOptions, command: Command) => {
      // Loaded only now, so that `--help` does not wait for the readers.
      const { checkMaps } = await import("./check-maps.ts");
      command.configureOutput().writeOut?.(`${await checkMaps(map, options)}\n`);
    });
}
