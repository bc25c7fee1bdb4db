import { type ChildProcess, fork } from "node:child_process";
import { on, once } from "node:events";
import { Presets, SingleBar } from "cli-progress";
import { Redis } from "ioredis";
import type { BotsJob, BotsNews, BotsResult } from "./bots-process.ts";
import type { ServerJob, Usage } from "./server-process.ts";

const SAMPLE_MS = 1000;

export interface Sample {
  readonly second: number;
  readonly cores: number;
  readonly residentMb: number;
}

export interface Run extends BotsResult {
  readonly name: string;
  /** All the servers' and Redis's. */
  readonly cores: number;
  readonly microsecondsPerPlayerSecond: number;
  readonly samples: readonly Sample[];
}

const start = (file: string, job: object, flags: readonly string[] = []): ChildProcess =>
  fork(new URL(file, import.meta.url), [JSON.stringify(job)], { execArgv: [...process.execArgv, ...flags] });

/** Rejects if the process ends instead. */
async function nextMessage<Message>(child: ChildProcess): Promise<Message> {
  for await (const [message] of on(child, "message", { close: ["exit"] })) return message;
  throw new Error("A process of the benchmark has ended early.");
}

/** Plays one scenario against fresh servers. `profile` is a folder for their CPU profiles. */
export async function run(name: string, job: ServerJob, { processes = 1, profile = "" } = {}): Promise<Run> {
  await using cleanup = new AsyncDisposableStack();
  const servers: ChildProcess[] = [];
  const urls: string[] = [];
  while (servers.length < processes) {
    const server = start("server-process.ts", job, profile ? ["--cpu-prof", `--cpu-prof-dir=${profile}`] : []);
    const exit = once(server, "exit");
    cleanup.defer(async () => {
      if (server.connected) server.send("stop");
      await exit;
    });
    servers.push(server);
    urls.push(await nextMessage(server));
  }
  const redis = job.redisUrl ? cleanup.adopt(new Redis(job.redisUrl), (client) => client.disconnect()) : undefined;
  const { scenario, map, stockPatchMs } = job;
  const bots = start("bots-process.ts", { scenario, map, urls, isStock: stockPatchMs !== undefined } satisfies BotsJob);
  cleanup.defer(() => void bots.kill());

  const bar = new SingleBar(
    {
      format: `${name}: {stage} {bar} {percentage}%`,
      clearOnComplete: true,
      noTTYOutput: true,
      notTTYSchedule: 30_000,
    },
    Presets.shades_classic,
  );
  bar.start(1, 0, { stage: "joining" });
  cleanup.defer(() => bar.stop());
  const readings: Reading[] = [];
  let sampling = Promise.resolve();
  const sample = (): Promise<void> =>
    (sampling = sampling.then(async () => void readings.push(await read(servers, redis))));

  for await (const [news] of on(bots, "message", { close: ["exit"] }) as AsyncIterable<[BotsNews]>) {
    if ("joined" in news) bar.update(news.joined);
    if ("measuring" in news) {
      void sample();
      const timer = setInterval(() => {
        void sample();
        bar.update(readings.length / scenario.seconds, { stage: "measuring" });
      }, SAMPLE_MS);
      cleanup.defer(() => clearInterval(timer));
    }
    if ("result" in news) {
      await sample();
      return summarise(name, news.result, readings);
    }
  }
  throw new Error("The bots ended without a result.");
}

interface Reading extends Usage {
  readonly time: number;
}

async function read(servers: readonly ChildProcess[], redis: Redis | undefined): Promise<Reading> {
  const usages = await Promise.all(servers.map((server) => server.send("usage") && nextMessage<Usage>(server)));
  const sum = (figure: keyof Usage): number => usages.reduce((total, usage) => total + (usage ? usage[figure] : 0), 0);
  const redisSeconds = [...((await redis?.info("cpu")) ?? "").matchAll(/^used_cpu_(?:sys|user):(.*)$/gm)].map(
    ([, value]) => Number(value),
  );
  const cpuMs = redisSeconds.reduce((total, seconds) => total + seconds * 1000, sum("cpuMs"));
  return { time: performance.now(), cpuMs, residentMb: sum("residentMb") };
}

function summarise(name: string, result: BotsResult, readings: readonly Reading[]): Run {
  const coresBetween = (a: Reading, b: Reading): number => (b.cpuMs - a.cpuMs) / (b.time - a.time);
  const cores = coresBetween(readings[0], readings[readings.length - 1]);
  const samples = readings.slice(1, -1).map((reading, index) => ({
    second: Math.round((reading.time - readings[0].time) / 1000),
    cores: coresBetween(readings[index], reading),
    residentMb: reading.residentMb,
  }));
  return { name, ...result, cores, microsecondsPerPlayerSecond: (cores * 1e6) / result.playing, samples };
}
