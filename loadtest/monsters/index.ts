import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdtempDisposableSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { createServer, type GameApi, loadWorld, type World } from "footfall";
import type { Character, Private, Synced } from "../../examples/demo/fields.ts";
import { DEMO_MAP, rules } from "../../examples/demo/game.ts";
import { seededRandom } from "../../src/world/random.ts";
import { rounded } from "../routes/timing.ts";
import { printVerdicts } from "../verdicts.ts";

/** For the monsters to appear and find their prey, and for the code to be compiled. */
const WARM_UP_MS = 15_000;
const THINKS_PER_SECOND = 1000 / 600;
const TARGET = { monsters: 2000, percent: 10 };

interface Options {
  readonly monsters: number;
  readonly players: number;
  readonly seconds: number;
}

/** Counts thoughts, since each monster has as many as any other. */
class Census {
  private counts = { all: 0, chasing: 0, patrolling: 0 };

  note({ following, isBusy }: Character): void {
    this.counts.all++;
    if (following) this.counts.chasing++;
    else if (isBusy) this.counts.patrolling++;
  }

  /** CPU time is that of every thread, the database's and the searches' included. */
  async take(seconds: number): Promise<Record<string, number>> {
    this.counts = { all: 0, chasing: 0, patrolling: 0 };
    const [startedAt, before, mainBefore] = [performance.now(), process.cpuUsage(), process.threadCpuUsage()];
    await sleep(seconds * 1000);
    const elapsedMs = performance.now() - startedAt;
    const mean = (count: number): number => Math.round(count / ((THINKS_PER_SECOND * elapsedMs) / 1000));
    const percent = ({ user, system }: NodeJS.CpuUsage): number => rounded((user + system) / 10 / elapsedMs);
    const { all, chasing, patrolling } = this.counts;
    return {
      monsters: mean(all),
      chasing: mean(chasing),
      "walking a patrol": mean(patrolling),
      "% of a core": percent(process.cpuUsage(before)),
      "on the main thread": percent(process.threadCpuUsage(mainBefore)),
    };
  }
}

function scatterWolves(server: GameApi<Synced, Private>, world: World, count: number): void {
  const random = seededRandom(1);
  for (let index = 1; index <= count; index++) {
    const { x, z, surface } = world.navigator.largestArea()?.randomSpot(random) ?? world.spawnSpot(random);
    const home = { x, z, surface };
    server.spawn({ id: `wolf-${index}`, name: "Wolf", at: home, fields: { kind: "wolf", home } });
  }
}

/** The demo's rules and map on a real server, in real time. Only the players differ: they outlive any pack. */
export async function benchMonsters({ monsters, players, seconds }: Options): Promise<void> {
  using data = mkdtempDisposableSync(join(tmpdir(), "footfall-monsters-"));
  const census = new Census();
  const world = await loadWorld(DEMO_MAP);
  const server = await createServer({
    ...rules,
    world,
    port: 0,
    data: data.path,
    loadTest: true,
    log: "error",
    onJoin: (character, api) =>
      character.isPlayer ? character.update({ health: 1e9 }) : rules.onJoin?.(character, api),
    onThink(character, api) {
      if (!character.isPlayer) census.note(character);
      return rules.onThink?.(character, api);
    },
  });
  const prey = fork(new URL("prey.ts", import.meta.url), [server.url, String(players)], {
    execArgv: ["-C", "footfall-source"],
  });
  try {
    await Promise.race([once(prey, "message"), once(prey, "exit")]);
    if (prey.exitCode !== null) throw new Error("The players could not join.");
    await sleep(WARM_UP_MS / 3);
    const without = await census.take(seconds / 3);
    scatterWolves(server, world, monsters);
    await sleep(WARM_UP_MS);
    const hunted = await census.take(seconds);
    console.table({ [`${players} players alone`]: without, "with the monsters": hunted });
    const limit = (TARGET.percent * monsters) / TARGET.monsters;
    printVerdicts([["% of a core, the players' share included", hunted["% of a core"], limit]]);
  } finally {
    prey.kill();
    await server.close();
  }
}
