import { type Character, contains, grow, type Player, type Pose, type Surface } from "footfall/client";
import type Phaser from "phaser";
import { type Bearing, clipOf, mountFrame, outfitOf, personFrame } from "./animation.ts";
import { OVERHEAD, southward, standingDepth } from "./depths.ts";
import type { Frame } from "./frame.ts";
import { MOUNT_SHEET, mountLook, PEOPLE, PIXELS_PER_M, THING_FRAME } from "./sheets.ts";
import type { Cover, Sight } from "./sight.ts";

/** How far a sprite reaches from its character's position. */
const SPRITE_REACH_M = 3;
const HEAD_M = { upright: 1.55, lying: 0.7 } as const;
const OPACITY = { underDeck: 0.6, dead: 0.6 } as const;
/** Sorts a body's images without letting anything else come between them. */
const HAIR_M = 0.0001;

type Image = Phaser.GameObjects.Image;

/** A character that the player can see. */
export interface Sighting {
  readonly character: Character;
  readonly pose: Pose;
  /** How far north of its position the top of its head is drawn. */
  readonly headM: number;
}

/** One character's images. */
class Figure {
  private readonly scene: Phaser.Scene;
  private readonly person: Image;
  private readonly shadow: Image;
  private mount: Image | undefined;
  private readonly outfit: number;
  private travelledM = 0;

  constructor(scene: Phaser.Scene, name: string) {
    this.scene = scene;
    this.shadow = scene.add.image(0, 0, "things", THING_FRAME.shadow);
    this.person = scene.add.image(0, 0, "people");
    this.outfit = outfitOf(name);
  }

  /** Gives the height of its head. */
  draw(character: Character, pose: Pose, frame: Frame, depthAt: (z: number) => number, opacity: number): number {
    this.travelledM += (pose.speed * frame.deltaMs) / 1000;
    const { posture, mount } = character;
    const { heading, speed } = pose;
    const bearing: Bearing = {
      posture,
      mount,
      action: character.action(),
      heading,
      speed,
      travelledM: this.travelledM,
    };
    const isLying = clipOf(bearing) === "lie";
    const [x, y] = [pose.x * PIXELS_PER_M, pose.z * PIXELS_PER_M];
    const lift = mount ? mountLook(mount).saddlePixels : 0;

    this.person
      .setFrame(personFrame(bearing, this.outfit, frame.timeMs))
      .setOrigin(0.5, isLying ? PEOPLE.lyingMiddle : PEOPLE.feet)
      .setPosition(x, y - lift)
      .setAlpha(posture === "dead" ? opacity * OPACITY.dead : opacity)
      .setDepth(depthAt(pose.z));
    this.shadow.setVisible(posture === "standing" && !mount && opacity === 1);
    this.shadow.setPosition(x, y).setDepth(depthAt(pose.z - HAIR_M));
    this.mount?.setVisible(mount !== undefined);
    if (mount) {
      this.mount ??= this.scene.add.image(0, 0, "mounts").setOrigin(0.5, MOUNT_SHEET.ground);
      this.mount.setFrame(mountFrame(mount, bearing)).setPosition(x, y).setAlpha(opacity);
      this.mount.setDepth(depthAt(pose.z - HAIR_M));
    }
    return (isLying ? HEAD_M.lying : HEAD_M.upright) + lift / PIXELS_PER_M;
  }

  destroy(): void {
    for (const image of [this.person, this.shadow, this.mount]) image?.destroy();
  }
}

/** Draws the characters in view. */
export class Crowd {
  /** Those drawn in the last frame and not hidden in a building, the player first. */
  seen: Sighting[] = [];
  private figures = new Map<string, Figure>();
  private readonly scene: Phaser.Scene;
  private readonly me: Player;
  private readonly sight: Sight;

  constructor(scene: Phaser.Scene, me: Player, sight: Sight) {
    this.scene = scene;
    this.me = me;
    this.sight = sight;
  }

  update(frame: Frame): void {
    const near = grow(frame.view, SPRITE_REACH_M);
    const drawn = new Map<string, Figure>();
    this.seen = [];
    for (const character of [this.me.self, ...this.me.others()]) {
      const pose = character === this.me.self ? frame.pose : character.pose();
      const stage = contains(near, pose) ? this.sight.stageOf(pose) : undefined;
      if (!stage) continue;
      const figure = this.figures.get(character.id) ?? new Figure(this.scene, character.name);
      drawn.set(character.id, figure);
      const cover = this.sight.coverOf(stage, pose);
      const opacity = cover === "deck" ? OPACITY.underDeck : 1;
      const headM = figure.draw(character, pose, frame, this.depthFor(stage, pose, cover), opacity);
      if (cover !== "building") this.seen.push({ character, pose, headM });
    }
    for (const [id, figure] of this.figures) if (!drawn.has(id)) figure.destroy();
    this.figures = drawn;
  }

  private depthFor(stage: Surface, pose: Pose, cover: Cover): (z: number) => number {
    // Someone under a deck shows faintly through it. Someone just south of a building stands in front of its roof.
    const isInFront = cover === "none" && this.sight.coverOf(stage, { x: pose.x, z: pose.z - 1.5 }) === "building";
    if (cover === "deck" || isInFront) return (z) => OVERHEAD.outside + southward(z);
    return (z) => standingDepth(stage, z);
  }
}
