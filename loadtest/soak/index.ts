import { rounded } from "../routes/timing.ts";
import { printVerdicts } from "../verdicts.ts";
import { Fleet, type Sample } from "./fleet.ts";
import { Soak } from "./soak.ts";
import { level, missed, quantile, targetsOf } from "./verdict.ts";

const LIFE_SECONDS = 300;
/** Thinner than a town, so that one process can run all of the bots on the real SDK. */
const PLAYERS_PER_REGION = 20;
const REGION_M = 128;
const JOINS_PER_LINE = 250;
const COMPLAINTS_SHOWN = 10;

export interface SoakOptions {
  readonly players: number;
  readonly seconds: number;
  /** What ends each process. */
  readonly signal: NodeJS.Signals;
}

export async function benchSoak({ players, seconds, signal }: SoakOptions): Promise<void> {
  await using cleanup = new AsyncDisposableStack();
  const regionsASide = Math.max(2, Math.round(Math.sqrt(players / PLAYERS_PER_REGION)));
  const lives = Math.max(2, Math.round(seconds / LIFE_SECONDS));
  console.log(
    `${players} bots in ${regionsASide ** 2} regions for ${seconds} s, over ${lives} lives of two processes.`,
  );
  const fleet = await Fleet.start(regionsASide * REGION_M, cleanup);
  const soak = new Soak(fleet);
  cleanup.defer(() => soak.leave());
  await soak.enter(players, (joined) => joined % JOINS_PER_LINE === 0 && console.log(`${joined} have joined`));

  const startedAt = performance.now();
  const say = (words: string): void =>
    console.log(`${String(Math.round((performance.now() - startedAt) / 1000)).padStart(5)} s  ${words}`);
  for (let life = 1; life <= lives; life++) {
    if (life > 1) {
      say(`replacing each process, with ${signal}`);
      await soak.roll(signal);
    }
    await soak.live(startedAt + (life / lives) * seconds * 1000, (sample) => say(progressOf(soak, sample)));
  }
  await soak.finish();
  report(soak, fleet);
}

function progressOf({ books }: Soak, { players, liveMb, residentMb, redisMb }: Sample): string {
  const faults = Object.values(books.faults).reduce((sum, count) => sum + count);
  const memory = `${liveMb.toFixed(1)} MB live, ${residentMb.toFixed(0)} resident, Redis ${redisMb.toFixed(2)}`;
  return `${players} in rooms; ${books.work.requests} requests; ${faults} faults; ${memory}`;
}

function report({ books, lives }: Soak, { complaints }: Fleet): void {
  console.log("\nWork done");
  console.table([books.work]);
  const [median, p99, worst] = [0.5, 0.99, 1].map((share) => rounded(quantile(books.outagesMs, share) / 1000));
  console.log(`Seconds from losing a connection to playing again: median ${median}, p99 ${p99}, worst ${worst}`);
  console.log("\nMB at the end of each life, both processes together");
  const figures = ["liveMb", "residentMb", "redisMb"] as const;
  console.table(lives.map((life) => Object.fromEntries(figures.map((name) => [name, rounded(level(life, 2, name))]))));
  for (const line of complaints.slice(0, COMPLAINTS_SHOWN)) console.log(line);

  const targets = targetsOf(books, lives);
  printVerdicts(targets);
  const failures = missed(targets);
  console.log(failures.length === 0 ? "Passed." : `Failed: ${failures.join("; ")}.`);
  if (failures.length > 0) process.exitCode = 1;
}
