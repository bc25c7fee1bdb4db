import { type Stance, stanceAt } from "../../movement/plan.ts";
import { withinReach } from "../../movement/reach.ts";
import { ORDER_ID } from "../../movement/request-id.ts";
import { distance } from "../../world/geometry.ts";
import type { Chase, Resident } from "../resident.ts";
import type { RoomContext } from "../room-context.ts";
import type { Crowd } from "./crowd.ts";

/** A new route is found once the quarry has moved this share of the way to it, so a far one costs few searches. */
const DRIFT_SHARE = 0.3;
const LEAST_DRIFT_M = 0.75;
/** How often a quarry that cannot be reached is tried for again. */
const RETRY_MS = 1000;
/** The blow is judged a moment later and perhaps in another room, by when the target has moved a little. */
const MARGIN_M = 0.15;

export type ChaseEnd = "caught" | "dead" | "unknown-target" | "out-of-reach" | "interrupted";

/** Keeps characters after others. A chase is part of the record, so it goes on across borders. */
export class Chases {
  private readonly room: RoomContext;
  private readonly crowd: Crowd;
  private readonly onEnd: (resident: Resident, chase: Chase, end: ChaseEnd) => void;

  constructor(room: RoomContext, crowd: Crowd, onEnd: Chases["onEnd"]) {
    this.room = room;
    this.crowd = crowd;
    this.onEnd = onEnd;
  }

  start(resident: Resident, chase: Omit<Chase, "afterRequest" | "aim">): void {
    this.end(resident, "interrupted");
    resident.chase = { ...chase, afterRequest: resident.lastRequestId };
    this.step(resident, this.room.area.movers.now());
  }

  end(resident: Resident, end: ChaseEnd): void {
    const { chase } = resident;
    resident.chase = undefined;
    if (chase) this.onEnd(resident, chase, end);
  }

  /** The character must have been advanced to `now`. */
  step(resident: Resident, now: number): void {
    const { chase } = resident;
    if (!chase) return;
    if (chase.afterRequest !== resident.lastRequestId) this.end(resident, "interrupted");
    else if (resident.posture === "dead") this.end(resident, "dead");
    else this.closeIn(resident, chase, now);
  }

  private closeIn(resident: Resident, chase: Chase, now: number): void {
    const { movers, requests } = this.room.area;
    const quarry = this.crowd.aimAt(chase.target, now);
    const own = stanceAt(resident.plan, now);
    const isMoving = resident.activity !== undefined || resident.waiting !== undefined;
    const range = Math.max(chase.range - MARGIN_M, chase.range / 2);
    if (typeof quarry !== "string" && !withinReach(movers.terrain, own, quarry, range)) {
      this.pursue(resident, chase, own, quarry, isMoving);
      return;
    }
    if (isMoving) requests.stop(resident, { id: ORDER_ID });
    chase.aim = undefined;
    if (typeof quarry === "string") this.end(resident, quarry);
    else if (chase.action && now >= (resident.cooldowns[chase.action.action] ?? 0)) this.end(resident, "caught");
  }

  private pursue(resident: Resident, chase: Chase, own: Stance, quarry: Stance, isMoving: boolean): void {
    const { aim } = chase;
    const hasDrifted =
      !aim ||
      aim.surface !== quarry.surface ||
      distance(aim, quarry) > Math.max(LEAST_DRIFT_M, DRIFT_SHARE * distance(own, quarry));
    if (!hasDrifted && isMoving) return;
    if (!hasDrifted && resident.lastOutcome?.outcome !== "arrived") {
      // The way to it has run out.
      if (chase.action) this.end(resident, "out-of-reach");
      if (chase.action || quarry.time < aim.time + RETRY_MS) return;
    }
    const { x, z, surface, time } = quarry;
    chase.aim = { x, z, surface, time };
    this.room.area.requests.goTo(resident, { id: ORDER_ID, sprint: chase.sprint }, { x, z, surface });
  }
}
