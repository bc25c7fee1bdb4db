import { Option } from "commander";

/** Gives `blockedLayer` as `loadWorld` takes it. */
export function blockedLayerOption(): Option {
  return new Option(
    "--blocked-layer <name>",
    "treat this layer's tiles and shapes as walls; may be repeated",
  ).argParser((name: string, earlier: string[] = []) => [...earlier, name]);
}

/** Gives `imageRoot` as `loadWorld` takes it. */
export const imageRootOption = (): Option =>
  new Option("--image-root <dir>", "also publish the images that the map names in this folder");
