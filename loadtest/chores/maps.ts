import { join } from "node:path";
import { checkMaps } from "../../src/cli/check-maps.ts";
import { generateWorld } from "../../src/maps/generate/generate-world.ts";
import { loadWorld } from "../../src/maps/load-world.ts";
import { type Costs, cpuMs } from "./measure.ts";

export async function mapCosts(folder: string, cells: number): Promise<Costs> {
  const side = Math.round(Math.sqrt(cells));
  const file = join(folder, "world.world");
  return {
    generate: await cpuMs(1, () => generateWorld(folder, { width: side, depth: side, seed: 1 })),
    load: await cpuMs(1, async () => (await loadWorld(file)).fingerprint),
    check: await cpuMs(1, () => checkMaps(file, {})),
    "check --png": await cpuMs(1, () => checkMaps(file, { png: join(folder, "plans") })),
  };
}
