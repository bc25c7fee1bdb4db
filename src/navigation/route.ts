import type { MediumName } from "../world/cells.ts";
import type { Position, Spot } from "../world/surface.ts";

/** Plain data, so that it can be sent to a worker thread. */
export interface RouteQuery {
  readonly from: Spot;
  readonly to: Spot;
  readonly medium: MediumName;
  /** The most steps of work (see `INLINE_BUDGET`) before settling for `search-limit`. Without it a search finishes. */
  readonly budget?: number;
}

/**
 * `points` begins at the exact start. The leg that ends at a point lies on that point's surface, and the
 * whole body clears every blocked cell along it.
 */
export type Route =
  | { readonly outcome: "arrived"; readonly reason?: undefined; readonly points: Position[] }
  | { readonly outcome: "partial"; readonly reason: "door"; readonly door: string; readonly points: Position[] }
  | { readonly outcome: "partial"; readonly reason: "no-route" | "search-limit"; readonly points: Position[] }
  | { readonly outcome: "rejected"; readonly reason: "invalid-start" | "invalid-goal"; readonly points: Position[] };

/** Runs searches away from the calling thread. */
export interface SearchService {
  /** Resolves to `busy` when the queue is full or the wait too long. Aborting frees the query's place in the queue. */
  search(query: RouteQuery, signal: AbortSignal): Promise<Route | "busy">;
}
