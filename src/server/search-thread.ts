import { extname } from "node:path";
import { Piscina } from "piscina";
import type { Route, RouteQuery } from "../navigation/route.ts";
import { type Edit, keyOf } from "../world/edits.ts";
import type { Terrain } from "../world/terrain.ts";
import type { SearchTask } from "./search-worker.ts";

/** An idle thread is sent its edits once there are this many, so that no search has to wait for a heap of them. */
const MAX_UNSENT_EDITS = 256;

/** One worker thread with its own copy of a terrain. It is a pool of one, so that we know which edits it has seen. */
export class SearchThread {
  /** Until its first run, and again after its worker dies. */
  isNew = true;
  private readonly piscina: Piscina<SearchTask, Route | undefined>;
  private unsent: Map<string, Edit>;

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

  note(edit: Edit): void {
    this.unsent.delete(keyOf(edit));
    this.unsent.set(keyOf(edit), edit);
  }

  /** One call at a time. */
  run(query?: RouteQuery): Promise<Route | undefined> {
    const edits = [...this.unsent.values()];
    this.unsent.clear();
    this.isNew = false;
    return this.piscina.run({ edits, query });
  }

  close(): Promise<void> {
    return this.piscina.destroy();
  }
}
