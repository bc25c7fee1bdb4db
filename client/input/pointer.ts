import type { ScreenPoint } from "../view/camera.ts";

/** A touch that wanders further than this is not a tap. */
const TAP_SLOP_PX = 16;
/** How much scrolling makes one step of zoom. A mouse wheel's notch is about 100. */
const WHEEL_STEP = 60;

/** Clicks, taps, hovering and the wheel, over the map. */
export class Pointer {
  /** Where the mouse is, while it is over the map. */
  hover: ScreenPoint | undefined;

  constructor(map: HTMLElement, onPress: (point: ScreenPoint) => void, onZoom: (steps: number) => void) {
    const pointOf = ({ clientX, clientY }: MouseEvent): ScreenPoint => ({ x: clientX, y: clientY });
    let touch: PointerEvent | undefined;
    let scrolled = 0;

    map.addEventListener("pointerdown", (event) => {
      if (event.pointerType === "touch") touch = touch ? undefined : event;
      else if (event.button === 0) onPress(pointOf(event));
    });
    map.addEventListener("pointerup", (event) => {
      const isTap = touch && Math.hypot(event.clientX - touch.clientX, event.clientY - touch.clientY) < TAP_SLOP_PX;
      if (isTap) onPress(pointOf(event));
    });
    map.addEventListener("pointermove", (event) => {
      if (event.pointerType !== "touch") this.hover = pointOf(event);
    });
    // This follows the end or the cancelling of every touch too.
    map.addEventListener("pointerleave", () => {
      this.hover = undefined;
      touch = undefined;
    });
    const onWheel = (event: WheelEvent): void => {
      event.preventDefault();
      scrolled += event.deltaY;
      if (Math.abs(scrolled) < WHEEL_STEP) return;
      onZoom(-Math.sign(scrolled));
      scrolled = 0;
    };
    map.addEventListener("wheel", onWheel, { passive: false });
  }
}
