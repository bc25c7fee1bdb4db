import { setTimeout as sleep } from "node:timers/promises";
import { logIn } from "../../src/sdk/connect.ts";
import { Player } from "../../src/sdk/player.ts";
import { systemClock } from "../../src/sdk/system-clock.ts";
import { ahead, grow, nearestIn, type Point } from "../../src/world/geometry.ts";
import { type Random, seededRandom } from "../../src/world/random.ts";
import { type Books, OutcomeLog, StampCard } from "./books.ts";
import { BotNetwork } from "./bot-network.ts";

const MEAN_PAUSE_MS = 6000;
const GOAL_RANGE_M = 30;
const SIGHTED_ONE_IN = 20;
const JOIN_ATTEMPTS = 3;
const SHARE = { keys: 0.1, stamp: 0.5, give: 0.05 };

/** A player on the real SDK, who runs about, collects stamps and gives coins away. */
export class Bot {
  readonly me: Player;
  readonly card: StampCard;
  /** Requests and actions that have not ended yet. */
  open = 0;
  /** Set while it is reconnecting. */
  outSince: number | undefined;
  stoppedAt: Point | undefined;
  private readonly books: Books;
  private readonly random: Random;
  private isActing = false;
  private isPlaying = true;

  private constructor(me: Player, books: Books, random: Random) {
    this.me = me;
    this.books = books;
    this.random = random;
    this.card = new StampCard(books);
    me.on("reconnecting", () => (this.outSince = performance.now()));
    me.on("reconnected", () => {
      books.work.rejoins++;
      books.outagesMs.push(performance.now() - (this.outSince ?? 0));
      this.outSince = undefined;
    });
    me.on("disconnect", ({ reason }) => {
      if (reason !== "left") books.faults["players disconnected for good"]++;
      this.outSince = undefined;
    });
  }

  static async join(url: string, index: number, books: Books): Promise<Bot> {
    const server = new URL(url);
    const { token, ...identity } = await logIn(server, { name: `Bot ${index}` });
    const isBlind = index % SIGHTED_ONE_IN > 0;
    const network = new BotNetwork(server, { token, outcomes: new OutcomeLog(books), isBlind });
    for (let attempt = 1; ; attempt++) {
      const me = new Player({ network, clock: systemClock, identity, token, prediction: false, rejoinMs: 30_000 });
      try {
        await me.ready;
        return new Bot(me, books, seededRandom(index + 1));
      } catch (cause) {
        if (attempt === JOIN_ATTEMPTS) throw new Error("A bot cannot join. Is the machine too busy?", { cause });
      }
    }
  }

  async play(others: readonly Bot[]): Promise<void> {
    const { me, random } = this;
    while (me.isInGame) {
      await sleep(2 * MEAN_PAUSE_MS * random(), undefined, { ref: false });
      if (!this.isPlaying) return;
      const heading = 2 * Math.PI * random();
      const goal = nearestIn(grow(me.room.bounds, -1), ahead(me.pose(), heading, GOAL_RANGE_M * Math.sqrt(random())));
      void this.track(random() < SHARE.keys ? me.steer({ heading, sprint: true }) : me.moveTo(goal, { sprint: true }));
      const taker = others[Math.floor(random() * others.length)];
      if (random() < SHARE.give && taker !== this) void this.track(this.give(taker));
      if (random() < SHARE.stamp && !this.isActing && this.outSince === undefined) void this.track(this.stamp());
    }
  }

  async stop(): Promise<void> {
    this.isPlaying = false;
    const { outcome, pose } = await this.track(this.me.stop());
    // One that went down with its connection tells only where the client thought the character was.
    if (outcome === "disconnected" && this.me.isInGame) return this.stop();
    this.stoppedAt = pose;
  }

  private async stamp(): Promise<void> {
    this.isActing = true;
    this.card.stamp((await this.me.act("stamp")).result as number | undefined);
    this.isActing = false;
  }

  private async give({ me: taker }: Bot): Promise<void> {
    if ((await this.me.act("give", { input: taker.id })).result) this.books.work.gifts++;
  }

  private track<Result>(request: Promise<Result>): Promise<Result> {
    this.open++;
    this.books.work.requests++;
    return request.finally(() => this.open--);
  }
}
