import type { Run } from "./run.ts";
import type { ScenarioName } from "./scenarios.ts";

const TICK_MS = 200;

export type Verdict = readonly [target: string, holds: boolean, measured: string];

const share = (what: string, ours: number, theirs: number, most: number): Verdict => [
  what,
  ours / theirs <= most,
  `${(ours / theirs).toFixed(2)} of it`,
];
const answers = ({ answerMs: { p95 } }: Run, most: number): Verdict => [
  `answers under ${most} ms at p95`,
  p95 < most,
  `${p95.toFixed(1)} ms`,
];
const none = ({ counts }: Run, ...events: string[]): Verdict => [
  `none ${events.join(", ")}`,
  events.every((event) => !counts[event]),
  events.map((event) => counts[event] ?? 0).join(", "),
];

/** The mean of the last quarter over that of the second. */
function memoryGrowth({ samples }: Run): number {
  const quarter = (index: number): number => {
    const part = samples.slice((index * samples.length) / 4, ((index + 1) * samples.length) / 4);
    return part.reduce((sum, { residentMb }) => sum + residentMb, 0) / part.length;
  };
  return quarter(3) / quarter(1) - 1;
}

export const peakMb = ({ samples }: Run): number => Math.max(...samples.map(({ residentMb }) => residentMb));

const TARGETS: Record<ScenarioName, (runs: readonly Run[]) => Verdict[]> = {
  town: ([ours, fast, slow]) =>
    (["microsecondsPerPlayerSecond", "kilobytesPerSecond"] as const).flatMap((figure) => {
      const what = figure === "kilobytesPerSecond" ? "bytes" : "CPU";
      if (!fast || !slow) return [];
      return [
        share(`${what} at most half of the 50 ms baseline's`, ours[figure], fast[figure], 0.5),
        share(`${what} below the 200 ms baseline's`, ours[figure], slow[figure], 1),
        share(`goal: ${what} half of the 200 ms baseline's`, ours[figure], slow[figure], 0.5),
      ];
    }),
  capacity: ([run]) => [
    answers(run, 10),
    ["under 600 MB", peakMb(run) < 600, `${peakMb(run).toFixed(0)} MB`],
    ["memory flat within 5%", memoryGrowth(run) < 0.05, `${(memoryGrowth(run) * 100).toFixed(1)}%`],
  ],
  square: ([run]) => [
    answers(run, 25),
    [
      "ticks within a tenth of their time at p95",
      (run.tickGapMs?.p95 ?? Infinity) <= 1.1 * TICK_MS,
      `${run.tickGapMs?.p95.toFixed(0)} ms apart`,
    ],
  ],
  restart: ([run]) => [
    [
      "all in within 15 s",
      (run.rush?.allInSeconds ?? Infinity) <= 15,
      `${run.rush?.admitted} in ${run.rush?.allInSeconds?.toFixed(1).concat(" s") ?? "the whole run"}`,
    ],
    answers(run, TICK_MS),
  ],
  launch: ([run]) => [
    [
      "a queue whose places never get worse",
      Boolean(run.rush?.queued) && run.rush?.placesLost === 0,
      `${run.rush?.queued} queued, ${run.rush?.admitted} let in`,
    ],
    ["those already playing cross borders", run.counts.crossings > 0, `${run.counts.crossings ?? 0} crossings`],
  ],
  cluster: ([one, ...more]) =>
    more.map((run) =>
      share(
        `${run.name}: CPU at most 1.3 times one process's`,
        run.microsecondsPerPlayerSecond,
        one.microsecondsPerPlayerSecond,
        1.3,
      ),
    ),
};

export const verdictsOn = (scenario: ScenarioName, runs: readonly Run[]): Verdict[] => [
  ...TARGETS[scenario](runs),
  ...runs
    .filter(({ counts }) => counts.checked)
    .flatMap((run) => [none(run, "dropped", "busy"), none(run, "unseen", "misplaced", "in a wall")]),
];
