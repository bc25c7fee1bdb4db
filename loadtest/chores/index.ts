import { mkdtempDisposable } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { rounded } from "../routes/timing.ts";
import { printVerdicts, type Target } from "../verdicts.ts";
import { mapCosts } from "./maps.ts";
import type { Costs } from "./measure.ts";
import { roomCosts } from "./room.ts";
import { savingCosts } from "./saving.ts";

/** Ten times the size may cost this many times as much: a larger job fits the caches less well. */
const MOST_GROWTH = 15;

type Measure = (folder: string, size: number) => Promise<Costs>;

const GROUPS: [unit: string, usualSize: number, measure: Measure][] = [
  ["cells", 512 * 512, mapCosts],
  ["players", 500, savingCosts],
  ["in the room", 80, (_, size) => roomCosts(size)],
];

export async function benchChores(): Promise<void> {
  const table: Record<string, object> = {};
  const targets: Target[] = [];
  for (const [unit, size, measure] of GROUPS) {
    console.log(`Timing ${size} and ${10 * size} ${unit}...`);
    // Without a first run, compiling would be charged to the usual size and flatter the growth.
    await inScratchFolder(measure, size);
    const usual = await inScratchFolder(measure, size);
    const large = await inScratchFolder(measure, 10 * size);
    for (const chore of Object.keys(usual)) {
      table[chore] = {
        "usual size": `${size} ${unit}`,
        usual: rounded(usual[chore]),
        "ten times": rounded(large[chore]),
      };
      targets.push([`${chore}: times the cost at ten times the size`, large[chore] / usual[chore], MOST_GROWTH]);
    }
  }
  console.log("\nMilliseconds of the main thread's CPU time, unless it says elapsed");
  console.table(table);
  printVerdicts(targets);
}

async function inScratchFolder(measure: Measure, size: number): Promise<Costs> {
  await using folder = await mkdtempDisposable(join(tmpdir(), "footfall-"));
  return await measure(folder.path, size);
}
