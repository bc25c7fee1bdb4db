import { fileURLToPath } from "node:url";
import { createServer, loadWorld } from "footfall";
import { build } from "vite";
import { DEMO_MAP, rules } from "../../examples/demo/game.ts";
import { seededRandom } from "../../src/world/random.ts";
import { mean, quantile, rounded } from "../routes/timing.ts";
import { printVerdicts } from "../verdicts.ts";
import { launchChromium } from "./chromium.ts";
import { Probe } from "./probe.ts";

const WINDOW = { width: 1280, height: 720 };
const CROWD = { size: 500, seconds: 10, settleSeconds: 3 };
/** Open ground, all of which the window shows from its middle. */
const FAIRGROUND = { x: 196, z: 174, halfWidth: 17, halfDepth: 9 };
/** Through all six regions and the crypt, and back to the start. */
const TOUR = ["stone-circle", "ruins", "orchard", "camp", "inn-upstairs", "crypt-2", "square"];
/** The first lap loads each region at the speed of a gallop. The others only have to cover ground. */
const SPEED = { firstLap: 3, laterLaps: 10 };
const MEGABYTE = 1e6;

export async function benchPage({ laps }: { readonly laps: number }): Promise<void> {
  await build({ root: fileURLToPath(new URL("../../client", import.meta.url)), logLevel: "warn" });
  await using cleanup = new AsyncDisposableStack();
  const random = seededRandom(1);
  const somewhere = (): { x: number; z: number } => ({
    x: FAIRGROUND.x + (2 * random() - 1) * FAIRGROUND.halfWidth,
    z: FAIRGROUND.z + (2 * random() - 1) * FAIRGROUND.halfDepth,
  });
  const server = await createServer({
    ...rules,
    onThink: (character) => character.isPlayer || character.isBusy || character.moveTo(somewhere()),
    world: await loadWorld(DEMO_MAP),
    port: 0,
    log: "error",
  });
  cleanup.defer(() => server.close());
  const browser = await launchChromium();
  cleanup.defer(() => browser.close());
  const probe = await Probe.open(browser, WINDOW);

  const firstStepBytes = await probe.bytesToFirstStep(`${server.url}/?name=Bench`);
  const id = await probe.characterId();

  console.log(`Running ${laps} laps of the demo world...`);
  await server.setSpeed(id, SPEED.firstLap);
  const firstLap = await probe.watch(() => probe.travel(TOUR));
  await server.setSpeed(id, SPEED.laterLaps);
  const memory = [await probe.memory()];
  while (memory.length < laps) {
    await probe.travel(TOUR);
    memory.push(await probe.memory());
  }

  console.log(`Watching ${CROWD.size} characters...`);
  await server.teleport(id, { x: FAIRGROUND.x, z: FAIRGROUND.z });
  for (let index = 0; index < CROWD.size; index++) {
    server.spawn({ id: `walker-${index}`, name: `Walker ${index}`, at: somewhere() });
  }
  await probe.untilInSight(CROWD.size);
  await probe.pause(CROWD.settleSeconds);
  const crowd = await probe.watch(() => probe.pause(CROWD.seconds));

  console.log(
    "\nMilliseconds of CPU. A task is anything that the page's thread does without a break, painting included.",
  );
  const rowOf = ({ framesMs, tasksMs }: typeof crowd): Record<string, number> => ({
    frames: framesMs.length,
    "own code, mean": rounded(mean(framesMs)),
    median: rounded(quantile(framesMs, 0.5)),
    p95: rounded(quantile(framesMs, 0.95)),
    "longest task": rounded(Math.max(...tasksMs)),
  });
  console.table({ "first lap, loading regions": rowOf(firstLap), [`${CROWD.size} in sight`]: rowOf(crowd) });
  console.log("Megabytes held after each lap.");
  const held = memory.map(({ heapBytes, canvasBytes }) => (heapBytes + canvasBytes) / MEGABYTE);
  console.table(
    memory.map(({ heapBytes, canvasBytes }) => ({
      heap: rounded(heapBytes / MEGABYTE),
      canvases: rounded(canvasBytes / MEGABYTE),
    })),
  );
  printVerdicts([
    [`own code a frame with ${CROWD.size} in sight, mean ms`, mean(crowd.framesMs), 4],
    ["longest task while regions load, ms", Math.max(...firstLap.tasksMs), 50],
    ["transferred before the first step, MB", firstStepBytes / MEGABYTE, 1],
    ["memory after the last lap over that after the first", held[held.length - 1] / held[0], 1.1],
  ]);
}
