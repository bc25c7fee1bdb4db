import { extname } from "node:path";
import { Piscina } from "piscina";
import type { Route } from "../navigation/route.ts";
import { type Edit, keyOf } from "../world/edits.ts";
import type { Terrain } from "../world/terrain.ts";
import type { Search, SearchTask, WorkerData } from "./search-worker.ts";

/** An idle thread is sent its edits once there are this many, so that no search has to wait for a heap of them. */
const MAX_UNSENT_EDITS = 256;
/** The least time between two rebuilds of one thread's landmarks. */
const REBUILD_PAUSE_MS = 10_000;
/** A search makes little garbage, and by default V8 would keep tens of megabytes for it in each thread. */
const YOUNG_HEAP_MB = 6;

/** One worker thread with its own terrain for each map. It is a pool of one, so that we know which edits it has seen. */
export class SearchThread {
  /** Until its first run, and again after its worker dies. */
  isNew = true;
  private readonly piscina: Piscina<SearchTask, Route | undefined>;
  /** By map and key, oldest first. */
  private readonly unsent = new Map<string, { readonly map: number; readonly edit: Edit }>();
  /** The maps that may lack tables. */
  private readonly unprepared = new Set<number>();
  private rebuiltAt = -Infinity;

  constructor(terrains: readonly Terrain[], isFrugal: boolean, onError: (error: unknown) => void) {
    this.startOver(terrains);
    this.piscina = new Piscina({
      filename: new URL(`search-worker${extname(import.meta.filename)}`, import.meta.url).href,
      workerData: { blueprints: terrains.map((terrain) => terrain.blueprint), isFrugal } satisfies WorkerData,
      minThreads: 1,
      maxThreads: 1,
      resourceLimits: { maxYoungGenerationSizeMb: YOUNG_HEAP_MB },
      recordTiming: false,
    });
    this.piscina.on("error", onError);
    // Piscina replaces a worker that dies, and the new one knows only the blueprints.
    this.piscina.on("workerDestroy", () => this.startOver(terrains));
  }

  /** Whether it should be run without a query before it is given one. */
  get isBehind(): boolean {
    return this.isNew || this.unsent.size >= MAX_UNSENT_EDITS;
  }

  get isDueForRebuild(): boolean {
    return this.unprepared.size > 0 && performance.now() - this.rebuiltAt >= REBUILD_PAUSE_MS;
  }

  note(map: number, edit: Edit): void {
    if (edit.kind === "height" || (edit.kind === "solid" && !edit.solid)) this.unprepared.add(map);
    const key = `${map} ${keyOf(edit)}`;
    this.unsent.delete(key);
    this.unsent.set(key, { map, edit });
  }

  /** Sends the edits so far, and the search if there is one. One call at a time. */
  run(search?: Search, shouldPrepare = this.isNew): Promise<Route | undefined> {
    const task = { edits: [...this.unsent.values()], prepare: shouldPrepare ? [...this.unprepared] : [], search };
    this.unsent.clear();
    this.isNew = false;
    if (shouldPrepare) this.unprepared.clear();
    return this.piscina.run(task);
  }

  rebuild(): Promise<Route | undefined> {
    this.rebuiltAt = performance.now();
    return this.run(undefined, true);
  }

  close(): Promise<void> {
    return this.piscina.destroy();
  }

  private startOver(terrains: readonly Terrain[]): void {
    this.isNew = true;
    this.unsent.clear();
    for (const [map, { edits }] of terrains.entries()) {
      this.unprepared.add(map);
      for (const edit of edits.values()) this.note(map, edit);
    }
  }
}
