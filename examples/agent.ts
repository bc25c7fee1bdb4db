// A player without a screen: `node examples/agent.ts [URL]`. It knows where it is only from what the server tells it.
import { connect, type MoveResult, type Player } from "footfall/client";

/** Goes to a place, and opens every closed door that cuts the way short. */
async function reach(me: Player, place: string, signal?: AbortSignal): Promise<MoveResult> {
  for (;;) {
    let result = await me.travelTo(place, { sprint: true, signal });
    if (result.outcome === "arrived") return result;
    if (result.door !== undefined) result = await me.interact(result.door, { signal });
    // Anything else is passing trouble, such as a door in the face, a full queue or a lost connection.
    const isHopeless = result.outcome === "partial" || (result.outcome === "rejected" && result.reason !== "dead");
    if (isHopeless || signal?.aborted || !me.isInGame)
      throw new Error(`Cannot reach ${place}: ${result.reason ?? result.outcome}.`);
    if (me.self.posture === "dead") await new Promise((resolve) => me.once("plan", () => resolve(undefined)));
  }
}

async function sleepInFreeBed(me: Player, signal?: AbortSignal): Promise<string> {
  for (const bed of me.things().filter(({ kind }) => kind === "bed")) {
    if ((await me.interact(bed.id, { signal })).outcome === "arrived") return bed.id;
  }
  throw new Error("Every bed is taken.");
}

export async function runErrand(me: Player, say: (line: string) => void, signal?: AbortSignal): Promise<void> {
  const sights = ["stable", "graveyard", "bridge-top"];
  for (const place of [
    sights[Math.floor(Math.random() * sights.length)],
    "storeroom",
    "inn-upstairs",
    "crypt-bottom",
  ]) {
    const { pose } = await reach(me, place, signal);
    say(`At ${place}: ${pose.x.toFixed(1)}, ${pose.z.toFixed(1)} on floor ${pose.floor}.`);
    if (place === "inn-upstairs") say(`Slept in ${await sleepInFreeBed(me, signal)}.`);
  }
}

if (import.meta.main) {
  const me = await connect(process.argv[2] ?? "http://127.0.0.1:2567", { name: "Agent", progress: true });
  let floor = me.pose().floor;
  me.on("progress", (pose) => {
    if (pose.floor !== floor) console.log(`Now on floor ${pose.floor}.`);
    floor = pose.floor;
  });
  await runErrand(me, console.log).finally(() => me.leave());
}
