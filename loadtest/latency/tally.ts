import { distance, headingTo, type Point, type Pose, type Surface, wrapAngle } from "footfall/client";
import { SWEEP_RADIUS } from "../../src/movement/plan-edits.ts";
import { MEDIA } from "../../src/world/cells.ts";
import { fits } from "../../src/world/collision.ts";

/** A step counts as one frame's only if the frame came this soon after the last. */
const PROMPT_FRAME_MS = 25;
/** Less than this, in metres or radians, is not motion. */
const STILL = 0.0005;

export interface Drawn extends Point {
  readonly heading: number;
}

/** What one kind of client showed in one scenario. */
export class Tally {
  /** For each input given at rest: the frames until the character moved or turned. */
  readonly firstMotionFrames: number[] = [];
  readonly correctionsM: number[] = [];
  /** For each frame of each other character. */
  readonly errorsM: number[] = [];
  /** For each stop of another character: the furthest that it was drawn beyond it. */
  readonly overshootsM: number[] = [];
  largestStepM = 0;
  framesInWalls = 0;
  private readonly ground: Surface;

  constructor(ground: Surface) {
    this.ground = ground;
  }

  checkWalls(drawn: Drawn): void {
    if (!fits(this.ground, MEDIA.land, drawn, SWEEP_RADIUS)) this.framesInWalls++;
  }
}

const hasMoved = (from: Drawn, to: Drawn): boolean =>
  distance(from, to) > STILL || Math.abs(wrapAngle(to.heading - from.heading)) > STILL;

/** Follows one's own character on one screen. */
export class OwnView {
  private readonly tally: Tally;
  private readonly draw: () => Drawn;
  private last: Drawn;
  private wasStill = false;
  private waiting: { readonly from: Drawn; frames: number } | undefined;

  constructor(tally: Tally, draw: () => Drawn) {
    this.tally = tally;
    this.draw = draw;
    this.last = draw();
  }

  /** Call it between frames. Only a start from rest shows for certain when an input took effect. */
  onInput(startsFromRest: boolean): void {
    this.waiting = startsFromRest && this.wasStill ? { from: this.last, frames: 0 } : undefined;
  }

  frame(): void {
    const drawn = this.draw();
    this.tally.checkWalls(drawn);
    this.wasStill = !hasMoved(this.last, drawn);
    this.last = drawn;
    if (!this.waiting) return;
    this.waiting.frames++;
    if (!hasMoved(this.waiting.from, drawn)) return;
    this.tally.firstMotionFrames.push(this.waiting.frames);
    this.waiting = undefined;
  }
}

/** Follows another character on one screen. */
export class OtherView {
  private readonly tally: Tally;
  private readonly draw: () => Drawn;
  private last: { readonly drawn: Drawn; readonly truth: Pose; readonly time: number } | undefined;
  /** While the character truly stands: the way it was going, and its entry in the tally. */
  private stop: { readonly course: number; readonly index: number } | undefined;

  constructor(tally: Tally, draw: () => Drawn) {
    this.tally = tally;
    this.draw = draw;
  }

  frame(truth: Pose): void {
    const { tally, last } = this;
    const [drawn, time] = [this.draw(), performance.now()];
    this.last = { drawn, truth, time };
    tally.errorsM.push(distance(drawn, truth));
    tally.checkWalls(drawn);
    if (!last) return;
    if (time - last.time <= PROMPT_FRAME_MS) {
      tally.largestStepM = Math.max(tally.largestStepM, distance(last.drawn, drawn));
    }
    if (truth.speed !== 0) this.stop = undefined;
    else if (last.truth.speed !== 0 && distance(last.truth, truth) > 0) {
      this.stop = { course: headingTo(last.truth, truth), index: tally.overshootsM.push(0) - 1 };
    }
    // A picture that only lags may be on the far side of the stop too, but is on its way there.
    if (!this.stop || distance(truth, drawn) <= distance(truth, last.drawn)) return;
    const beyondM = distance(truth, drawn) * Math.cos(headingTo(truth, drawn) - this.stop.course);
    tally.overshootsM[this.stop.index] = Math.max(tally.overshootsM[this.stop.index], beyondM);
  }
}
