import { DEFAULT_GAITS, type Gait, gaitOf } from "../../src/movement/gait.ts";
import { endTimeOf, type Plan, poseAt, stanceAt } from "../../src/movement/plan.ts";
import type { Resident } from "../../src/rooms/resident.ts";
import { distance } from "../../src/world/geometry.ts";
import type { Spot } from "../../src/world/surface.ts";
import type { Terrain } from "../../src/world/terrain.ts";
import { assertClear, assertStep, ROUNDING_FACTOR } from "./motion.ts";
import { Violation } from "./violation.ts";

/** Short enough that the fastest horse cannot pass through a wall between two looks. */
const STEP_MS = 40;
/** How far a body may get ahead of one that has always gone at its top speed. */
const MOST_LEAD_M = 0.05;
/** Sitting, standing, mounting and being moved out of a new wall all put a body down within this. */
const HOP_M = 4;

/** Follows one character along the ground that the server says it has covered, through all its plans and rooms. */
export class Trace {
  private plan: Plan;
  private gait: Gait;
  private jumps: number;
  private checkedUntil: number;
  private leadM = 0;
  /** What the clocks of its last two rooms may differ by, until that can no longer show. */
  private skew = { ms: 0, until: 0 };

  constructor(resident: Resident) {
    this.plan = resident.plan;
    this.gait = gaitOf(DEFAULT_GAITS, resident);
    this.jumps = resident.jumps;
    this.checkedUntil = resident.sweptUntil;
  }

  changeRooms(now: number, skewMs: number): void {
    this.skew = { ms: skewMs, until: now + skewMs };
  }

  /** `isLanding` tells the spots that portals and teleports lead to. */
  replan(terrain: Terrain, resident: Resident, isLanding: (spot: Spot) => boolean): void {
    const { plan, jumps } = resident;
    const time = Math.max(plan.start.time, this.checkedUntil);
    const gait = gaitOf(DEFAULT_GAITS, resident);
    if (jumps === this.jumps) {
      this.walkUntil(terrain, time);
      const slackMs = plan.start.time <= this.skew.until ? 2 * this.skew.ms : 0;
      const [from, to] = [poseAt(terrain, this.plan, time), poseAt(terrain, plan, time)];
      const quicker = gait.sprintSpeed > this.gait.sprintSpeed ? gait : this.gait;
      // A mount faces round at once for a slight bend.
      assertStep(terrain, { ...quicker, turnRadius: 0 }, from, to, slackMs);
    } else if (!isLanding(plan.start)) {
      this.assertHop(terrain, plan);
    }
    [this.plan, this.gait, this.jumps, this.checkedUntil] = [plan, gait, jumps, time];
  }

  /** Call before the terrain changes, or the ground will be judged by a world that came later. */
  walkUntil(terrain: Terrain, until: number): void {
    const { plan, gait } = this;
    const end = Math.min(until, endTimeOf(plan));
    let time = this.checkedUntil;
    this.checkedUntil = Math.max(time, until);
    if (time >= end) return;
    for (let before = poseAt(terrain, plan, time); time < end; ) {
      const ms = Math.min(STEP_MS, end - time);
      time += ms;
      const after = poseAt(terrain, plan, time);
      assertClear(terrain, gait, after);
      assertStep(terrain, gait, before, after, ms * ROUNDING_FACTOR);
      this.leadM = Math.max(0, this.leadM + distance(before, after) - (gait.sprintSpeed * ROUNDING_FACTOR * ms) / 1000);
      if (this.leadM > MOST_LEAD_M) throw new Violation("speed", `${this.leadM} m ahead of its top speed`, after);
      before = after;
    }
  }

  assertStandsClear(terrain: Terrain): void {
    const stance = stanceAt(this.plan, this.checkedUntil);
    const { stairs, floor } = terrain.surfaces[stance.surface];
    assertClear(terrain, this.gait, stance);
    if (!stairs && stance.floor !== floor) throw new Violation("floors", `not on its level's floor, ${floor}`, stance);
  }

  /** From where it is; or from where a handover began, if a wall has come there since and it is held back. */
  private assertHop(terrain: Terrain, { start: to }: Plan): void {
    const stances = [to.time, this.checkedUntil].map((time) => stanceAt(this.plan, time));
    const near = stances.filter((from) => distance(from, to) <= HOP_M);
    if (near.length === 0) throw new Violation("speed", "put down far away for no reason", [stances[0], to]);
    if (!near.some(({ floor, surface }) => floor === to.floor || terrain.surfaces[surface]?.stairs))
      throw new Violation("floors", "put on another floor", [near[0], to]);
  }
}
