import { type Character, contains, grow, headingTo, type Player, type Pose, type Surface } from "footfall/client";
import type Phaser from "phaser";
import { kindOf } from "../rules.ts";
import { type Bearing, clipOf, mountFrame, outfitOf, personFrame } from "./animation.ts";
import { OVERHEAD, southward, standingDepth } from "./depths.ts";
import type { Frame } from "./frame.ts";
import { LOOKS, MOUNT_SHEET, mountLook, PEOPLE, PIXELS_PER_M, THING_FRAME } from "./sheets.ts";
import type { Cover, Sight } from "./sight.ts";

/** How far a sprite reaches from its character's position. */
const SPRITE_REACH_M = 3;
const LYING_HEAD_M = 0.7;
const OPACITY = { underDeck: 0.7, dead: 0.75 } as const;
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
  private readonly headM: number;
  private travelledM = 0;
  /** The way to the last one it struck at. It keeps facing so until it moves. */
  private aim: number | undefined;

  constructor(scene: Phaser.Scene, character: Character) {
    this.scene = scene;
    this.shadow = scene.add.image(0, 0, "things", THING_FRAME.shadow);
    this.person = scene.add.image(0, 0, "people");
    this.outfit = outfitOf(character.name, kindOf(character));
    this.headM = LOOKS[kindOf(character)].headM;
  }

  face(pose: Pose, target: Pose | undefined): void {
    if (target) this.aim = headingTo(pose, target);
    else if (pose.speed !== 0) this.aim = undefined;
  }

  /** Gives the height of its head. */
  draw(character: Character, pose: Pose, frame: Frame, depthAt: (z: number) => number, opacity: number): number {
    this.travelledM += (pose.speed * frame.deltaMs) / 1000;
    const { posture, mount } = character;
    const { speed } = pose;
    const heading = (posture === "standing" && !mount ? this.aim : undefined) ?? pose.heading;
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
    return (isLying ? LYING_HEAD_M : this.headM) + lift / PIXELS_PER_M;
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
    const everyone = new Map([this.me.self, ...this.me.others()].map((character) => [character.id, character]));
    for (const character of everyone.values()) {
      const pose = character === this.me.self ? frame.pose : character.pose();
      const stage = contains(near, pose) ? this.sight.stageOf(pose) : undefined;
      if (!stage) continue;
      const figure = this.figures.get(character.id) ?? new Figure(this.scene, character);
      drawn.set(character.id, figure);
      figure.face(pose, everyone.get(character.action()?.target ?? "")?.pose());
      const cover = this.sight.coverOf(stage, pose);
      const opacity = cover === "deck" && character !== this.me.self ? OPACITY.underDeck : 1;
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
