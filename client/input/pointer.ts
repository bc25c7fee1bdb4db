import type { ScreenPoint } from "../view/camera.ts";

/** A touch that wanders further than this is not a tap. */
const TAP_SLOP_PX = 16;
/** A press that lasts this long is a hold. It also leaves time for the second finger of a pinch. */
const HOLD_MS = 350;
/** How much scrolling makes one step of zoom. A mouse wheel's notch is about 100. */
const WHEEL_STEP = 60;
/** By how much the gap between two fingers changes for one step of zoom. */
const PINCH_STEP = 1.25;

export interface PointerListener {
  /** A click, a tap, or a finger that has begun to hold. */
  press(point: ScreenPoint): void;
  zoom(steps: number): void;
  /** A hold turned out to be the start of a pinch. */
  retract(): void;
}

const pointOf = ({ clientX, clientY }: MouseEvent): ScreenPoint => ({ x: clientX, y: clientY });
const gapBetween = (a: ScreenPoint, b: ScreenPoint): number => Math.hypot(a.x - b.x, a.y - b.y);

/** Clicks, taps, holds, pinches, hovering and the wheel, over the map. */
export class Pointer {
  /** Where the mouse is, while it is over the map. */
  hover: ScreenPoint | undefined;
  private readonly listener: PointerListener;
  /** By pointer id. */
  private readonly down = new Map<number, ScreenPoint>();
  /** The one pointer that is down. After a pinch there is none until every finger has lifted. */
  private press: { start: ScreenPoint; sinceMs: number; isReported: boolean } | undefined;
  private pinchGap = 0;
  private scrolled = 0;

  constructor(map: HTMLElement, listener: PointerListener) {
    this.listener = listener;
    map.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      map.setPointerCapture(event.pointerId);
      this.onDown(event);
    });
    map.addEventListener("pointermove", (event) => this.onMove(event));
    map.addEventListener("pointerup", (event) => {
      const { press } = this;
      const isTap = press && !press.isReported && gapBetween(press.start, pointOf(event)) < TAP_SLOP_PX;
      if (isTap) listener.press(pointOf(event));
    });
    // This follows the end or the cancelling of every press.
    map.addEventListener("lostpointercapture", ({ pointerId }) => {
      this.down.delete(pointerId);
      this.press = undefined;
    });
    map.addEventListener("pointerleave", () => {
      this.hover = undefined;
    });
    map.addEventListener("contextmenu", (event) => this.down.size > 0 && event.preventDefault());
    map.addEventListener("wheel", (event) => this.onWheel(event), { passive: false });
    addEventListener("blur", () => {
      this.press = undefined;
    });
  }

  /** To be called once a frame. Gives where a press is being held. */
  held(timeMs: number): ScreenPoint | undefined {
    const { press } = this;
    if (!press || timeMs - press.sinceMs < HOLD_MS) return undefined;
    const [point] = this.down.values();
    if (!press.isReported) this.listener.press(point);
    press.isReported = true;
    return point;
  }

  private onDown(event: PointerEvent): void {
    const start = pointOf(event);
    this.down.set(event.pointerId, start);
    if (this.down.size === 1) {
      this.press = { start, sinceMs: performance.now(), isReported: event.pointerType !== "touch" };
      if (this.press.isReported) this.listener.press(start);
      return;
    }
    if (this.press?.isReported) this.listener.retract();
    this.press = undefined;
    this.pinchGap = this.gap();
  }

  private onMove(event: PointerEvent): void {
    if (event.pointerType !== "touch") this.hover = pointOf(event);
    if (!this.down.has(event.pointerId)) return;
    this.down.set(event.pointerId, pointOf(event));
    if (this.down.size !== 2) return;
    const steps = Math.trunc(Math.log(this.gap() / this.pinchGap) / Math.log(PINCH_STEP));
    if (steps === 0) return;
    this.pinchGap *= PINCH_STEP ** steps;
    this.listener.zoom(steps);
  }

  private gap(): number {
    const [first, second] = this.down.values();
    return Math.max(gapBetween(first, second), 1);
  }

  private onWheel(event: WheelEvent): void {
    event.preventDefault();
    this.scrolled += event.deltaY;
    if (Math.abs(this.scrolled) < WHEEL_STEP) return;
    this.listener.zoom(-Math.sign(this.scrolled));
    this.scrolled = 0;
  }
}
