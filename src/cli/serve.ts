import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { Command, InvalidArgumentError } from "commander";
import type { RequestHandler } from "express";
import type { createServer } from "../server/create-server.ts";
import { VARIABLES } from "../server/variables.ts";
import type { Point } from "../world/geometry.ts";
import { blockedLayerOption, imageRootOption } from "./map-options.ts";

/** The demo game is built on the package, so it is loaded by name, as any game would be. */
const DEMO = "#demo";

interface Demo {
  readonly DEMO_MAP: string;
  readonly startDemo: typeof createServer;
}

interface ServeFlags {
  readonly port: number;
  readonly host: string;
  readonly data?: string;
  readonly spawn?: Point;
  readonly latency?: number;
  readonly loadTest?: boolean;
  readonly blockedLayer?: string[];
  readonly imageRoot?: string;
}

/** `page` takes the place of the built page. */
export function serveCommand(page?: RequestHandler): Command {
  return new Command("serve")
    .summary("serve a world and its page")
    .description("Serve a world, the page that plays it, /ops, /monitor, /healthz, /readyz and /metrics.")
    .argument("[map]", "a Tiled map or .world, a Moving AI .map, or a folder of maps; without it, the demo")
    .option("--port <number>", "the port to listen on; 0 takes any free one", numberUpTo(65_535), 2567)
    .option("--host <address>", "the address to listen on; 0.0.0.0 lets other machines in", "127.0.0.1")
    .option("--data <dir>", "where to keep characters, doors and edits (default: .footfall/<the map's name>)")
    .option("--spawn <x,z>", "where new characters start, in cells", parsePoint)
    .option("--latency <round-trip-ms>", "delay every connection, to feel the game from afar", numberUpTo(5000))
    .option("--load-test", "scatter spawns over the map and lift the login queue and the limits per address")
    .addOption(blockedLayerOption())
    .addOption(imageRootOption())
    .addHelpText(
      "after",
      `
Environment:
${Object.values(VARIABLES)
  .map(({ name, help }) => `  ${name.padEnd(27)}${help}`)
  .join("\n")}

Examples:
  footfall serve
  footfall serve town.tmx --spawn 12,30 --latency 200`,
    )
    .action((map: string | undefined, flags: ServeFlags) => serve(map, flags, page));
}

async function serve(
  map: string | undefined,
  { blockedLayer, imageRoot, latency, ...flags }: ServeFlags,
  page?: RequestHandler,
): Promise<void> {
  // Reading a large map would grow V8's nursery by 60 MB that it never gives back, and be no quicker for it.
  setFlagsFromString("--semi-space-growth-factor=1");
  const { loadWorlds } = await import("../maps/load-world.ts");
  const demo: Demo | undefined = map === undefined ? await import(DEMO) : undefined;
  const world = await loadWorlds(map ?? demo?.DEMO_MAP ?? "", { blockedLayer, imageRoot });
  // Loaded only now, so that `check`, `--help` and a bad map do not wait for Colyseus.
  const start = demo?.startDemo ?? (await import("../server/create-server.ts")).createServer;
  const server = await start({
    data: join(".footfall", world[0].name),
    ...flags,
    world,
    latencyMs: latency,
    page,
  });
  setFlagsFromString("--semi-space-growth-factor=2");
  // Not `once`: under npm, one Ctrl-C arrives twice, and the second would cut the stop short.
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => server.close().then(() => process.exit()));
  for (const warning of world.flatMap(({ warnings }) => warnings)) console.warn(`warning: ${warning}`);
  const password = process.env.FOOTFALL_MONITOR_PASSWORD ? "as set" : server.monitorPassword;
  console.log(`Footfall is running at ${server.url}`);
  console.log(`Monitor: ${server.url}/monitor (any user name; password ${password})`);
  console.log(`Operator's page: ${server.url}/ops (the same password)`);
}

function numberUpTo(max: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`Expected a whole number from 0 to ${max}.`);
  };
}

function parsePoint(text: string): Point {
  const parts = text.split(",").map((part) => (part.trim() === "" ? Number.NaN : Number(part)));
  if (parts.length !== 2 || !parts.every(Number.isFinite))
    throw new InvalidArgumentError("Expected two numbers, such as 12,30.");
  return { x: parts[0], z: parts[1] };
}
