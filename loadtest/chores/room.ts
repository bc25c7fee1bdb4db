import { setTimeout as sleep } from "node:timers/promises";
import { type Actor, createServer, type FootfallServer, type Spot } from "footfall";
import { connect } from "footfall/client";
import { draftOf, finishDraft } from "../../src/maps/draft.ts";
import { World } from "../../src/maps/world.ts";
import { seededRandom } from "../../src/world/random.ts";
import { flatGround } from "../routes/generated.ts";
import { microsecondsOf, quantile } from "../routes/timing.ts";
import { type Costs, cpuMs } from "./measure.ts";

const SIDE_M = 128;
const NEAR_M = 8;
const SETTLE_MS = 2500;
const PATIENCE_MS = 30_000;
const DOOR = "gate";

/** One room of a running server on loopback, full of server-driven characters who run about. */
export async function roomCosts(characters: number): Promise<Costs> {
  const random = seededRandom(1);
  const anywhere = (): Spot => ({ x: 4 + random() * (SIDE_M - 8), z: 4 + random() * (SIDE_M - 8), surface: 0 });
  const present = new Set<string>();
  const nearTimes: number[] = [];
  let asksWhoIsNear = true;
  const onThink = (actor: Actor): void => {
    present.add(actor.id);
    if (!actor.isPlayer && !actor.isBusy) actor.moveTo(anywhere(), { sprint: true });
    if (asksWhoIsNear) nearTimes.push(microsecondsOf(() => actor.near(NEAR_M)) / 1000);
  };
  const server = await createServer({
    world: yard(),
    port: 0,
    log: "error",
    loadTest: true,
    search: { threads: 1 },
    onThink,
  });
  await using cleanup = new AsyncDisposableStack();
  cleanup.defer(() => server.close());

  for (let index = 0; index < characters; index++) server.spawn({ id: `npc-${index}`, name: "Runner", at: anywhere() });
  // A room runs only while a player is there.
  const host = await connect(server.url, { name: "Host" });
  cleanup.defer(() => void host.leave());
  for (const deadline = Date.now() + PATIENCE_MS; present.size <= characters; await sleep(50)) {
    if (Date.now() > deadline) throw new Error(`Only ${present.size} of ${characters} characters came into the room.`);
  }
  nearTimes.length = 0;
  await sleep(SETTLE_MS);
  asksWhoIsNear = false;

  const { rooms } = await monitor(server, "");
  return {
    [`near(${NEAR_M})`]: quantile(nearTimes, 0.5),
    "door toggle": await cpuMs(200, (run) => server.setDoor(DOOR, { open: run % 2 === 0 })),
    "join and leave, both ends": await cpuMs(15, async () => (await connect(server.url, { name: "Guest" })).leave()),
    "monitor's room view, both ends": await cpuMs(15, () => monitor(server, `/room?roomId=${rooms[0].roomId}`)),
  };
}

/** Open ground with a door in a corner, where nobody goes. */
function yard(): World {
  const draft = draftOf(flatGround(SIDE_M));
  const area = { x: 0, z: 0, width: 1, depth: 1 };
  draft.things.push({ kind: "door", id: DOOR, surface: 0, x: 0.5, z: 0.5, area, open: false, locked: false });
  return new World(finishDraft(draft));
}

async function monitor(server: FootfallServer, path: string): Promise<{ rooms: { roomId: string }[] }> {
  const authorization = `Basic ${btoa(`benchmark:${server.monitorPassword}`)}`;
  const response = await fetch(`${server.url}/monitor/api${path}`, { headers: { authorization } });
  if (!response.ok) throw new Error(`The monitor answered ${response.status}.`);
  return response.json();
}
