import { workerData } from "piscina";
import { INLINE_BUDGET, Navigator } from "../navigation/navigator.ts";
import type { Route, RouteQuery } from "../navigation/route.ts";
import type { Blueprint } from "../world/blueprint.ts";
import type { Edit } from "../world/edits.ts";
import { Terrain } from "../world/terrain.ts";

export interface WorkerData {
  readonly blueprints: readonly Blueprint[];
  /** Whether the tables for horses and boats wait for their first use, to save memory. */
  readonly isFrugal: boolean;
}

/** Maps go by their index in `blueprints`. */
export interface SearchTask {
  /** Those that this thread has not seen yet, oldest first. */
  readonly edits: readonly { readonly map: number; readonly edit: Edit }[];
  /** The maps whose tables to build, or those of their tables that edits have spoilt, before the search. */
  readonly prepare: readonly number[];
  /** Absent when the thread is only to catch up. */
  readonly search: Search | undefined;
}

export interface Search {
  readonly map: number;
  readonly query: RouteQuery;
}

/** For a query that has none: about a quarter of a second, so that no goal on a huge map can hold a thread for long. */
const WORKER_BUDGET = 1000 * INLINE_BUDGET;

const { blueprints, isFrugal }: WorkerData = workerData;
const terrains = blueprints.map((blueprint) => new Terrain(blueprint));
const navigators = terrains.map((terrain) => new Navigator(terrain));

export default function runTask({ edits, prepare, search }: SearchTask): Route | undefined {
  for (const { map, edit } of edits) terrains[map].apply(edit);
  for (const map of prepare) navigators[map].prepare(isFrugal ? [] : undefined);
  return search && navigators[search.map].route({ ...search.query, budget: search.query.budget ?? WORKER_BUDGET });
}
