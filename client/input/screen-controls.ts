import { byId } from "../ui/dom.ts";
import type { Push } from "./intent.ts";

/** Calls `move` from when a pointer goes down on `element`, and with nothing once it is let go or lost. */
function whileHeld(element: HTMLElement, move: (event?: PointerEvent) => void): void {
  element.addEventListener("pointerdown", (event) => {
    element.setPointerCapture(event.pointerId);
    move(event);
  });
  element.addEventListener("pointermove", (event) => {
    if (element.hasPointerCapture(event.pointerId)) move(event);
  });
  for (const ending of ["pointerup", "pointercancel", "lostpointercapture"]) {
    element.addEventListener(ending, () => move());
  }
  addEventListener("blur", () => move());
}

/** The on-screen stick, the Run switch and the Reverse button. */
export class ScreenControls {
  push: Push = { x: 0, z: 0, sprint: false, reverse: false };

  constructor() {
    const stick = byId("stick");
    whileHeld(stick, (event) => {
      const { left, top, width } = stick.getBoundingClientRect();
      const radius = width / 2;
      const [right, down] = event ? [event.clientX - left - radius, event.clientY - top - radius] : [0, 0];
      const full = Math.max(radius, Math.hypot(right, down));
      this.push = { ...this.push, x: right / full, z: down / full };
      byId("knob").style.translate = `${this.push.x * radius * 0.6}px ${this.push.z * radius * 0.6}px`;
    });
    whileHeld(byId("reverse"), (event) => {
      this.push = { ...this.push, reverse: event !== undefined };
    });
    const run = byId("run");
    run.addEventListener("click", () => {
      this.push = { ...this.push, sprint: !this.push.sprint };
      run.ariaPressed = String(this.push.sprint);
    });
  }
}
