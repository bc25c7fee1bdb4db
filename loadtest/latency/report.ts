import { mean, quantile, rounded } from "../routes/timing.ts";
import type { Scenario, Tallies } from "./scenarios.ts";
import type { Tally } from "./tally.ts";

const MAX_CORRECTION_M = 0.15;

type Table = Record<string, Record<string, string | number>>;

const largest = (values: readonly number[]): number => values.reduce((most, value) => Math.max(most, value), 0);
const metres = (value: number): string => value?.toFixed(3);

/** Collects the figures, and holds each that has a target against it. */
export class Report {
  readonly misses: string[] = [];
  private readonly own: Table = {};
  private readonly others: Table = {};
  private readonly straightWalks: Table = {};

  addScenario(roundTripMs: number, { name, mounted, errorShare }: Scenario, { footfall, textbook }: Tallies): void {
    const row = `${name}, ${roundTripMs} ms`;
    const both = (figure: (tally: Tally) => string | number): string => `${figure(footfall)} (${figure(textbook)})`;
    const correctionM = quantile(footfall.correctionsM, 0.95);
    const share = mean(footfall.errorsM) / mean(textbook.errorsM);
    this.own[row] = {
      starts: footfall.firstMotionFrames.length,
      "first motion, median": both(({ firstMotionFrames }) => quantile(firstMotionFrames, 0.5)),
      worst: both(({ firstMotionFrames }) => largest(firstMotionFrames)),
      answers: footfall.correctionsM.length,
      "correction p95": metres(correctionM),
      "frames in a wall": both(({ framesInWalls }) => framesInWalls),
    };
    this.others[row] = {
      "mean error": both(({ errorsM }) => metres(mean(errorsM))),
      share: rounded(share),
      p99: both(({ errorsM }) => metres(quantile(errorsM, 0.99))),
      "overshoot, mean": both(({ overshootsM }) => metres(mean(overshootsM))),
      worst: both(({ overshootsM }) => metres(largest(overshootsM))),
      "largest step": both(({ largestStepM }) => metres(largestStepM)),
    };
    this.expect(largest(footfall.firstMotionFrames) === 1, `${row}: first motion within one frame`);
    this.expect(mounted || correctionM < MAX_CORRECTION_M, `${row}: corrections under ${MAX_CORRECTION_M} m at p95`);
    this.expect(share <= errorShare, `${row}: others' mean error at most ${rounded(errorShare)} of the textbook's`);
    this.expect(footfall.framesInWalls === 0, `${row}: no frame in a wall`);
  }

  addStraightWalks(roundTripMs: number, backwardSteps: readonly { fps: number; count: number }[]): void {
    const row = `${roundTripMs} ms`;
    this.straightWalks[row] = Object.fromEntries(backwardSteps.map(({ fps, count }) => [`${fps} fps`, count]));
    for (const { fps, count } of backwardSteps) this.expect(count === 0, `${row}: no backward step at ${fps} fps`);
  }

  print(): void {
    console.log("\nIn frames and metres, with the textbook client's figures in brackets.");
    console.log(`\nOne's own character. Targets: 1 frame; under ${MAX_CORRECTION_M} m on foot; no frame in a wall.`);
    console.table(this.own);
    console.log("Others. Target: a share of at most a third for clicks, and half for keys and horse.");
    console.table(this.others);
    console.log("Backward steps on a straight walk and stop. Target: none.");
    console.table(this.straightWalks);
    console.log(this.misses.length === 0 ? "Every target is met." : `Missed:\n  ${this.misses.join("\n  ")}`);
  }

  private expect(isMet: boolean, target: string): void {
    if (!isMet) this.misses.push(target);
  }
}
