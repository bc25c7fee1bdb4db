// The players, in a process of their own. It plays one run, tells the parent as it goes, and ends.
import { setTimeout as sleep } from "node:timers/promises";
import { loadWorld } from "footfall";
import { tuneHeap } from "../../src/server/heap.ts";
import type { Scenario } from "./scenarios.ts";
import { type Rush, Swarm } from "./swarm.ts";
import type { Spread } from "./tally.ts";

/** Long enough for everyone to be moving, and for the joins to have been cleared away. */
const SETTLE_MS = 12_000;
const ENTER_MS = 90_000;

export interface BotsJob {
  readonly scenario: Scenario;
  readonly map: string;
  readonly urls: readonly string[];
  readonly isStock: boolean;
}

export interface BotsResult {
  readonly playing: number;
  readonly kilobytesPerSecond: number;
  readonly answers: number;
  readonly answerMs: Spread;
  readonly tickGapMs?: Spread;
  readonly counts: Record<string, number>;
  readonly rush?: Rush;
  /** Near 1, the bots rather than the server may be what is slow. */
  readonly botCores: number;
}

export type BotsNews = { readonly joined: number } | { readonly measuring: true } | { readonly result: BotsResult };

const tell = (news: BotsNews): unknown => process.send?.(news);
const { scenario, map, urls, isStock }: BotsJob = JSON.parse(process.argv[2]);
process.on("disconnect", () => process.exit());
// This process's own pauses count against the server.
tuneHeap();

const swarm = new Swarm(scenario, await loadWorld(map), urls, isStock);
const giveUp = setTimeout(() => {
  console.error(`\nOnly ${swarm.playing} players were in after ${ENTER_MS / 1000} s: the server is overloaded.`);
  process.exit(1);
}, ENTER_MS);
await swarm.enter((joined) => tell({ joined }));
clearTimeout(giveUp);
await sleep(SETTLE_MS);

const { tally } = swarm;
const dropped = tally.counts.dropped ?? 0;
const before = { bytes: swarm.bytesRead, cpu: process.cpuUsage(), time: performance.now() };
tally.reset();
tell({ measuring: true });
const rush = scenario.newcomers ? swarm.rush() : undefined;
await sleep(scenario.seconds * 1000);

const seconds = (performance.now() - before.time) / 1000;
const { user, system } = process.cpuUsage(before.cpu);
tell({
  result: {
    playing: swarm.playing,
    kilobytesPerSecond:
      (swarm.bytesRead - before.bytes) / 1000 / seconds / swarm.bots.filter(({ isIn }) => isIn).length,
    answers: tally.answers.count,
    answerMs: tally.answers.spread(),
    tickGapMs: tally.tickGaps.count > 0 ? tally.tickGaps.spread() : undefined,
    counts: { ...tally.counts, dropped: dropped + (tally.counts.dropped ?? 0) },
    rush,
    botCores: (user + system) / 1e6 / seconds,
  },
});
