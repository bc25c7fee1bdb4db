import { availableParallelism } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import type { Route, SearchService } from "../navigation/route.ts";
import { distance } from "../world/geometry.ts";
import type { Change, Terrain } from "../world/terrain.ts";
import { SearchThread } from "./search-thread.ts";
import type { Search } from "./search-worker.ts";

const MAX_THREADS = 4;
/** Every thread has tables of its own. Past this many cells in all maps, they would be most of the server's memory. */
const FRUGAL_CELLS = 2048 * 4096;
const MAX_FRUGAL_THREADS = 2;
export const MAX_WAITING = 128;
export const MAX_WAIT_MS = 100;
const RESTART_PAUSE_MS = 1000;
/** Metres. A goal farther off than this, or on another floor, is a journey rather than a click. */
const MAX_CLICK_DISTANCE = 128;

export interface SearchPoolOptions {
  /** By default one for each core, and at most 4, or 2 for huge maps. */
  readonly threads?: number;
  readonly maxWaiting?: number;
  readonly maxWaitMs?: number;
  /** Told when a worker fails. The search that it was running is answered `busy`. */
  readonly onError?: (error: unknown) => void;
}

interface Job {
  readonly search: Search;
  readonly isJourney: boolean;
  timer?: NodeJS.Timeout;
  /** Only the first answer counts. */
  answer(result: Route | "busy"): void;
}

/**
 * Runs the searches of all of a game's maps on worker threads.
 * Clicks go before journeys, and journeys never take the last of several threads.
 */
export class SearchPool {
  private readonly terrains: readonly Terrain[];
  /** By map. */
  private readonly followers: readonly ((change: Change) => void)[];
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

  constructor(terrains: readonly Terrain[], options: SearchPoolOptions = {}) {
    const levels = terrains.flatMap((terrain) => terrain.blueprint.levels);
    const isFrugal = levels.reduce((sum, { cells }) => sum + cells.length, 0) > FRUGAL_CELLS;
    const {
      threads = Math.min(isFrugal ? MAX_FRUGAL_THREADS : MAX_THREADS, availableParallelism()),
      onError = () => {},
    } = options;
    if (!Number.isInteger(threads) || threads < 1) {
      throw new RangeError(`A search pool needs a whole number of threads, at least 1, but got ${threads}.`);
    }
    this.terrains = terrains;
    this.maxWaiting = options.maxWaiting ?? MAX_WAITING;
    this.maxWaitMs = options.maxWaitMs ?? MAX_WAIT_MS;
    this.onError = (error) => {
      if (!this.isClosed) onError(error);
    };
    this.threads = Array.from({ length: threads }, () => new SearchThread(terrains, isFrugal, this.onError));
    this.started = Promise.all(this.threads.map((thread) => thread.run().finally(() => this.release(thread))));
    this.started.catch(this.onError);
    this.followers = terrains.map((_, map) => (change) => this.follow(map, change));
    for (const [map, terrain] of terrains.entries()) terrain.on("changed", this.followers[map]);
  }

  /** Resolves when every thread has built its tables. Until then searches wait, and may be answered `busy`. */
  async ready(): Promise<void> {
    await this.started;
  }

  /** How many searches have no thread yet. */
  get waiting(): number {
    return this.clicks.size + this.journeys.size;
  }

  /** A search sees every edit made before it is asked for. An abort answers `busy` at once, and lets a worker finish. */
  serviceFor(terrain: Terrain): SearchService {
    const map = this.terrains.indexOf(terrain);
    if (map < 0) throw new RangeError("The search pool was not given this terrain.");
    return { search: (query, signal) => this.enqueue({ map, query }, signal) };
  }

  private enqueue(search: Search, signal: AbortSignal): Promise<Route | "busy"> {
    if (signal.aborted || this.isClosed) return Promise.resolve("busy");
    const { promise, resolve } = Promise.withResolvers<Route | "busy">();
    const refuse = (): void => job.answer("busy");
    const job: Job = {
      search,
      isJourney: this.isJourney(search),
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
    for (const [map, terrain] of this.terrains.entries()) terrain.off("changed", this.followers[map]);
    for (const job of [...this.clicks, ...this.journeys]) job.answer("busy");
    await Promise.all(this.threads.map((thread) => thread.close()));
  }

  private follow(map: number, { edit }: Change): void {
    for (const thread of this.threads) thread.note(map, edit);
    this.dispatch();
  }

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
    const route = await thread.run(job.search).catch(this.onError);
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

  private isJourney({ map, query: { from, to } }: Search): boolean {
    const { surfaces } = this.terrains[map];
    return surfaces[from.surface]?.floor !== surfaces[to.surface]?.floor || distance(from, to) > MAX_CLICK_DISTANCE;
  }
}
