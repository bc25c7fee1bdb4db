import { mkdtempDisposable } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { generateWorld } from "../../src/maps/generate/generate-world.ts";
import { loadWorld } from "../../src/maps/load-world.ts";
import type { World } from "../../src/maps/world.ts";
import { stanceAt } from "../../src/movement/plan.ts";
import { cpuMicrosecondsOf, mean, microsecondsOf, quantile, rounded } from "../routes/timing.ts";
import { printVerdicts } from "../verdicts.ts";
import { CLICKS, type Habit, KEYS } from "./habits.ts";
import { Town } from "./town.ts";

const MOVERS = 5000;
const SIDE_M = 1024;
const TICK_MS = 200;
const WARM_UP_MS = 12_000;
const MEASURED_MS = 60_000;
/** A live world is never at rest, so a door is opened or closed this often. */
const DOOR_EVERY_MS = 1000;

/** Milliseconds for each time that something was done, by what it was. */
type Times = Record<string, number[]>;

export async function benchMovement(): Promise<void> {
  await using folder = await mkdtempDisposable(join(tmpdir(), "footfall-"));
  const world = await loadWorld(await generateWorld(folder.path, { width: SIDE_M, depth: SIDE_M, seed: 1 }));
  const clicks = await play("clicks", world, CLICKS);
  const keys = await play("keys", world, KEYS);
  const p95 = (times: number[]): number => quantile(times, 0.95);
  printVerdicts([
    ["whole tick on clicks, ms at p95", p95(clicks.tick), 3],
    ["whole tick on keys, ms at p95", p95(keys.tick), 10],
    ...["keep-alive", "turn", "stop"].map((kind) => [`${kind}, ms at p95`, p95(keys[kind]), 0.1] as const),
  ]);
}

async function play(name: string, world: World, habit: Habit): Promise<Times> {
  const town = new Town(world, MOVERS);
  const players = town.movers.map((mover) => habit.inputs(town, mover));
  const doors = [...world.terrain.things.values()].filter((thing) => thing.kind === "door");
  const start = town.now;
  let times: Times = {};
  let sent = 0;
  const time = (kind: string, work: () => unknown, measure = microsecondsOf): void => {
    times[kind] ??= [];
    times[kind].push(measure(work) / 1000);
  };

  for (let elapsed = 1; elapsed <= WARM_UP_MS + MEASURED_MS; elapsed++) {
    town.now = start + elapsed;
    for (; sent < (elapsed * MOVERS) / habit.everyMs; sent++) time(...players[sent % MOVERS].next().value);
    if (elapsed % DOOR_EVERY_MS === TICK_MS / 2) {
      const door = world.terrain.door(doors[Math.floor(town.random() * doors.length)].id);
      time("door", () => world.setDoor(door.id, { open: !door.open }), cpuMicrosecondsOf);
    }
    if (elapsed % TICK_MS !== 0) continue;
    time("tick", () => town.tick(), cpuMicrosecondsOf);
    if (elapsed === WARM_UP_MS) times = {};
    // Lets the searches that went over the inline budget come back.
    await setImmediate();
  }

  const moving = town.movers.filter(({ character }) => stanceAt(character.plan, town.now).speed !== 0).length;
  console.log(`\n${MOVERS} movers on ${name} in ${town.areas.size} areas, ${moving} of them moving at the end`);
  console.log("In ms: CPU time for ticks and doors, elapsed time for requests");
  report(times);
  town.dispose();
  return times;
}

function report(times: Times): void {
  const rows = Object.entries(times).map(([kind, all]) => [
    kind,
    {
      count: all.length,
      mean: rounded(mean(all)),
      p50: rounded(quantile(all, 0.5)),
      p95: rounded(quantile(all, 0.95)),
      p99: rounded(quantile(all, 0.99)),
    },
  ]);
  console.table(Object.fromEntries(rows));
}
