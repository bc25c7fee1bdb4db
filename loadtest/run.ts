import { fork } from "node:child_process";
import { once } from "node:events";
import { isIPv4 } from "node:net";
import { fileURLToPath } from "node:url";
import { InvalidArgumentError, program } from "commander";
import { createServer, type FootfallServer, loadWorld } from "footfall";
import type { Summary } from "./bots.ts";

const DEMO_MAP = fileURLToPath(new URL("../maps/demo/world.tmj", import.meta.url));

interface Flags {
  readonly endpoint?: string;
  readonly clients: number;
  readonly seconds: number;
}

program
  .name("npm run loadtest --")
  .description("Drive clicking bots through @colyseus/loadtest, and sum up how their requests ended.")
  .option("--endpoint <url>", "a server on this machine, run with --load-test; else the demo is started", parseEndpoint)
  .option("--clients <number>", "how many bots join, one after another", parseCount, 100)
  .option("--seconds <number>", "how long the run lasts, joining included", parseCount, 30)
  .action(loadTest);

await program.parseAsync();

async function loadTest({ endpoint, clients, seconds }: Flags): Promise<void> {
  const server = endpoint ? undefined : await startDemo();
  const summary = await runBots({ endpoint: endpoint ?? server?.url, clients, seconds }).finally(server?.close);
  if (!summary) program.error("The bots ended without a summary.");
  else print(summary, clients, seconds);
}

async function startDemo(): Promise<FootfallServer> {
  return createServer({ world: await loadWorld(DEMO_MAP), port: 0, loadTest: true, log: "error" });
}

/** In a process of their own, since @colyseus/loadtest takes over the console and the arguments. */
async function runBots({ endpoint, clients, seconds }: Flags): Promise<Summary | undefined> {
  const flags = ["--room=region", `--endpoint=${endpoint}`, `--numClients=${clients}`, `--seconds=${seconds}`];
  const dashboard = process.stdout.isTTY ? "inherit" : "ignore";
  const bots = fork(new URL("bots.ts", import.meta.url), flags, { stdio: [dashboard, dashboard, "inherit", "ipc"] });
  let summary: Summary | undefined;
  await once(
    bots.once("message", (message: Summary) => (summary = message)),
    "close",
  );
  return summary;
}

function print({ joined, outcomes, failures }: Summary, clients: number, seconds: number): void {
  const ended = Object.values(outcomes).reduce((sum, count) => sum + count, 0);
  console.log(`${joined} of ${clients} bots joined, and ${ended} requests ended in ${seconds} s.`);
  for (const [outcome, count] of Object.entries(outcomes).sort(([, a], [, b]) => b - a)) {
    console.log(`${String(count).padStart(8)}  ${outcome}`);
  }
  for (const [failure, count] of Object.entries(failures)) console.error(`${count} failed: ${failure}`);
  if (joined < clients || Object.keys(failures).length > 0) process.exitCode = 1;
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
