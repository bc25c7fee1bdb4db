import {
  type Action,
  type Character,
  contains,
  grow,
  headingTo,
  type Player,
  type Pose,
  type Surface,
} from "footfall/client";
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

/** A character at this frame's instant. `aim` is the heading to whoever its action is aimed at. */
interface Moment {
  readonly character: Character;
  readonly pose: Pose;
  readonly action: Action | undefined;
  readonly aim: number | undefined;
}

/** One character's images. */
class Figure {
  /** The frame's time when it was last drawn. */
  drawnMs = 0;
  private readonly scene: Phaser.Scene;
  private readonly person: Image;
  private readonly shadow: Image;
  private mount: Image | undefined;
  private readonly outfit: number;
  private readonly headM: number;
  private picture = -1;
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

  /** Gives the height of its head. */
  draw(
    { character, pose, action, aim }: Moment,
    frame: Frame,
    depthAt: (z: number) => number,
    opacity: number,
  ): number {
    this.drawnMs = frame.timeMs;
    this.travelledM += (pose.speed * frame.deltaMs) / 1000;
    this.aim = aim ?? (pose.speed === 0 ? this.aim : undefined);
    const { posture, mount } = character;
    const { speed } = pose;
    const heading = (posture === "standing" && !mount ? this.aim : undefined) ?? pose.heading;
    const bearing: Bearing = {
      posture,
      mount,
      action,
      heading,
      speed,
      travelledM: this.travelledM,
    };
    const isLying = clipOf(bearing) === "lie";
    const [x, y] = [pose.x * PIXELS_PER_M, pose.z * PIXELS_PER_M];
    const lift = mount ? mountLook(mount).saddlePixels : 0;

    const picture = personFrame(bearing, this.outfit, frame.timeMs);
    if (picture !== this.picture)
      this.person.setFrame(picture).setOrigin(0.5, isLying ? PEOPLE.lyingMiddle : PEOPLE.feet);
    this.picture = picture;
    this.person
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
  /** Everyone that the client knows of, in view or not, the player first. */
  everyone: Pick<Sighting, "character" | "pose">[] = [];
  private readonly figures = new Map<string, Figure>();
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
    this.seen = [];
    this.everyone = [{ character: this.me.self, pose: frame.pose }];
    for (const character of this.me.others()) this.everyone.push({ character, pose: character.pose() });
    for (const { character, pose } of this.everyone) {
      const stage = contains(near, pose) ? this.sight.stageOf(pose) : undefined;
      if (!stage) continue;
      const action = character.action();
      const target = action?.target && this.everyone.find((other) => other.character.id === action.target);
      const moment = { character, pose, action, aim: target ? headingTo(pose, target.pose) : undefined };
      const cover = this.sight.coverOf(stage, pose);
      const opacity = cover === "deck" && character !== this.me.self ? OPACITY.underDeck : 1;
      const headM = this.figureOf(character).draw(moment, frame, this.depthFor(stage, pose, cover), opacity);
      if (cover !== "building") this.seen.push({ character, pose, headM });
    }
    for (const [id, figure] of this.figures) {
      if (figure.drawnMs === frame.timeMs) continue;
      figure.destroy();
      this.figures.delete(id);
    }
  }

  private figureOf(character: Character): Figure {
    let figure = this.figures.get(character.id);
    if (!figure) {
      figure = new Figure(this.scene, character);
      this.figures.set(character.id, figure);
    }
    return figure;
  }

  private depthFor(stage: Surface, pose: Pose, cover: Cover): (z: number) => number {
    // Someone under a deck shows faintly through it. Someone just south of a building stands in front of its roof.
    const isInFront = cover === "none" && this.sight.coverOf(stage, { x: pose.x, z: pose.z - 1.5 }) === "building";
    if (cover === "deck" || isInFront) return (z) => OVERHEAD.outside + southward(z);
    return (z) => standingDepth(stage, z);
  }
}
