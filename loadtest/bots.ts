// The scenario that run.ts starts. It sends its summary to that process.
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { cli, type Options } from "@colyseus/loadtest";
import { cellAt, connect, type Player, type Point } from "footfall/client";
import { type Random, seededRandom } from "../src/world/random.ts";
import {
  GOAL_INTERVAL_MS,
  isOnKeys,
  nextGoal,
  nextHeading,
  type Scenario,
  TURN_INTERVAL_MS,
} from "./load/scenarios.ts";

type Counts = Record<string, number>;

export interface Summary {
  joined: number;
  queued: number;
  /** By outcome and reason. */
  readonly outcomes: Counts;
  /** Joins that failed and connections that were lost, by cause. */
  readonly failures: Counts;
}

const { values } = parseArgs({ options: { scenario: { type: "string" } }, strict: false });
const scenario: Scenario = JSON.parse(String(values.scenario));
const summary: Summary = { joined: 0, queued: 0, outcomes: {}, failures: {} };

function count(counts: Counts, key: string): void {
  counts[key] = (counts[key] ?? 0) + 1;
}

async function join({ endpoint, clientId }: Options): Promise<void> {
  let isQueued = false;
  const onQueue = (): void => {
    if (!isQueued) summary.queued++;
    isQueued = true;
  };
  const me = await connect(endpoint, { name: `Bot ${clientId}`, onQueue }).catch((error: Error) => {
    count(summary.failures, error.message);
    throw error;
  });
  summary.joined++;
  me.once("disconnect", ({ reason }) => count(summary.failures, `disconnected (${reason})`));
  void play(me, isOnKeys(scenario, clientId), seededRandom(clientId));
}

async function play(me: Player, usesKeys: boolean, random: Random): Promise<void> {
  const intervalMs = usesKeys ? TURN_INTERVAL_MS : GOAL_INTERVAL_MS;
  const isOpen = ({ x, z }: Point): boolean => cellAt(me.terrain.surfaces[0], Math.floor(x), Math.floor(z)) === 0;
  // The first pause is random, so that the bots do not act in step.
  for (await sleep(intervalMs * random()); me.isInGame; await sleep(intervalMs)) {
    const request = usesKeys
      ? me.steer({ heading: nextHeading(random), sprint: true })
      : me.moveTo(nextGoal(scenario, me.pose(), isOpen, random), { sprint: true });
    void request.then(({ outcome, reason }) => count(summary.outcomes, reason ? `${outcome} (${reason})` : outcome));
  }
}

setTimeout(() => process.send?.(summary, () => process.exit()), scenario.seconds * 1000);
process.once("disconnect", () => process.exit());
// @colyseus/loadtest waits for each bot before the next, so the newcomers do not let it.
cli(async (options) => {
  const joined = join(options);
  if (options.clientId < scenario.players) await joined;
  else joined.catch(() => {});
});
