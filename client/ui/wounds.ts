import type { Character } from "footfall/client";
import { healthOf } from "../rules.ts";
import type { Camera } from "../view/camera.ts";
import type { Sighting } from "../view/crowd.ts";
import { byId } from "./dom.ts";
import { place } from "./layout.ts";

const SHOWN_MS = 900;
const MAX_NUMBERS = 16;

/** A number rises from whoever is hurt or healed in sight. */
export class Wounds {
  private readonly known = new WeakMap<Character, { health: number; frame: number }>();
  private numbers: { element: HTMLElement; at: Sighting; untilMs: number }[] = [];
  private frame = 0;
  private readonly camera: Camera;

  constructor(camera: Camera) {
    this.camera = camera;
  }

  update(crowd: readonly Sighting[], timeMs: number): void {
    this.frame++;
    for (const sighting of crowd) {
      const health = healthOf(sighting.character);
      if (health === undefined) continue;
      const before = this.known.get(sighting.character);
      // What happened out of sight is old news.
      const change = before?.frame === this.frame - 1 ? Math.round(health - before.health) : 0;
      if (change !== 0 && this.numbers.length < MAX_NUMBERS) this.add(change, sighting, timeMs);
      this.known.set(sighting.character, { health, frame: this.frame });
    }
    for (const { element, at, untilMs } of this.numbers) {
      if (timeMs < untilMs) place(element, this.camera.toScreen({ x: at.pose.x, z: at.pose.z - at.headM / 2 }));
      else element.remove();
    }
    this.numbers = this.numbers.filter(({ untilMs }) => timeMs < untilMs);
  }

  private add(change: number, at: Sighting, timeMs: number): void {
    const element = Object.assign(document.createElement("div"), {
      className: change > 0 ? "wound healed" : "wound",
      textContent: change > 0 ? `+${change}` : `−${-change}`,
    });
    byId("labels").append(element);
    this.numbers.push({ element, at, untilMs: timeMs + SHOWN_MS });
  }
}
