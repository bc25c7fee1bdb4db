import { seededRandom } from "../../src/world/random.ts";
import { Checker } from "../checker/checker.ts";
import { noFaults } from "../cluster/faults.ts";
import { Simulation } from "../cluster/simulation.ts";
import { Bot } from "./bot.ts";
import { Brawl, WOLVES } from "./brawl.ts";
import { Dice } from "./dice.ts";
import { makeMaps } from "./maps.ts";
import type { Stage } from "./stage.ts";
import { Story } from "./story.ts";
import { anyWeather, upsetSomething } from "./upsets.ts";

/** After this much play under faults, all is left to settle, and is judged. */
const STORM_MS = 120_000;
const WEATHER_MS = 30_000;
/** For each player, on average. */
const UPSET_MS = 20_000;
/** Longer than the longest pause, lease and walk together. */
const SETTLE_WITHIN_MS = 180_000;
/** Longer than a character waits for its player, and a room for anyone, together. */
const DRAIN_MS = 60_000;

export interface RunOptions {
  readonly seed: number;
  readonly players: number;
  /** Of play under faults. */
  readonly minutes: number;
  readonly print?: (line: string) => void;
}

export interface Report {
  /** Of play under faults, up to the failure if there was one. The calm spells do not count. */
  readonly playerHours: number;
  readonly digest: string;
  readonly tally: Readonly<Record<string, number>>;
  readonly failure?: { readonly time: string; readonly error: unknown };
}

/** One run, all of which follows from its seed: storms with a calm after each, and then everyone leaves. */
class Run implements Stage {
  readonly sim: Simulation;
  readonly dice: Dice;
  readonly story: Story;
  readonly checker: Checker;
  playedMs = 0;
  private readonly brawl: Brawl;
  private readonly bots: Bot[] = [];

  constructor({ seed, print }: RunOptions) {
    const dice = new Dice(seededRandom(seed));
    this.dice = dice;
    this.brawl = new Brawl(dice);
    this.sim = new Simulation(makeMaps(dice), {
      seed: dice.between(0, 2 ** 31),
      rules: this.brawl.rules,
      processes: dice.oneOf([1, 2, 2, 3, 3]),
      spreadAbove: dice.oneOf([0, 0, 6]),
      roomIdleMs: dice.oneOf([1000, 3000, 10_000]),
      inlineBudget: dice.oneOf([0, 300, 6000]),
      clockSkewMs: dice.oneOf([0, 2, 20]),
      keepsLogs: false,
    });
    this.story = new Story(this.sim, print);
    this.checker = new Checker(this.sim);
    this.sim.on("processStarted", ({ game }) => {
      for (const wolf of WOLVES) game.spawn(wolf);
    });
  }

  async play({ players, minutes }: RunOptions): Promise<void> {
    await this.sim.start();
    for (let number = 1; number <= players; number++) this.bots.push(new Bot(this, `p${number}`));
    while (this.playedMs < minutes * 60_000) {
      await this.storm(Math.min(this.playedMs + STORM_MS, minutes * 60_000));
      await this.calm();
    }
    for (const bot of this.bots) bot.quit();
    await this.sim.run(DRAIN_MS);
    this.checker.assertDrained();
  }

  private async storm(untilMs: number): Promise<void> {
    const { sim, dice, story, bots } = this;
    this.brawl.isTruce = false;
    for (const bot of bots) bot.play();
    for (let weatherEndsAt = 0; this.playedMs < untilMs; upsetSomething(this, bots)) {
      if (this.playedMs >= weatherEndsAt) {
        weatherEndsAt = this.playedMs + WEATHER_MS;
        story.tell("all", "weather", JSON.stringify(Object.assign(sim.faults, anyWeather(dice))));
        this.checker.assertBounded();
      }
      const ms = Math.min(dice.between(0, (2 * UPSET_MS) / bots.length), untilMs - this.playedMs);
      await sim.run(ms);
      this.playedMs += ms;
    }
  }

  private async calm(): Promise<void> {
    const { sim, story, bots } = this;
    story.tell("all", "calm");
    Object.assign(sim.faults, noFaults());
    this.brawl.isTruce = true;
    for (const bot of bots) bot.rest();
    await this.checker.assertSettles(SETTLE_WITHIN_MS, bots);
  }
}

export async function playSeed(options: RunOptions): Promise<Report> {
  const run = new Run(options);
  const { sim, story } = run;
  process.on("unhandledRejection", sim.fail);
  const failure = await run.play(options).then(
    () => undefined,
    (error: unknown) => ({ time: story.time, error }),
  );
  process.off("unhandledRejection", sim.fail);
  await sim.database.close();
  const playerHours = (options.players * run.playedMs) / 3_600_000;
  return { playerHours, digest: story.digest, tally: story.tally, failure };
}
