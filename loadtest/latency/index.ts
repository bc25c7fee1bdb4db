import { setTimeout as sleep } from "node:timers/promises";
import { createServer, simulateLink } from "footfall";
import { connect, type Player } from "footfall/client";
import { seededRandom } from "../../src/world/random.ts";
import { buildCourse } from "./course.ts";
import { Report } from "./report.ts";
import { type Crowd, countBackwardSteps, play, SCENARIOS } from "./scenarios.ts";
import { feedTextbook } from "./textbook.ts";

const PLAYERS = 80;
const JITTER = 0.2;
const FRAME_RATES = [30, 60, 144];
/** A client's clock has settled after about this many round trips. */
const SETTLING_TRIPS = 16;

export interface LatencyOptions {
  readonly roundTrips: readonly number[];
  /** For each scenario at each round trip. */
  readonly seconds: number;
  readonly sprint: boolean;
}

export async function benchLatency({ roundTrips, seconds, sprint }: LatencyOptions): Promise<void> {
  console.log(`${PLAYERS} players ${sprint ? "sprinting" : "walking"}, ${JITTER * 100}% jitter, 60 frames a second.`);
  const report = new Report();
  for (const roundTripMs of roundTrips) {
    console.log(`Measuring at ${roundTripMs} ms...`);
    await using cleanup = new AsyncDisposableStack();
    const crowd = { ...(await gather(roundTripMs, cleanup)), sprint };
    const backwardSteps = FRAME_RATES.map(async (fps, group) => {
      const players = crowd.players.filter((_, index) => index % FRAME_RATES.length === group);
      return { fps, count: await countBackwardSteps(crowd, players, fps) };
    });
    report.addStraightWalks(roundTripMs, await Promise.all(backwardSteps));
    for (const scenario of SCENARIOS) report.addScenario(roundTripMs, scenario, await play(crowd, scenario, seconds));
  }
  report.print();
  if (report.misses.length > 0) process.exitCode = 1;
}

/** A server with default settings, and a room full of predicting players behind a simulated link. */
async function gather(roundTripMs: number, cleanup: AsyncDisposableStack): Promise<Omit<Crowd, "sprint">> {
  const random = seededRandom(roundTripMs);
  const conditions = { roundTripMs, jitter: JITTER };
  const server = await createServer({ world: buildCourse(seededRandom(1)), port: 0, log: "error" });
  cleanup.defer(() => server.close());
  const link = await simulateLink({ ...conditions, targetPort: server.port });
  cleanup.defer(() => link.close());

  const join = async (_: unknown, index: number): Promise<Player> => {
    // Joining all at once would stall this process, and the first pings would take that for the link's doing.
    await sleep(10 * index);
    return connect(`http://127.0.0.1:${link.port}`, { name: `Player ${index}`, prediction: true });
  };
  const players = await Promise.all(Array.from({ length: PLAYERS }, join));
  cleanup.defer(async () => void (await Promise.all(players.map((player) => player.leave()))));
  const ids = players.map(({ id }) => id);
  const textbook = await feedTextbook(server, ids, conditions, cleanup);
  await sleep(SETTLING_TRIPS * roundTripMs);
  return { server, players, textbook, random };
}
