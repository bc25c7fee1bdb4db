import type { Clock } from "../movement/clock.ts";

/** A frozen process accepts connections and never answers, so after this long the next one is asked too. */
const PATIENCE_MS = 700;
const MAX_KNOWN = 8;

/** Where a game answers HTTP: the address that was given, and those of the processes met since. */
export class Servers {
  private readonly given: URL;
  private readonly clock: Clock;
  /** Whichever answered last is first. */
  private known: string[];

  constructor(given: URL, clock: Clock) {
    this.given = given;
    this.clock = clock;
    this.known = [given.href];
  }

  get best(): string {
    return this.known[0];
  }

  learn(publicAddress: string | undefined): void {
    if (publicAddress === undefined) return;
    const { href } = new URL(`${this.given.protocol}//${publicAddress}/`);
    this.known = [...new Set([this.best, this.given.href, href, ...this.known])].slice(0, MAX_KNOWN);
  }

  /** Gives the first answer that is not a server's failure, or else the last failure. Asking twice must be harmless. */
  fetch(path: string, init: RequestInit, withinMs: number): Promise<Response> {
    const { clock } = this;
    const untried = [...this.known];
    const running = new Set<AbortController>();
    const { promise, resolve, reject } = Promise.withResolvers<Response>();
    let cancelWait: (() => void) | undefined;

    const askNext = async (): Promise<void> => {
      cancelWait?.();
      const server = untried.shift();
      if (server === undefined) return;
      const attempt = new AbortController();
      running.add(attempt);
      cancelWait = clock.at(clock.now() + PATIENCE_MS, askNext);
      const signal = AbortSignal.any([attempt.signal, AbortSignal.timeout(withinMs)]);
      const answer = fetch(new URL(path, server), { ...init, signal });
      const isGood = await answer.then(
        ({ status }) => status < 500,
        () => false,
      );
      running.delete(attempt);
      if (attempt.signal.aborted) return;
      if (isGood) this.known = [...new Set([server, ...this.known])];
      else if (untried.length + running.size > 0) return askNext();
      cancelWait();
      for (const other of running) other.abort();
      answer.then(resolve, reject);
    };
    void askNext();
    return promise;
  }
}
