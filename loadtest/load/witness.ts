import { connect, type Player } from "footfall/client";
import { SWEEP_RADIUS } from "../../src/movement/plan-edits.ts";
import { MEDIA } from "../../src/world/cells.ts";
import { fits } from "../../src/world/collision.ts";
import { distance } from "../../src/world/geometry.ts";
import type { Surface } from "../../src/world/surface.ts";
import type { RawBot } from "./raw-bot.ts";
import type { Tally } from "./tally.ts";

/** Within sight, with room to spare for news that is still on its way. */
const SURELY_IN_SIGHT_M = 28;
/** How far a bot gets from where its last answer had it. */
const MAX_PLAN_M = 40;
/** Two people running opposite ways for a tick and a late patch. */
const MAX_ERROR_M = 4;
/** A newcomer is welcomed at once, and shown to others with their next patch. This is two ticks. */
const ARRIVAL_MS = 400;

/** A real `footfall/client` among the bots. It decodes the state, and holds it against what the bots were told. */
export class Witness {
  readonly me: Player;
  private readonly tally: Tally;

  private constructor(me: Player, tally: Tally) {
    this.me = me;
    this.tally = tally;
    let last: number | undefined;
    // Only a character that is moving is told of ticks, and each room has ticks of its own.
    const forget = (): void => {
      last = undefined;
    };
    me.on("plan", forget).on("reconnecting", () => tally.count("dropped"));
    me.on("progress", ({ time }) => {
      if (last !== undefined) tally.tickGaps.add(time - last);
      last = time;
    });
  }

  static async join(url: string, tally: Tally): Promise<Witness> {
    return new Witness(await connect(url, { name: "Witness", progress: true }), tally);
  }

  check(bots: readonly RawBot[], ground: Surface): void {
    const here = this.me.pose();
    const seen = new Map([...this.me.others()].map((other) => [other.id, other]));
    for (const bot of bots) {
      // Working out where thousands of bots are would hold up their requests, and count against the server.
      if (distance(here, bot.start) > SURELY_IN_SIGHT_M + MAX_PLAN_M) continue;
      const truth = bot.position();
      const isAnnounced = bot.isIn && performance.now() >= bot.enteredAt + ARRIVAL_MS;
      if (!isAnnounced || distance(here, truth) > SURELY_IN_SIGHT_M) continue;
      const drawn = seen.get(bot.id)?.pose();
      this.tally.count("checked");
      if (!drawn) this.tally.count("unseen");
      else if (distance(drawn, truth) > MAX_ERROR_M) this.tally.count("misplaced");
      else if (!fits(ground, MEDIA.land, drawn, SWEEP_RADIUS)) this.tally.count("in a wall");
    }
  }
}
