import { once } from "node:events";
import { connect, createServer, type Socket } from "node:net";
import { DelayLine } from "../sdk/delay-line.ts";
import { systemClock } from "../sdk/system-clock.ts";
import { type Random, seededRandom } from "../world/random.ts";
import { listen } from "./listen.ts";

/** Linux waits at least this long before it sends a lost packet again. */
const RETRANSMIT_MS = 200;
/** With this much in flight the sender is made to wait, as a full TCP window would. */
const WINDOW_BYTES = 256 * 1024;

export interface LinkConditions {
  roundTripMs: number;
  /** Each one-way delay varies evenly by up to this share of itself, either way. */
  jitter?: number;
  /** The share of packets lost. TCP shows a loss as a stall, then a burst of all that queued behind it. */
  loss?: number;
}

export function oneWayDelayMs({ roundTripMs, jitter = 0, loss = 0 }: LinkConditions, random: Random): number {
  const delayMs = (roundTripMs / 2) * (1 + jitter * (2 * random() - 1));
  return random() < loss ? delayMs + roundTripMs + RETRANSMIT_MS : delayMs;
}

function checkConditions({ roundTripMs, jitter = 0, loss = 0 }: LinkConditions): void {
  if (!Number.isFinite(roundTripMs) || roundTripMs < 0) {
    throw new RangeError(`A link's roundTripMs is 0 or more; got ${roundTripMs}.`);
  }
  for (const [name, share] of Object.entries({ jitter, loss })) {
    if (!(share >= 0 && share <= 1)) throw new RangeError(`A link's ${name} is a share from 0 to 1; got ${share}.`);
  }
}

export interface LinkSimulatorOptions extends LinkConditions {
  /** The server's port on this machine. */
  readonly targetPort: number;
  readonly port?: number;
  readonly host?: string;
  readonly seed?: number;
}

export interface LinkSimulator {
  readonly port: number;
  /** Change these at any time. */
  readonly conditions: LinkConditions;
  /** Lets nothing through, either way, for a while. */
  stall(ms: number): void;
  /** Breaks every open connection. */
  cut(): void;
  close(): Promise<void>;
}

/** A real TCP proxy that delays what passes through it, HTTP and WebSocket alike. */
export async function simulateLink(options: LinkSimulatorOptions): Promise<LinkSimulator> {
  const { targetPort, port = 0, host = "127.0.0.1", seed = 1, ...conditions } = options;
  checkConditions(conditions);
  const random = seededRandom(seed);
  /** What is on its way to each open socket. */
  const lines = new Map<Socket, DelayLine>();
  let stalledUntil = 0;
  const delayMs = (): number => oneWayDelayMs(conditions, random);

  const forward = (from: Socket, to: Socket): void => {
    const line = new DelayLine(systemClock);
    let inFlight = 0;
    line.holdUntil(stalledUntil);
    lines.set(to, line);
    from.on("data", (chunk) => {
      inFlight += chunk.length;
      if (inFlight > WINDOW_BYTES) from.pause();
      const delivered = (): void => {
        inFlight -= chunk.length;
        if (inFlight <= WINDOW_BYTES) from.resume();
      };
      line.push(delayMs(), () => to.write(chunk, delivered));
    });
    from.on("end", () => line.push(delayMs(), () => to.end()));
    from.on("error", () => line.push(delayMs(), () => to.destroy()));
    to.on("close", () => {
      line.clear();
      lines.delete(to);
    });
  };

  const proxy = createServer({ noDelay: true, allowHalfOpen: true }, (client) => {
    const server = connect({ port: targetPort, host: "127.0.0.1", noDelay: true, allowHalfOpen: true });
    forward(client, server);
    forward(server, client);
  });
  const cut = (): void => {
    for (const socket of lines.keys()) socket.destroy();
  };
  return {
    port: await listen(proxy, port, host),
    conditions,
    cut,
    stall(ms) {
      stalledUntil = systemClock.now() + ms;
      for (const line of lines.values()) line.holdUntil(stalledUntil);
    },
    async close() {
      cut();
      await once(proxy.close(), "close");
    },
  };
}
