import { contains, type Point, type Rect } from "../world/geometry.ts";
import type { Portal } from "../world/portal.ts";
import { coveredShare, endTimeOf, type Plan, segmentIndexAt, stanceAt, timeAtShare } from "./plan.ts";

export interface PortalEntry {
  readonly portal: Portal;
  readonly time: number;
}

/** When a plan next leads from outside a portal into it. Someone who arrives inside one can walk out of it. */
export function nextPortalEntry(portals: readonly Portal[], plan: Plan, since: number): PortalEntry | undefined {
  if (since >= endTimeOf(plan)) return undefined;
  for (let index = segmentIndexAt(plan, since); index < plan.segments.length; index++) {
    const segment = plan.segments[index];
    const from = since > segment.startTime ? stanceAt(plan, since) : segment.from;
    const done = coveredShare(segment, since);
    let first: PortalEntry | undefined;
    for (const portal of portals) {
      if (portal.surface !== segment.surface || contains(portal.area, from)) continue;
      const share = entryShare(portal.area, from, segment.to);
      if (share === undefined) continue;
      const time = Math.ceil(timeAtShare(segment, done + (1 - done) * share));
      if (!first || time < first.time) first = { portal, time };
    }
    if (first) return first;
  }
  return undefined;
}

function entryShare(area: Rect, from: Point, to: Point): number | undefined {
  let [enter, leave] = [0, 1];
  for (const [axis, size] of [
    ["x", area.width],
    ["z", area.depth],
  ] as const) {
    const step = to[axis] - from[axis];
    const [low, high] = [area[axis] - from[axis], area[axis] + size - from[axis]];
    if (step === 0 && (low > 0 || high <= 0)) return undefined;
    if (step === 0) continue;
    enter = Math.max(enter, Math.min(low / step, high / step));
    leave = Math.min(leave, Math.max(low / step, high / step));
  }
  return enter < leave || contains(area, to) ? enter : undefined;
}
