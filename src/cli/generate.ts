import { existsSync, readdirSync } from "node:fs";
import { Command, InvalidArgumentError, Option } from "commander";

interface Size {
  readonly width: number;
  readonly depth: number;
}

interface GenerateFlags {
  readonly size: Size;
  readonly seed: number;
  readonly force?: boolean;
}

const HELP = `
The world has hills, lakes, rivers, woods, roads, hamlets and dungeons. It is ordinary Tiled files:
  world.world  load it in Tiled from the World menu, and then open any piece
  pieces/      maps of 256 × 256 cells
  tilesets/    a copy of the demo's

A side is at least 64 cells, and the area at most that of 4096x4096.

Examples:
  footfall generate my-world && footfall serve my-world
  footfall generate huge --size 4096x4096 --seed 7`;

export function generateCommand(): Command {
  return new Command("generate")
    .summary("make a world from a seed")
    .description("Make a world to serve, or to edit in Tiled. The same size and seed give the same world.")
    .argument("<out>", "the folder to write it to, new or empty")
    .addOption(
      new Option("--size <WxD>", "width and depth in cells, which are metres")
        .argParser(parseSize)
        .default({ width: 1024, depth: 1024 }, "1024x1024"),
    )
    .option("--seed <number>", "chooses the world", parseSeed, 1)
    .option("--force", "write into a folder that is not empty, over files of the same names")
    .addHelpText("after", HELP)
    .action(async (folder: string, flags: GenerateFlags, command: Command) => {
      const file = await generate(folder, flags);
      command.configureOutput().writeOut?.(`Wrote ${file}. To play it: footfall serve ${folder}\n`);
    });
}

async function generate(folder: string, { size, seed, force }: GenerateFlags): Promise<string> {
  if (!force && existsSync(folder) && readdirSync(folder).length > 0) {
    throw new Error(`${folder} is not empty. Choose another folder, or pass --force to write over what is there.`);
  }
  const { generateWorld } = await import("../maps/generate/generate-world.ts");
  const { Presets, SingleBar } = await import("cli-progress");
  const format = "{bar} {percentage}% | {value} of {total} pieces | {eta_formatted} left";
  // Left alone, the bar turns off the terminal's line wrapping, and Ctrl+C would leave it off.
  const bar = new SingleBar({ format, linewrap: true }, Presets.shades_classic);
  const onProgress = (done: number, pieces: number): void => (done === 1 ? bar.start(pieces, done) : bar.update(done));
  return generateWorld(folder, { ...size, seed, onProgress }).finally(() => bar.stop());
}

function parseSize(text: string): Size {
  const [, width, depth = width] = /^(\d+)(?:[x×](\d+))?$/i.exec(text) ?? [];
  if (!width) throw new InvalidArgumentError("Expected a width and a depth, such as 1024x512.");
  return { width: Number(width), depth: Number(depth) };
}

function parseSeed(text: string): number {
  if (/^\d+$/.test(text) && Number(text) < 2 ** 32) return Number(text);
  throw new InvalidArgumentError(`Expected a whole number from 0 to ${2 ** 32 - 1}.`);
}
