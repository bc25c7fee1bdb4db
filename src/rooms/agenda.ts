import { type Plan, segmentIndexAt, stanceAt } from "../movement/plan.ts";
import { distance } from "../world/geometry.ts";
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
  const { segments } = plan;
  const here = stanceAt(plan, now);
  for (let index = segmentIndexAt(plan, now); index < segments.length; index++) {
    const { startTime, from, to, surface, startSpeed, endSpeed } = segments[index];
    if (surface !== here.surface) return startTime;
    if (distance(here, to) <= metres) continue;
    const left = startTime > now ? metres - distance(here, from) : metres;
    const speed = Math.max(Math.abs(startSpeed), Math.abs(endSpeed));
    return Math.max(startTime, now) + (speed > 0 ? (1000 * left) / speed : 0);
  }
  return Infinity;
}
