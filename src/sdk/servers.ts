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

  /**
   * Gives the first answer that is not a server's failure. Failing that, it gives the game's own word on what is wrong
   * once all have been asked, without waiting out a frozen one; or else the last failure. Asking twice must be harmless.
   */
  fetch(path: string, init: RequestInit, withinMs: number): Promise<Response> {
    const { clock } = this;
    const untried = [...this.known];
    const running = new Set<AbortController>();
    const { promise, resolve } = Promise.withResolvers<Response>();
    let cancelWait: (() => void) | undefined;
    let gamesWord: Response | undefined;

    const finish = (answer: Response | Promise<Response>): void => {
      cancelWait?.();
      for (const other of running) other.abort();
      resolve(answer);
    };
    const askNext = async (): Promise<void> => {
      cancelWait?.();
      const server = untried.shift();
      if (server === undefined) return gamesWord && finish(gamesWord);
      const attempt = new AbortController();
      running.add(attempt);
      cancelWait = clock.at(clock.now() + PATIENCE_MS, askNext);
      const signal = AbortSignal.any([attempt.signal, AbortSignal.timeout(withinMs)]);
      const answer = fetch(new URL(path, server), { ...init, signal });
      const response = await answer.catch(() => undefined);
      running.delete(attempt);
      if (attempt.signal.aborted) return;
      const isGood = response !== undefined && response.status < 500;
      // A proxy, and a process that is starting or stopping, do not answer in JSON.
      const isGamesWord = response?.headers.get("content-type")?.startsWith("application/json");
      if (isGood || (isGamesWord && !gamesWord)) this.known = [...new Set([server, ...this.known])];
      if (isGood) return finish(answer);
      if (isGamesWord) gamesWord ??= response;
      return untried.length + running.size > 0 ? askNext() : finish(gamesWord ?? answer);
    };
    void askNext();
    return promise;
  }
}
