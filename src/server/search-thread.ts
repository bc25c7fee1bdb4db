import { extname } from "node:path";
import { Piscina } from "piscina";
import type { Route, RouteQuery } from "../navigation/route.ts";
import { type Edit, keyOf } from "../world/edits.ts";
import type { Terrain } from "../world/terrain.ts";
import type { SearchTask } from "./search-worker.ts";

/** An idle thread is sent its edits once there are this many, so that no search has to wait for a heap of them. */
const MAX_UNSENT_EDITS = 256;
/** The least time between two rebuilds of one thread's landmarks. */
const REBUILD_PAUSE_MS = 10_000;

/** One worker thread with its own copy of a terrain. It is a pool of one, so that we know which edits it has seen. */
export class SearchThread {
  /** Until its first run, and again after its worker dies. */
  isNew = true;
  private readonly piscina: Piscina<SearchTask, Route | undefined>;
  private unsent: Map<string, Edit>;
  private mayLackLandmarks = false;
  private rebuiltAt = -Infinity;

  constructor(terrain: Terrain, onError: (error: unknown) => void) {
    this.unsent = new Map(terrain.edits);
    this.piscina = new Piscina({
      filename: new URL(`search-worker${extname(import.meta.filename)}`, import.meta.url).href,
      workerData: terrain.blueprint,
      minThreads: 1,
      maxThreads: 1,
      recordTiming: false,
    });
    this.piscina.on("error", onError);
    // Piscina replaces a worker that dies, and the new one knows only the blueprint.
    this.piscina.on("workerDestroy", () => {
      this.unsent = new Map(terrain.edits);
      this.isNew = true;
    });
  }

  /** Whether it should be run without a query before it is given one. */
  get isBehind(): boolean {
    return this.isNew || this.unsent.size >= MAX_UNSENT_EDITS;
  }

  get isDueForRebuild(): boolean {
    return this.mayLackLandmarks && performance.now() - this.rebuiltAt >= REBUILD_PAUSE_MS;
  }

  note(edit: Edit): void {
    this.mayLackLandmarks ||= edit.kind === "height" || (edit.kind === "solid" && !edit.solid);
    this.unsent.delete(keyOf(edit));
    this.unsent.set(keyOf(edit), edit);
  }

  /** Sends the edits so far, and the query if there is one. One call at a time. */
  run(query?: RouteQuery, prepare = this.isNew): Promise<Route | undefined> {
    const edits = [...this.unsent.values()];
    this.unsent.clear();
    this.isNew = false;
    if (prepare) this.mayLackLandmarks = false;
    return this.piscina.run({ edits, query, prepare });
  }

  rebuild(): Promise<Route | undefined> {
    this.rebuiltAt = performance.now();
    return this.run(undefined, true);
  }

  close(): Promise<void> {
    return this.piscina.destroy();
  }
}
