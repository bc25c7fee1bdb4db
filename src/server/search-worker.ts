import { workerData } from "piscina";
import { INLINE_BUDGET, Navigator } from "../navigation/navigator.ts";
import type { Route, RouteQuery } from "../navigation/route.ts";
import type { Blueprint } from "../world/blueprint.ts";
import type { Edit } from "../world/edits.ts";
import { Terrain } from "../world/terrain.ts";

export interface SearchTask {
  /** Those that this thread has not seen yet, oldest first. */
  readonly edits: readonly Edit[];
  /** Absent when the thread is only to catch up. */
  readonly query: RouteQuery | undefined;
  /** Whether to build the navigator's tables, or those that edits have spoilt, before the query. */
  readonly prepare: boolean;
}

/** For a query that has none: about a quarter of a second, so that no goal on a huge map can hold a thread for long. */
const WORKER_BUDGET = 1000 * INLINE_BUDGET;

const terrain = new Terrain(workerData as Blueprint);
const navigator = new Navigator(terrain);

export default function runTask({ edits, query, prepare }: SearchTask): Route | undefined {
  for (const edit of edits) terrain.apply(edit);
  if (prepare) navigator.prepare();
  return query && navigator.route({ ...query, budget: query.budget ?? WORKER_BUDGET });
}
