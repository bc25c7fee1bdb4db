// The players that index.ts starts, in a process of their own so that their CPU is not the server's.
import { setTimeout as sleep } from "node:timers/promises";
import { ahead, connect, grow, nearestIn, type Player } from "footfall/client";
import { type Random, seededRandom } from "../../src/world/random.ts";

const CLICK_INTERVAL_MS = 3000;
const CLICK_M = 12;

async function wander(me: Player, random: Random): Promise<void> {
  for (await sleep(CLICK_INTERVAL_MS * random()); me.isInGame; await sleep(CLICK_INTERVAL_MS))
    void me.moveTo(nearestIn(grow(me.terrain.bounds, -1), ahead(me.pose(), 2 * Math.PI * random(), CLICK_M)));
}

const [url, count] = process.argv.slice(2);
process.once("disconnect", () => process.exit());
for (let index = 1; index <= Number(count); index++)
  void wander(await connect(url, { name: `Prey ${index}` }), seededRandom(index));
process.send?.("joined");
