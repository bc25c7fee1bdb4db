// The scenario that run.ts starts. It sends its summary to that process.
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { cli, type Options } from "@colyseus/loadtest";
import { ahead, connect, grow, nearestIn, type Player } from "footfall/client";
import { type Random, seededRandom } from "../src/world/random.ts";

const CLICK_INTERVAL_MS = 3000;
const MAX_CLICK_M = 20;

type Counts = Record<string, number>;

export interface Summary {
  joined: number;
  /** By outcome and reason. */
  readonly outcomes: Counts;
  /** Joins that failed and connections that were lost, by cause. */
  readonly failures: Counts;
}

const summary: Summary = { joined: 0, outcomes: {}, failures: {} };

function count(counts: Counts, key: string): void {
  counts[key] = (counts[key] ?? 0) + 1;
}

async function join({ endpoint, clientId }: Options): Promise<void> {
  const me = await connect(endpoint, { name: `Bot ${clientId}` }).catch((error: Error) => {
    count(summary.failures, error.message);
    throw error;
  });
  summary.joined++;
  void keepClicking(me, seededRandom(clientId));
}

async function keepClicking(me: Player, random: Random): Promise<void> {
  let isConnected = true;
  me.once("disconnect", ({ reason }) => {
    isConnected = false;
    count(summary.failures, `disconnected (${reason})`);
  });
  // The first pause is random, so that the bots do not click in step.
  for (await sleep(CLICK_INTERVAL_MS * random()); isConnected; await sleep(CLICK_INTERVAL_MS)) {
    const goal = nearestIn(
      grow(me.terrain.bounds, -1),
      ahead(me.pose(), 2 * Math.PI * random(), MAX_CLICK_M * random()),
    );
    void me
      .moveTo(goal)
      .then(({ outcome, reason }) => count(summary.outcomes, reason ? `${outcome} (${reason})` : outcome));
  }
}

const { values } = parseArgs({ options: { seconds: { type: "string" } }, strict: false });
setTimeout(() => process.send?.(summary, () => process.exit()), Number(values.seconds) * 1000);
process.once("disconnect", () => process.exit());
cli(join);
