import { execFile } from "node:child_process";
import { mkdtempDisposableSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";

export const TARGETS = ["messages", "plans", "maps", "sockets"];

/** `memoryMb` is for the whole process, since buffers are outside the heap. */
export const CAPS = { heapMb: 256, memoryMb: 1024, seedMs: 10_000 };
const WATCH_MS = 50;

/**
 * Runs a target's `attempt(random)` once for each seed, in a process of its own: a thread that runs out of memory can
 * take the rest down with it. Gives how often each verdict came, or rejects with the seed that failed.
 */
export async function fuzz(target: string, from: number, count: number, caps = CAPS): Promise<Record<string, number>> {
  using folder = mkdtempDisposableSync(join(tmpdir(), "footfall-fuzz-"));
  const seedFile = join(folder.path, "seed");
  writeFileSync(seedFile, "");
  const seedNow = () => readFileSync(seedFile, "utf8");
  const flags = ["--conditions=footfall-source", `--max-old-space-size=${caps.heapMb}`];
  const job = JSON.stringify({ target, from, count, memoryMb: caps.memoryMb, seedFile });
  const run = promisify(execFile)(process.execPath, [...flags, join(import.meta.dirname, "child.ts"), job]);

  let [seed, deadline] = ["", Infinity];
  const watch = setInterval(() => {
    if (seedNow() !== seed) [seed, deadline] = [seedNow(), performance.now() + caps.seedMs];
    if (performance.now() > deadline) run.child.kill("SIGKILL");
  }, WATCH_MS);
  try {
    return JSON.parse((await run).stdout);
  } catch ({ killed, stderr }) {
    const cause = killed ? `It took more than ${caps.seedMs} ms.` : stderr;
    const replay = `npm run fuzz -- ${target} --from ${seedNow()} --count 1`;
    throw new Error(`Seed ${seedNow()} of ${target} failed. Replay it with: ${replay}\n${cause}`);
  } finally {
    clearInterval(watch);
  }
}
