import { endTimeOf, type Plan, segmentIndexAt } from "../movement/plan.ts";
import type { Resident } from "./resident.ts";

/** When each character next needs looking at. Plans tell that in advance, so a tick can pass most of them by. */
export class Agenda {
  private readonly times = new Map<Resident, number>();

  /** Takes the place of the last time. Infinity is never. */
  set(resident: Resident, time: number): void {
    if (time === Infinity) this.times.delete(resident);
    else this.times.set(resident, time);
  }

  delete(resident: Resident): void {
    this.times.delete(resident);
  }

  /** They stay due until they are given another time. */
  forEachDue(now: number, visit: (resident: Resident) => void): void {
    this.times.forEach((time, resident) => {
      if (time <= now) visit(resident);
    });
  }
}

/** Until this time, the body keeps to its present surface and within `metres` of where it is at `now`. */
export function staysUntil(plan: Plan, now: number, metres: number): number {
  const ahead = plan.segments.slice(segmentIndexAt(plan, now));
  let topSpeed = 0;
  let leavesAt = Infinity;
  for (const { startTime, surface, startSpeed, endSpeed } of ahead) {
    topSpeed = Math.max(topSpeed, Math.abs(startSpeed), Math.abs(endSpeed));
    if (surface !== ahead[0].surface) leavesAt = Math.min(leavesAt, startTime);
  }
  const reachesAt = topSpeed > 0 ? now + (1000 * metres) / topSpeed : Infinity;
  return Math.min(leavesAt, reachesAt < endTimeOf(plan) ? reachesAt : Infinity);
}
