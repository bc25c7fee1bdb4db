import { clamp } from "footfall/client";
import type { Speech } from "../rules.ts";
import type { Camera } from "../view/camera.ts";
import type { Sighting } from "../view/crowd.ts";
import { byId } from "./dom.ts";
import { type Box, place, stack } from "./layout.ts";

const MAX_BUBBLES = 8;
const SHOWN_MS = { least: 3500, perLetter: 45 } as const;
/** CSS pixels: room for the name under a bubble, and between two bubbles. */
const LIFT = 30;
const GAP = 6;

interface Bubble extends Pick<Box, "width" | "height"> {
  readonly element: HTMLElement;
  readonly untilMs: number;
}

/** What was last said, over each speaker's head. */
export class Bubbles {
  /** By speaker, oldest first. */
  private readonly bubbles = new Map<string, Bubble>();
  private readonly camera: Camera;

  constructor(camera: Camera) {
    this.camera = camera;
  }

  add({ id, text }: Speech): void {
    this.remove(id);
    if (this.bubbles.size === MAX_BUBBLES) this.remove([...this.bubbles.keys()][0]);
    // The chat's log reads it out.
    const element = Object.assign(document.createElement("div"), { className: "bubble", ariaHidden: "true" });
    element.textContent = text;
    byId("labels").append(element);
    const untilMs = performance.now() + SHOWN_MS.least + SHOWN_MS.perLetter * text.length;
    this.bubbles.set(id, { element, untilMs, width: element.offsetWidth + GAP, height: element.offsetHeight + GAP });
    element.hidden = true;
  }

  update(crowd: readonly Sighting[], timeMs: number): void {
    const boxes: (Bubble & Box)[] = [];
    for (const [id, bubble] of this.bubbles) {
      if (timeMs > bubble.untilMs) this.remove(id);
      const speaker = crowd.find(({ character }) => character.id === id);
      bubble.element.toggleAttribute("hidden", !speaker);
      if (!speaker) continue;
      const { x, y } = this.camera.toScreen({ x: speaker.pose.x, z: speaker.pose.z - speaker.headM });
      const onScreen = clamp(x, bubble.width / 2, innerWidth - bubble.width / 2);
      bubble.element.style.setProperty("--tail", `${Math.round(x - onScreen)}px`);
      boxes.unshift({ ...bubble, x: onScreen, y: y - LIFT });
    }
    for (const box of stack(boxes)) place(box.element, box);
  }

  private remove(id: string): void {
    this.bubbles.get(id)?.element.remove();
    this.bubbles.delete(id);
  }
}
