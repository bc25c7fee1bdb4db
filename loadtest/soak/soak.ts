import { setTimeout as sleep } from "node:timers/promises";
import type { SavedCharacter } from "../../src/storage/records.ts";
import { distance } from "../../src/world/geometry.ts";
import { Books } from "./books.ts";
import { Bot } from "./bot.ts";
import { type Fleet, PROCESSES, type Sample } from "./fleet.ts";
import { FIRST_COINS } from "./game.ts";

/** How many join at a time. */
const JOINING = 16;
const SAMPLES_PER_LIFE = 9;
/** Long enough for the others to hear of a new process, or for clients to notice a frozen one. */
const NOTICE_MS = { newProcess: 1500, frozenProcess: 8000 };
const PATIENCE_MS = 40_000;
/** A character that is between two rooms is in neither's count. */
const HANDOVERS_END_MS = 3000;
const STORED_WITHIN_M = 0.05;

/** The stages of a soak, and the audits between them. */
export class Soak {
  readonly books = new Books();
  readonly lives: Sample[][] = [];
  private readonly fleet: Fleet;
  private readonly bots: Bot[] = [];

  constructor(fleet: Fleet) {
    this.fleet = fleet;
  }

  async enter(players: number, onProgress: (joined: number) => void): Promise<void> {
    const { bots, fleet, books } = this;
    const waiting = new Array(players).keys();
    const admit = async (): Promise<void> => {
      for (const index of waiting) {
        const bot = await Bot.join(fleet.url, index, books);
        bots.push(bot);
        void bot.play(bots);
        onProgress(bots.length);
      }
    };
    await Promise.all(Array.from({ length: JOINING }, admit));
  }

  /** Lets the present processes run until a time of `performance.now()`. */
  async live(until: number, onSample: (sample: Sample) => void): Promise<void> {
    const samples: Sample[] = [];
    for (let left = SAMPLES_PER_LIFE; left > 0; left--) {
      await sleep(Math.max(0, until - performance.now()) / left);
      const sample = await this.fleet.sample();
      samples.push(sample);
      this.auditTotals(await this.fleet.stored());
      onSample(sample);
    }
    this.lives.push(samples);
    this.books.work.handovers += samples[SAMPLES_PER_LIFE - 1].handovers;
  }

  /** Replaces each process in turn. The new one starts first, so that it gets the old one's rooms. */
  async roll(signal: NodeJS.Signals): Promise<void> {
    for (let count = 0; count < PROCESSES; count++) {
      await this.fleet.addProcess();
      await sleep(NOTICE_MS.newProcess);
      await this.fleet.endOldest(signal);
      await sleep(signal === "SIGSTOP" ? NOTICE_MS.frozenProcess : NOTICE_MS.newProcess);
      await this.untilAll(({ outSince }) => outSince === undefined);
    }
  }

  /** Everyone stops and is counted; then the servers stop under them, and must have saved it all. */
  async finish(): Promise<void> {
    const { bots, fleet } = this;
    const { faults } = this.books;
    for (const bot of bots) void bot.stop();
    await this.untilAll(({ open }) => open === 0);
    faults["requests with no outcome"] = bots.reduce((sum, { open }) => sum + open, 0);
    await sleep(HANDOVERS_END_MS);
    faults["characters missing or doubled in the rooms"] = Math.abs((await fleet.sample()).players - bots.length);

    for (const { me } of bots) me.once("reconnecting", () => queueMicrotask(() => me.leave()));
    await Promise.all(Array.from({ length: PROCESSES }, () => fleet.endOldest("SIGTERM")));
    const stored = await fleet.stored();
    this.auditTotals(stored);
    for (const { me, card, stoppedAt } of bots) {
      const record = stored.get(me.id);
      card.check(Number(record?.fields.values.stamps ?? 0));
      const isInPlace = record && stoppedAt && distance(record, stoppedAt) < STORED_WITHIN_M;
      if (!isInPlace) faults["characters stored away from where they stopped"]++;
    }
    faults["warnings and errors in the servers' logs"] = fleet.complaints.length;
  }

  async leave(): Promise<void> {
    await Promise.all(this.bots.map(({ me }) => me.leave()));
  }

  /** These hold at every instant. The worst is kept. */
  private auditTotals(stored: Map<string, SavedCharacter>): void {
    const { faults } = this.books;
    const note = (fault: keyof typeof faults, excess: number): unknown =>
      (faults[fault] = Math.max(faults[fault], Math.abs(excess)));
    const coins = stored.values().reduce((sum, { fields }) => sum + Number(fields.values.coins), 0);
    note("characters missing or doubled in the database", stored.size - this.bots.length);
    note("coins lost or doubled", coins - this.bots.length * FIRST_COINS);
  }

  /** It gives up quietly: the audits will tell who is not there. */
  private async untilAll(isDone: (bot: Bot) => boolean): Promise<void> {
    const deadline = performance.now() + PATIENCE_MS;
    while (!this.bots.every(isDone) && performance.now() < deadline) await sleep(100);
  }
}
