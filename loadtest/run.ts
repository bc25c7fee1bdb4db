import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdtempDisposable } from "node:fs/promises";
import { isIPv4 } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { InvalidArgumentError, Option, program } from "commander";
import { createServer, type FootfallServer, loadWorld } from "footfall";
import type { Summary } from "./bots.ts";
import { SCENARIOS, type Scenario, type ScenarioName, settingsOf } from "./load/scenarios.ts";
import { writeTownMap } from "./load/town-map.ts";

const DEMO_MAP = fileURLToPath(new URL("../maps/demo/world.tmj", import.meta.url));

/** What is played when no scenario is named. */
const STROLL: Scenario = { description: "100 players clicking about the demo", sideM: 256, players: 100, seconds: 30 };

interface Flags {
  readonly endpoint?: string;
  readonly scenario?: ScenarioName;
  readonly clients?: number;
  readonly seconds?: number;
}

program
  .name("npm run loadtest --")
  .description("Drive bots through @colyseus/loadtest, and sum up how their requests ended.")
  .option("--endpoint <url>", "a server on this machine, run with --load-test; else one is started", parseEndpoint)
  .option("--clients <number>", "how many bots join, one after another (default: 100, or the scenario's)", parseCount)
  .option("--seconds <number>", "how long the run lasts, joining included (default: 30, or the scenario's)", parseCount)
  .addOption(new Option("--scenario <name>", "one of `npm run bench -- load`'s").choices(Object.keys(SCENARIOS)))
  .action(loadTest);

await program.parseAsync();

async function loadTest({ endpoint, scenario: name, clients, seconds }: Flags): Promise<void> {
  if (name === "cluster" && !endpoint) program.error("For the cluster scenario, start a cluster and give --endpoint.");
  const given: Scenario = name ? SCENARIOS[name] : STROLL;
  const scenario = { ...given, players: clients ?? given.players, seconds: seconds ?? given.seconds };
  const server = endpoint ? undefined : await startServer(scenario, name === undefined);
  const summary = await runBots(endpoint ?? server?.url, scenario).finally(server?.close);
  if (!summary) program.error("The bots ended without a summary.");
  else print(summary, scenario);
}

async function startServer(scenario: Scenario, isDemo: boolean): Promise<FootfallServer> {
  await using folder = await mkdtempDisposable(join(tmpdir(), "footfall-load-"));
  const map = isDemo ? DEMO_MAP : join(folder.path, "town.map");
  if (!isDemo) await writeTownMap(map, scenario.sideM);
  // These bots all come from one address, so that limit alone is lifted.
  const perAddress = { loginsPerMinute: 1_000_000, connectionsPerAddress: 1_000_000 };
  return await createServer({ ...settingsOf(scenario), world: await loadWorld(map), ...perAddress });
}

/** In a process of their own, since @colyseus/loadtest takes over the console and the arguments. */
async function runBots(endpoint: string | undefined, scenario: Scenario): Promise<Summary | undefined> {
  const clients = scenario.players + (scenario.newcomers ?? 0);
  const flags = [
    "--room=region",
    `--endpoint=${endpoint}`,
    `--numClients=${clients}`,
    `--scenario=${JSON.stringify(scenario)}`,
  ];
  const dashboard = process.stdout.isTTY ? "inherit" : "ignore";
  const bots = fork(new URL("bots.ts", import.meta.url), flags, { stdio: [dashboard, dashboard, "inherit", "ipc"] });
  let summary: Summary | undefined;
  await once(
    bots.once("message", (message: Summary) => (summary = message)),
    "close",
  );
  return summary;
}

function print(
  { joined, queued, outcomes, failures }: Summary,
  { players, newcomers = 0, limits, seconds }: Scenario,
): void {
  const clients = players + newcomers;
  const ended = Object.values(outcomes).reduce((sum, count) => sum + count, 0);
  console.log(`${joined} of ${clients} bots joined, and ${ended} requests ended in ${seconds} s.`);
  if (queued > 0) console.log(`${queued} were given a place in the login queue.`);
  for (const [outcome, count] of Object.entries(outcomes).sort(([, a], [, b]) => b - a)) {
    console.log(`${String(count).padStart(8)}  ${outcome}`);
  }
  for (const [failure, count] of Object.entries(failures)) console.error(`${count} failed: ${failure}`);
  if (joined < (limits ? players : clients) || Object.keys(failures).length > 0) process.exitCode = 1;
}

function parseEndpoint(text: string): string {
  const host = URL.parse(text)?.hostname ?? "";
  if (host === "localhost" || host === "[::1]" || (isIPv4(host) && host.startsWith("127."))) return text;
  throw new InvalidArgumentError("Expected an address on this machine, such as http://127.0.0.1:2567.");
}

function parseCount(text: string): number {
  if (/^[1-9]\d{0,5}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Expected a whole number from 1 to 999999.");
}
