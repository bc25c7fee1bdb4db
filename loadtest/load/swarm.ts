import type { World } from "../../src/maps/world.ts";
import type { Point } from "../../src/world/geometry.ts";
import { seededRandom } from "../../src/world/random.ts";
import { RawBot } from "./raw-bot.ts";
import { GOAL_INTERVAL_MS, isOnKeys, nextGoal, nextHeading, type Scenario, TURN_INTERVAL_MS } from "./scenarios.ts";
import { Tally } from "./tally.ts";
import { Witness } from "./witness.ts";

const CHECK_INTERVAL_MS = 4000;
const WITNESSES = 8;
/** How many of the first players join at a time. */
const JOINING = 32;

/** Calls `act` for each index in turn, once a period, on a schedule that no slowness on either side can stretch. */
class Rota {
  private readonly count: number;
  private readonly stepMs: number;
  private readonly act: (index: number, dueAt: number) => void;
  private readonly startedAt = performance.now();
  private turn = 0;

  constructor(count: number, periodMs: number, act: Rota["act"]) {
    this.count = count;
    this.stepMs = periodMs / count;
    this.act = act;
  }

  run(now: number): void {
    for (let dueAt = this.dueAt(); this.count > 0 && dueAt <= now; dueAt = this.dueAt())
      this.act(this.turn++ % this.count, dueAt);
  }

  /** On whole milliseconds, which is all that a timer can keep to. */
  private dueAt(): number {
    return this.startedAt + Math.ceil(this.turn * this.stepMs);
  }
}

export interface Rush {
  /** Seconds until the last was in; absent if some are still waiting. */
  allInSeconds?: number;
  admitted: number;
  /** How many were told a place in the queue, and how often a place got worse. */
  queued: number;
  placesLost: number;
}

/** All of a scenario's players. */
export class Swarm {
  readonly tally = new Tally();
  readonly bots: RawBot[];
  private readonly scenario: Scenario;
  private readonly world: World;
  private readonly urls: readonly string[];
  private readonly isStock: boolean;
  private readonly random = seededRandom(1);
  private readonly witnesses: Witness[] = [];
  /** The newcomers' figures are kept apart from those of the players who were in before. */
  private readonly newcomersTally = new Tally();

  constructor(scenario: Scenario, world: World, urls: readonly string[], isStock: boolean) {
    this.scenario = scenario;
    this.world = world;
    this.urls = urls;
    this.isStock = isStock;
    const { players, newcomers = 0 } = scenario;
    this.bots = Array.from(
      { length: players + newcomers },
      (_, index) =>
        new RawBot(new URL(urls[index % urls.length]), index, index < players ? this.tally : this.newcomersTally),
    );
  }

  get bytesRead(): number {
    return this.bots.reduce((sum, bot) => sum + bot.bytesRead, 0);
  }

  get playing(): number {
    return this.bots.filter(({ isIn }) => isIn).length + this.witnesses.length;
  }

  /** Everyone starts moving as soon as they are in. The newcomers only get their tokens. */
  async enter(onProgress: (done: number) => void): Promise<void> {
    this.play();
    const waiting = this.bots.entries();
    let done = 0;
    const admit = async (): Promise<void> => {
      for (const [index, bot] of waiting) {
        if (!this.isStock) await bot.logIn(`Bot ${index}`);
        if (index < this.scenario.players) await bot.join();
        onProgress(++done / this.bots.length);
      }
    };
    await Promise.all(Array.from({ length: JOINING }, admit));
    while (!this.isStock && this.witnesses.length < WITNESSES)
      this.witnesses.push(await Witness.join(this.urls[0], this.tally));
  }

  /** Sends every newcomer in at once. What it gives is filled in as they go. */
  rush(): Rush {
    const rush: Rush = { admitted: 0, queued: 0, placesLost: 0 };
    const newcomers = this.bots.slice(this.scenario.players);
    const startedAt = performance.now();
    const enter = async (bot: RawBot): Promise<void> => {
      let best: number | undefined;
      await bot.join((place) => {
        if (best === undefined) rush.queued++;
        else if (place > best) rush.placesLost++;
        best = place;
      });
      if (++rush.admitted === newcomers.length) rush.allInSeconds = (performance.now() - startedAt) / 1000;
    };
    // A few at a time, so that this process keeps to its schedule meanwhile: all are on their way within 2 s or so.
    const next = (): void => {
      for (const bot of waiting.splice(0, 10)) enter(bot).catch(() => this.tally.count("failed joins"));
      if (waiting.length > 0) setImmediate(next);
    };
    const waiting = [...newcomers];
    next();
    return rush;
  }

  private play(): void {
    const { scenario, bots, random, witnesses } = this;
    const [ground] = this.world.terrain.surfaces;
    const anywhere = this.world.navigator.largestArea()?.randomSpot(random) ?? this.world.spawnSpot(random);
    const isOpen = (point: Point): boolean =>
      this.world.navigator.connected(anywhere, { ...point, surface: 0 }, "land");
    const steerers = bots.filter((_, index) => isOnKeys(scenario, index));
    const clickers = bots.filter((_, index) => !isOnKeys(scenario, index));
    const each = (group: RawBot[], periodMs: number, act: (bot: RawBot, dueAt: number) => void): Rota =>
      new Rota(group.length, periodMs, (index, dueAt) => group[index].isIn && act(group[index], dueAt));

    const rotas = [
      each(clickers, GOAL_INTERVAL_MS, (bot, dueAt) =>
        bot.request("move", { ...nextGoal(scenario, bot.position(), isOpen, random), sprint: true }, dueAt),
      ),
      each(steerers, TURN_INTERVAL_MS, (bot, dueAt) =>
        bot.request("steer", { heading: nextHeading(random), forward: 1, turn: 0, sprint: true }, dueAt),
      ),
      new Rota(WITNESSES, GOAL_INTERVAL_MS, (index) => {
        const me = witnesses[index]?.me;
        void me?.moveTo(nextGoal(scenario, me.pose(), isOpen, random), { sprint: true });
      }),
      new Rota(WITNESSES, CHECK_INTERVAL_MS, (index) => witnesses[index]?.check(bots, ground)),
    ];
    setInterval(() => {
      for (const rota of rotas) rota.run(performance.now());
    }, 1);
  }
}
