import { InvalidArgumentError, Option, program } from "commander";
import { INVARIANTS, type Invariant, Violation } from "./checker/violation.ts";
import { PLANTED_FAULTS } from "./planted-faults.ts";
import { playSeed, type Report } from "./play/play-seed.ts";

const DEFAULTS = { players: 12, minutes: 10, plant: undefined };

interface Options {
  readonly seed?: number;
  readonly from: number;
  readonly hours: number;
  readonly players: number;
  readonly minutes: number;
  readonly plant?: Invariant;
  readonly story?: boolean;
  readonly keepGoing?: boolean;
}

function positive(text: string): number {
  const value = Number(text);
  if (!(value > 0 && Number.isFinite(value))) throw new InvalidArgumentError("It must be a number above 0.");
  return value;
}

function whole(text: string): number {
  if (!Number.isSafeInteger(positive(text))) throw new InvalidArgumentError("It must be a whole number.");
  return Number(text);
}

function replayCommand(seed: number, options: Options): string {
  const changed = (["players", "minutes", "plant"] as const).filter((name) => options[name] !== DEFAULTS[name]);
  return [`npm run sim -- --seed ${seed}`, ...changed.map((name) => `--${name} ${options[name]}`)].join(" ");
}

function describe({ time, error }: NonNullable<Report["failure"]>): string {
  if (error instanceof Violation)
    return `at ${time} s it is not so that ${INVARIANTS[error.invariant]}.\n  ${error.message}`;
  return `at ${time} s something threw.\n  ${error instanceof Error ? error.stack : error}`;
}

async function sweep(options: Options): Promise<void> {
  const { players, minutes, story, keepGoing } = options;
  const planted = options.plant && PLANTED_FAULTS[options.plant];
  planted?.plant();
  if (planted) console.log(`Planted: ${planted.fault}.`);
  const tally: Record<string, number> = {};
  let [hours, seeds, failures] = [0, 0, 0];
  do {
    const seed = options.seed ?? options.from + seeds;
    const report = await playSeed({ seed, players, minutes, print: story ? console.log : undefined });
    [hours, seeds] = [hours + report.playerHours, seeds + 1];
    for (const [what, count] of Object.entries(report.tally)) tally[what] = (tally[what] ?? 0) + count;
    if (report.failure) {
      failures++;
      console.log(`seed ${seed} FAILED: ${describe(report.failure)}\n  Replay it: ${replayCommand(seed, options)}`);
    } else {
      console.log(`seed ${seed} passed, digest ${report.digest}, ${hours.toFixed(1)} player-hours so far`);
    }
  } while (options.seed === undefined && hours < options.hours && (failures === 0 || keepGoing));

  const { user, system } = process.cpuUsage();
  const counts = Object.entries(tally).map(([what, count]) => `${what} ${count}`);
  console.log(`\n${counts.sort().join(", ")}\n`);
  console.log(
    `${failures} of ${seeds} seeds failed, in ${hours.toFixed(1)} player-hours and ${((user + system) / 1e6).toFixed(0)} s of CPU.`,
  );
  process.exitCode = failures > 0 ? 1 : 0;
}

await program
  .name("npm run sim --")
  .description("Plays the real servers and clients under faults, on a simulated clock, and checks what must hold.")
  .addOption(new Option("--seed <number>", "play this seed alone").argParser(whole).conflicts(["from", "hours"]))
  .option("--from <number>", "the first seed", whole, 1)
  .option("--hours <number>", "play seeds until this many player-hours are done", positive, 20)
  .option("--players <number>", "in each seed", whole, DEFAULTS.players)
  .option("--minutes <number>", "of play under faults in each seed", positive, DEFAULTS.minutes)
  .addOption(
    new Option("--plant <fault>", "break the real code, to see the checker fail").choices(Object.keys(PLANTED_FAULTS)),
  )
  .option("--story", "print all that happens")
  .option("--keep-going", "go on after a seed fails")
  .action(sweep)
  .parseAsync();
