// A server under load, in a process of its own so that its CPU and memory are its alone.
import { createServer, loadWorld } from "footfall";
import { type Scenario, settingsOf } from "./scenarios.ts";
import { startStockServer } from "./stock-server.ts";

export interface ServerJob {
  readonly scenario: Scenario;
  readonly map: string;
  readonly data: string;
  /** Set for the baseline. */
  readonly stockPatchMs?: number;
  readonly redisUrl?: string;
  readonly databaseUrl?: string;
  readonly spreadAbove?: number;
}

export interface Usage {
  /** Of all its threads. */
  readonly cpuMs: number;
  readonly residentMb: number;
}

const { scenario, map, stockPatchMs, ...settings }: ServerJob = JSON.parse(process.argv[2]);
const world = await loadWorld(map);
const server = stockPatchMs
  ? await startStockServer(world, stockPatchMs)
  : await createServer({ ...settingsOf(scenario), ...settings, world });

process.on("message", (order) => {
  if (order === "stop") void server.close().then(() => process.exit());
  const { user, system } = process.cpuUsage();
  process.send?.({ cpuMs: (user + system) / 1000, residentMb: process.memoryUsage.rss() / 2 ** 20 } satisfies Usage);
});
process.on("disconnect", () => process.exit());
process.send?.(server.url);
