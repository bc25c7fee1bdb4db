import { on } from "node:events";
import { fileURLToPath } from "node:url";
import { type Launched, launch } from "../services.ts";
import type { ServerJob } from "./server-process.ts";

const MAIN = fileURLToPath(new URL("server-process.ts", import.meta.url));

export interface Reading {
  /** The heap after a full collection. Buffers are left to the next: each room has megabytes that it never touches. */
  readonly liveMb: number;
  readonly residentMb: number;
  readonly players: number;
  readonly handovers: number;
}

/** A server process, from its start to its end. */
export class Life {
  readonly run: Launched;
  readonly url: string;
  private readonly password: string | undefined;

  private constructor(run: Launched, url: string, password: string | undefined) {
    this.run = run;
    this.url = url;
    this.password = password;
  }

  static async begin(job: ServerJob): Promise<Life> {
    const words = ["-C", "footfall-source", "--expose-gc", MAIN, JSON.stringify(job)];
    const run = launch(process.execPath, words, { stdio: ["ignore", "pipe", "pipe", "ipc"] });
    return new Life(run, await nextMessage(run), job.monitorPassword);
  }

  async read(): Promise<Reading> {
    const headers = { authorization: `Basic ${btoa(`soak:${this.password}`)}` };
    const lines = (await (await fetch(`${this.url}/metrics`, { headers })).text()).split("\n");
    const metric = (name: string): number =>
      Number(lines.find((line) => line.startsWith(`${name} `))?.slice(name.length) ?? 0);
    this.run.child.send("memory");
    const { heapUsed, rss } = await nextMessage<NodeJS.MemoryUsage>(this.run);
    return {
      liveMb: heapUsed / 2 ** 20,
      residentMb: rss / 2 ** 20,
      players: metric("footfall_players"),
      handovers: metric('footfall_handovers_total{result="handed-over"}'),
    };
  }
}

async function nextMessage<Message>(run: Launched): Promise<Message> {
  for await (const [message] of on(run.child, "message", { close: ["close"] })) return message;
  throw new Error(`A server has ended by itself:\n${run.output}`);
}
