import { type Character, distance } from "footfall/client";
import type { Target } from "../input/picking.ts";
import { newBrush } from "../map/canvas.ts";
import { FULL_HEALTH, healthOf, isMonster, kindOf } from "../rules.ts";
import type { Camera } from "../view/camera.ts";
import type { Sighting } from "../view/crowd.ts";
import type { Frame } from "../view/frame.ts";
import { byId, setText } from "./dom.ts";
import { place, thinOut } from "./layout.ts";
import { hintFor } from "./wording.ts";

/** In a crowd, more could not be read, and would hide the people. */
const MAX_LABELS = 16;
const MAX_CANDIDATES = 60;
/** A label that shows keeps its place against one this much nearer, so that two do not take turns. */
const SHOWN_BONUS_M = 3;
const HURT_BONUS_M = 6;
/** New names are let in this often. Every frame, they would flicker in a moving crowd. */
const ADMIT_MS = 300;
/** As in style.css, with a little air around it. */
const SIZE = { font: "700 12px system-ui, sans-serif", margin: 16, height: 21, meter: 7 } as const;

interface Label {
  readonly element: HTMLElement;
  readonly meter: HTMLProgressElement;
}

const isHurt = (character: Character): boolean => (healthOf(character) ?? FULL_HEALTH) < FULL_HEALTH;

/** Text that follows the map: names and health over heads, and a hint under what is hovered. */
export class Labels {
  private labels = new Map<string, Label>();
  private admittedMs = Number.NEGATIVE_INFINITY;
  private readonly widths = new WeakMap<Character, number>();
  private readonly ruler = Object.assign(newBrush(1, 1), { font: SIZE.font });
  private readonly self: Character;
  private readonly camera: Camera;

  constructor(self: Character, camera: Camera) {
    this.self = self;
    this.camera = camera;
  }

  /** Where names would overlap, the hovered one wins, then a foe's health, one's own name, and the near. */
  update(crowd: readonly Sighting[], hovered: Target | undefined, { pose: own, timeMs }: Frame): void {
    const admits = timeMs - this.admittedMs >= ADMIT_MS;
    if (admits) this.admittedMs = timeMs;
    const rankOf = ({ character, pose }: Sighting): number => {
      if (character === hovered?.character) return -200;
      if (character === this.self) return -SHOWN_BONUS_M;
      const bonus = (this.labels.has(character.id) ? SHOWN_BONUS_M : 0) + (isHurt(character) ? HURT_BONUS_M : 0);
      return distance(own, pose) - bonus;
    };
    const boxes = crowd
      .filter(({ character }) => admits || this.labels.has(character.id) || character === hovered?.character)
      .map((sighting) => ({ sighting, rank: rankOf(sighting) }))
      .sort((a, b) => a.rank - b.rank)
      .slice(0, MAX_CANDIDATES)
      .map(({ sighting: { character, pose, headM } }) => ({
        ...this.camera.toScreen({ x: pose.x, z: pose.z - headM }),
        width: this.widthOf(character),
        height: SIZE.height + (isHurt(character) ? SIZE.meter : 0),
        character,
      }));
    const shown = new Map<string, Label>();
    for (const box of thinOut(boxes, MAX_LABELS)) {
      const label = this.labels.get(box.character.id) ?? this.create(box.character);
      shown.set(box.character.id, label);
      place(label.element, box);
      label.meter.toggleAttribute("hidden", !isHurt(box.character));
      const health = healthOf(box.character) ?? FULL_HEALTH;
      if (label.meter.value !== health) label.meter.value = health;
    }
    for (const [id, { element }] of this.labels) if (!shown.has(id)) element.remove();
    this.labels = shown;

    const hint = byId("hint");
    setText(hint, hovered ? hintFor(hovered) : "");
    byId("map").classList.toggle("pointing", hovered !== undefined);
    if (!hovered) return;
    const { x, z, width, depth } = hovered.box;
    place(hint, this.camera.toScreen({ x: x + width / 2, z: z + depth }));
  }

  private widthOf(character: Character): number {
    const width = this.widths.get(character) ?? this.ruler.measureText(character.name).width + SIZE.margin;
    this.widths.set(character, width);
    return width;
  }

  private create(character: Character): Label {
    const element = document.createElement("div");
    const meter = Object.assign(document.createElement("progress"), { max: FULL_HEALTH, ariaLabel: "Health" });
    element.className = `label ${character === this.self ? "own" : isMonster(character) ? "monster" : kindOf(character)}`;
    element.append(character.name, meter);
    byId("labels").append(element);
    return { element, meter };
  }
}
