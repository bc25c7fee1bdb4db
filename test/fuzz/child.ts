import { openSync, writeSync } from "node:fs";
import { seededRandom } from "../../src/world/random.ts";

const { target, from, count, memoryMb, seedFile } = JSON.parse(process.argv[2]);
const { attempt, close } = await import(`./targets/${target}.ts`);
const progress = openSync(seedFile, "r+");
const verdicts = {};
for (let seed = from; seed < from + count; seed++) {
  // In a file, since a process that hangs or runs out of memory tells nobody anything.
  writeSync(progress, `${seed}`, 0);
  const verdict = await attempt(seededRandom(seed));
  verdicts[verdict] = (verdicts[verdict] ?? 0) + 1;
  if (process.resourceUsage().maxRSS > memoryMb * 1024) throw new Error(`It took more than ${memoryMb} MB of memory.`);
}
await close?.();
console.log(JSON.stringify(verdicts));
