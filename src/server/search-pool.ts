import { availableParallelism } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import type { Route, RouteQuery, SearchService } from "../navigation/route.ts";
import { distance } from "../world/geometry.ts";
import type { Change, Terrain } from "../world/terrain.ts";
import { SearchThread } from "./search-thread.ts";

const MAX_THREADS = 4;
const MAX_WAITING = 128;
const MAX_WAIT_MS = 100;
const RESTART_PAUSE_MS = 1000;
/** Metres. A goal farther off than this, or on another floor, is a journey rather than a click. */
const MAX_CLICK_DISTANCE = 128;

export interface SearchPoolOptions {
  /** By default one for each core, and at most 4. */
  readonly threads?: number;
  readonly maxWaiting?: number;
  readonly maxWaitMs?: number;
  /** Told when a worker fails. The search that it was running is answered `busy`. */
  readonly onError?: (error: unknown) => void;
}

interface Job {
  readonly query: RouteQuery;
  readonly isJourney: boolean;
  timer?: NodeJS.Timeout;
  /** Only the first answer counts. */
  answer(result: Route | "busy"): void;
}

/** Runs searches on worker threads. Clicks go before journeys, and journeys never take the last of several threads. */
export class SearchPool implements SearchService {
  private readonly terrain: Terrain;
  private readonly maxWaiting: number;
  private readonly maxWaitMs: number;
  private readonly onError: (error: unknown) => void;
  private readonly threads: readonly SearchThread[];
  private readonly idle = new Set<SearchThread>();
  private readonly clicks = new Set<Job>();
  private readonly journeys = new Set<Job>();
  private readonly started: Promise<unknown>;
  private runningJourneys = 0;
  private isClosed = false;

  constructor(terrain: Terrain, options: SearchPoolOptions = {}) {
    const { threads = Math.min(MAX_THREADS, availableParallelism()), onError = () => {} } = options;
    if (!Number.isInteger(threads) || threads < 1) {
      throw new RangeError(`A search pool needs a whole number of threads, at least 1, but got ${threads}.`);
    }
    this.terrain = terrain;
    this.maxWaiting = options.maxWaiting ?? MAX_WAITING;
    this.maxWaitMs = options.maxWaitMs ?? MAX_WAIT_MS;
    this.onError = (error) => {
      if (!this.isClosed) onError(error);
    };
    this.threads = Array.from({ length: threads }, () => new SearchThread(terrain, this.onError));
    this.started = Promise.all(this.threads.map((thread) => thread.run().finally(() => this.release(thread))));
    this.started.catch(this.onError);
    terrain.on("changed", this.follow);
  }

  /** Resolves when every thread has built its tables. Until then searches wait, and may be answered `busy`. */
  async ready(): Promise<void> {
    await this.started;
  }

  /** How many searches have no thread yet. */
  get waiting(): number {
    return this.clicks.size + this.journeys.size;
  }

  /** The search sees every edit made before this call. An abort answers `busy` at once, and lets a worker finish. */
  search(query: RouteQuery, signal: AbortSignal): Promise<Route | "busy"> {
    if (signal.aborted || this.isClosed) return Promise.resolve("busy");
    const { promise, resolve } = Promise.withResolvers<Route | "busy">();
    const refuse = (): void => job.answer("busy");
    const job: Job = {
      query,
      isJourney: this.isJourney(query),
      answer: (result) => {
        this.dequeue(job);
        signal.removeEventListener("abort", refuse);
        resolve(result);
      },
    };
    signal.addEventListener("abort", refuse);
    this.queueOf(job).add(job);
    this.dispatch();
    if (this.queueOf(job).has(job)) job.timer = setTimeout(refuse, this.maxWaitMs);
    // In a full queue, a click takes the place of the newest journey.
    if (this.waiting > this.maxWaiting) ([...this.journeys].at(-1) ?? job).answer("busy");
    return promise;
  }

  /** Stops the threads. Searches that are waiting or running are answered `busy`. */
  async close(): Promise<void> {
    this.isClosed = true;
    this.terrain.off("changed", this.follow);
    for (const job of [...this.clicks, ...this.journeys]) job.answer("busy");
    await Promise.all(this.threads.map((thread) => thread.close()));
  }

  private readonly follow = ({ edit }: Change): void => {
    for (const thread of this.threads) thread.note(edit);
    this.dispatch();
  };

  private dispatch(): void {
    if (this.isClosed) return;
    for (const thread of this.idle) {
      const job = this.nextJob();
      // Chores are done while another thread can take the jobs, and short ones also while there is no job.
      const allAreIdle = this.idle.size > 1 && this.idle.size === this.threads.length;
      if (allAreIdle && thread.isDueForRebuild) void this.runChore(thread, thread.rebuild());
      else if (thread.isBehind && (!job || this.idle.size > 1)) void this.runChore(thread, thread.run());
      else if (job) void this.runJob(thread, job);
    }
  }

  private nextJob(): Job | undefined {
    const [click] = this.clicks;
    const [journey] = this.journeys;
    return click ?? (this.runningJourneys < Math.max(1, this.threads.length - 1) ? journey : undefined);
  }

  private async runJob(thread: SearchThread, job: Job): Promise<void> {
    this.idle.delete(thread);
    this.dequeue(job);
    if (job.isJourney) this.runningJourneys++;
    const route = await thread.run(job.query).catch(this.onError);
    job.answer(route || "busy");
    if (job.isJourney) this.runningJourneys--;
    this.release(thread);
  }

  private async runChore(thread: SearchThread, chore: Promise<unknown>): Promise<void> {
    this.idle.delete(thread);
    await chore.catch(this.onError);
    // Without a pause, a worker that cannot start would be restarted as fast as it fails.
    if (thread.isNew) await sleep(RESTART_PAUSE_MS, undefined, { ref: false });
    this.release(thread);
  }

  private release(thread: SearchThread): void {
    this.idle.add(thread);
    this.dispatch();
  }

  private queueOf(job: Job): Set<Job> {
    return job.isJourney ? this.journeys : this.clicks;
  }

  private dequeue(job: Job): void {
    clearTimeout(job.timer);
    this.queueOf(job).delete(job);
  }

  private isJourney({ from, to }: RouteQuery): boolean {
    const { surfaces } = this.terrain;
    return surfaces[from.surface]?.floor !== surfaces[to.surface]?.floor || distance(from, to) > MAX_CLICK_DISTANCE;
  }
}
