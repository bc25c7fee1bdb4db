import { mkdir, mkdtemp, mkdtempDisposable, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { rounded } from "../routes/timing.ts";
import { startPostgres, startRedis } from "../services.ts";
import { chartOf } from "./chart.ts";
import { type Run, run } from "./run.ts";
import { SCENARIOS, type Scenario, type ScenarioName } from "./scenarios.ts";
import type { ServerJob } from "./server-process.ts";
import { peakMb, verdictsOn } from "./targets.ts";
import { writeTownMap } from "./town-map.ts";

export interface LoadOptions {
  readonly players?: number;
  readonly seconds?: number;
  readonly map?: string;
  readonly baseline: boolean;
  readonly profile?: string;
  readonly out: string;
}

export async function benchLoad(names: readonly string[], options: LoadOptions): Promise<void> {
  const unknown = names.find((name) => !Object.hasOwn(SCENARIOS, name));
  if (unknown) throw new Error(`There is no scenario named ${unknown}. Try ${Object.keys(SCENARIOS).join(", ")}.`);
  // The servers run on their defaults, and never on a real game's services.
  delete process.env.REDIS_URL;
  delete process.env.DATABASE_URL;
  const all: Run[] = [];
  const verdicts: Record<string, { holds: boolean; measured: string }> = {};
  for (const name of names as ScenarioName[]) {
    const runs = await play(name, options);
    all.push(...runs);
    for (const [target, holds, measured] of verdictsOn(name, runs)) {
      const key = `${name}: ${target}`;
      if (verdicts[key]?.holds !== false) verdicts[key] = { holds, measured };
    }
  }
  console.table(Object.fromEntries(all.map((each) => [each.name, rowOf(each)])));
  console.table(verdicts);
  await mkdir(options.out, { recursive: true });
  await writeFile(join(options.out, "load.json"), JSON.stringify({ runs: all, verdicts }, null, 1));
  await writeFile(join(options.out, "load.svg"), chartOf(all));
  console.log(`Wrote load.json and load.svg in ${options.out}.`);
}

async function play(name: ScenarioName, options: LoadOptions): Promise<Run[]> {
  const given: Scenario = SCENARIOS[name];
  const scenario = { ...given, players: options.players ?? given.players, seconds: options.seconds ?? given.seconds };
  await using folder = await mkdtempDisposable(join(tmpdir(), "footfall-load-"));
  const map = options.map ?? join(folder.path, "town.map");
  if (!options.map) await writeTownMap(map, scenario.sideM);
  const { profile } = options;
  const jobWith = async (more: Partial<ServerJob>): Promise<ServerJob> => ({
    scenario,
    map,
    data: await mkdtemp(join(folder.path, "data-")),
    ...more,
  });

  const runs: Run[] = [];
  if (name === "cluster") {
    await using cleanup = new AsyncDisposableStack();
    const redis = cleanup.adopt(await startRedis(), ({ stop }) => stop());
    const postgres = cleanup.adopt(await startPostgres(), ({ stop }) => stop());
    for (const processes of [1, 2, 4]) {
      // The worst case: rooms are dealt out in turn, so most neighbours are in another process.
      const job = await jobWith({ redisUrl: redis.url, databaseUrl: await postgres.newDatabase(), spreadAbove: 0 });
      runs.push(await run(`${processes} on Redis`, job, { processes, profile }));
    }
    return runs;
  }
  runs.push(await run(name, await jobWith({}), { profile }));
  for (const stockPatchMs of name === "town" && options.baseline ? [50, 200] : []) {
    runs.push(await run(`town, stock at ${stockPatchMs} ms`, await jobWith({ stockPatchMs })));
  }
  return runs;
}

const rowOf = (each: Run): Record<string, number | undefined> => ({
  players: each.playing,
  cores: rounded(each.cores),
  "µs/player-s": rounded(each.microsecondsPerPlayerSecond),
  "KB/s": rounded(each.kilobytesPerSecond),
  "answer p50": rounded(each.answerMs.p50),
  p95: rounded(each.answerMs.p95),
  p99: rounded(each.answerMs.p99),
  "tick gap p95": each.tickGapMs && rounded(each.tickGapMs.p95),
  MB: Math.round(peakMb(each)),
  crossings: each.counts.crossings ?? 0,
  checks: each.counts.checked ?? 0,
  "bot cores": rounded(each.botCores),
});
