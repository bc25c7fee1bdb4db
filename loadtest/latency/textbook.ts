import { once } from "node:events";
import { connect, createServer } from "node:net";
import { createInterface } from "node:readline";
import { type FootfallServer, type LinkConditions, simulateLink } from "footfall";
import { between, lerp, wrapAngle } from "footfall/client";
import { listen } from "../../src/server/listen.ts";
import type { Drawn } from "./tally.ts";

const PATCH_INTERVAL_MS = 50;
const DRAWN_LATE_MS = 100;
const KEPT_PATCHES = 20;

interface Patch {
  readonly time: number;
  readonly poses: Readonly<Record<string, Drawn>>;
}

/** Interpolates between stamped patches, 100 ms behind the time at which they typically arrive. It predicts nothing. */
export class TextbookClient {
  private patches: Patch[] = [];
  /** From a patch's stamp to its arrival: smoothed, so that jitter does not shake the picture. */
  private lagMs: number | undefined;

  receive(patch: Patch): void {
    const lagMs = performance.now() - patch.time;
    this.lagMs = lerp(this.lagMs ?? lagMs, lagMs, 0.05);
    this.patches = [...this.patches, patch].slice(-KEPT_PATCHES);
  }

  pose(id: string): Drawn {
    const time = performance.now() - (this.lagMs ?? 0) - DRAWN_LATE_MS;
    const index = this.patches.findLastIndex((patch) => patch.time <= time);
    const before = this.patches[Math.max(index, 0)];
    const after = this.patches[index + 1] ?? before;
    const share = after === before ? 0 : (time - before.time) / (after.time - before.time);
    const [from, to] = [before.poses[id], after.poses[id]];
    return { ...between(from, to, share), heading: from.heading + wrapAngle(to.heading - from.heading) * share };
  }
}

/** Streams the characters' true poses to a new textbook client, through a link of its own. */
export async function feedTextbook(
  server: FootfallServer,
  ids: readonly string[],
  conditions: LinkConditions,
  cleanup: AsyncDisposableStack,
): Promise<TextbookClient> {
  const feed = cleanup.use(createServer({ noDelay: true }));
  const link = await simulateLink({ ...conditions, targetPort: await listen(feed, 0, "127.0.0.1") });
  cleanup.defer(() => link.close());
  const lines = createInterface(connect(link.port, "127.0.0.1")).on("error", () => {});
  const [socket] = await once(feed, "connection");
  cleanup.defer(() => socket.destroy());

  const timer = setInterval(async () => {
    const time = performance.now();
    const poses = await Promise.all(ids.map(async (id) => [id, (await server.character(id))?.pose]));
    socket.write(`${JSON.stringify({ time, poses: Object.fromEntries(poses) })}\n`);
  }, PATCH_INTERVAL_MS);
  cleanup.use(timer);

  const client = new TextbookClient();
  lines.on("line", (line) => client.receive(JSON.parse(line)));
  await once(lines, "line");
  return client;
}
