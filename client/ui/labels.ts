import { type Character, distance, type Point } from "footfall/client";
import type { Target } from "../input/picking.ts";
import type { Camera } from "../view/camera.ts";
import type { Sighting } from "../view/crowd.ts";
import { byId, setText } from "./dom.ts";
import { hintFor } from "./wording.ts";

/** In a crowd only the nearest are named: more could not be read, and would slow the page. */
const MAX_LABELS = 40;
const FULL_HEALTH = 100;

interface Label {
  readonly element: HTMLElement;
  readonly health: HTMLProgressElement;
}

/** Text that follows the map: names and health over heads, and a hint under what is hovered. */
export class Labels {
  private labels = new Map<string, Label>();
  private readonly self: Character;
  private readonly camera: Camera;

  constructor(self: Character, camera: Camera) {
    this.self = self;
    this.camera = camera;
  }

  update(crowd: readonly Sighting[], hovered: Target | undefined): void {
    const own = this.self.pose();
    const nearest = crowd.toSorted((a, b) => distance(own, a.pose) - distance(own, b.pose)).slice(0, MAX_LABELS);
    const shown = new Map<string, Label>();
    for (const { character, pose, headM } of nearest) {
      const label = this.labels.get(character.id) ?? this.create(character);
      shown.set(character.id, label);
      this.place(label.element, { x: pose.x, z: pose.z - headM });
      label.health.toggleAttribute("hidden", character.health >= FULL_HEALTH);
      if (label.health.value !== character.health) label.health.value = character.health;
    }
    for (const [id, { element }] of this.labels) if (!shown.has(id)) element.remove();
    this.labels = shown;

    const hint = byId("hint");
    setText(hint, hovered ? hintFor(hovered) : "");
    byId("map").classList.toggle("pointing", hovered !== undefined);
    if (hovered) this.place(hint, { x: hovered.box.x + hovered.box.width / 2, z: hovered.box.z + hovered.box.depth });
  }

  private create(character: Character): Label {
    const element = document.createElement("div");
    const health = Object.assign(document.createElement("progress"), { max: FULL_HEALTH, ariaLabel: "Health" });
    element.className = character === this.self ? "label own" : "label";
    element.append(character.name, health);
    byId("labels").append(element);
    return { element, health };
  }

  private place(element: HTMLElement, point: Point): void {
    const { x, y } = this.camera.toScreen(point);
    element.style.transform = `translate(${Math.round(x)}px, ${Math.round(y)}px)`;
  }
}
