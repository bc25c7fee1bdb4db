import {
  ahead,
  clamp,
  contains,
  type Door,
  distance,
  grow,
  lerp,
  type MountPoint,
  type Point,
  type Seat,
  type Surface,
  type Thing,
} from "footfall/client";
import type Phaser from "phaser";
import { directionOf, mountFrame } from "./animation.ts";
import type { Sighting } from "./crowd.ts";
import { depthOf, standingDepth } from "./depths.ts";
import { leavesOf } from "./doors.ts";
import type { Frame } from "./frame.ts";
import { MOUNT_SHEET, mountLook, PIXELS_PER_M, THING_FRAME } from "./sheets.ts";
import type { Sight } from "./sight.ts";

const SWING_MS = 220;
/** An open leaf stops short of a right angle, so that it does not vanish into the wall. */
const WIDEST_SWING = 0.9;
/** A closed leaf is drawn thicker, to fill its doorway. */
const CLOSED_THICKNESS = 3;
const REACH_M = 4;
const POST_AHEAD_M = 1.1;
/** The mount that waits at a post is not drawn while a rider is this near it. */
const RIDER_NEAR_M = 2;

interface Prop {
  readonly images: readonly Phaser.GameObjects.Image[];
  update?(frame: Frame, crowd: readonly Sighting[]): void;
}

/** Draws the doors, seats and mount points in view. */
export class Things {
  /** Those that the player can see, and so point at. */
  seen: Thing[] = [];
  private props = new Map<string, Prop>();
  private readonly scene: Phaser.Scene;
  private readonly sight: Sight;

  constructor(scene: Phaser.Scene, sight: Sight) {
    this.scene = scene;
    this.sight = sight;
  }

  update(frame: Frame, crowd: readonly Sighting[]): void {
    const near = grow(frame.view, REACH_M);
    const drawn = new Map<string, Prop>();
    this.seen = [];
    for (const thing of this.sight.terrain.things.values()) {
      const stage = contains(near, thing) ? this.sight.stageOf(thing) : undefined;
      if (!stage) continue;
      const prop = this.props.get(thing.id) ?? this.make(thing, stage);
      drawn.set(thing.id, prop);
      prop.update?.(frame, crowd);
      if (this.isExposed(thing, stage)) this.seen.push(thing);
    }
    for (const [id, { images }] of this.props) if (!drawn.has(id)) for (const image of images) image.destroy();
    this.props = drawn;
  }

  /** A door in an outside wall can be used from outside, though the roof covers it. */
  private isExposed(thing: Thing, stage: Surface): boolean {
    const sides = thing.kind === "door" ? [0, 1, 2, 3].map((side) => ahead(thing, (side * Math.PI) / 2, 1.5)) : [];
    return [thing, ...sides].some((point) => this.sight.coverOf(stage, point) !== "building");
  }

  private make(thing: Thing, level: Surface): Prop {
    if (thing.kind === "door") return this.door(thing, level);
    return thing.kind === "mount" ? this.mountPoint(thing, level) : this.seat(thing, level);
  }

  private door(door: Door, level: Surface): Prop {
    const leaves = leavesOf(door, level);
    const images = leaves.map(({ hinge }) =>
      this.image(hinge, "things", THING_FRAME.door)
        .setOrigin(0.25, 0.5)
        .setDepth(standingDepth(level, door.area.z + door.area.depth)),
    );
    let swing = Number(door.open);
    const update = ({ deltaMs }: Frame): void => {
      const { open, locked } = this.sight.terrain.door(door.id);
      swing = clamp(swing + (open ? deltaMs : -deltaMs) / SWING_MS, 0, 1);
      leaves.forEach(({ lengthM, closedAngle, openAngle }, index) => {
        images[index].setScale(lengthM, lerp(CLOSED_THICKNESS, 1, swing));
        images[index].setFrame(locked ? THING_FRAME.lockedDoor : THING_FRAME.door);
        images[index].setRotation(lerp(closedAngle, openAngle, swing * (2 - swing) * WIDEST_SWING));
      });
    };
    return { images, update };
  }

  private seat(seat: Seat, level: Surface): Prop {
    const direction = directionOf(seat.heading, 4);
    // A chair that faces north has its back between the sitter and the eye.
    const hidesSitter = seat.kind === "chair" && direction === 3;
    const depth = hidesSitter ? standingDepth(level, seat.z + 0.1) : depthOf(level, "furniture");
    return { images: [this.image(seat, "things", THING_FRAME[seat.kind] + direction).setDepth(depth)] };
  }

  private mountPoint(point: MountPoint, level: Surface): Prop {
    const spot = ahead(point, point.heading, POST_AHEAD_M);
    const post = this.image(spot, "things", mountLook(point.mount).post).setDepth(standingDepth(level, spot.z));
    const waiting = this.image(point, "mounts", mountFrame(point.mount, { ...point, speed: 0, travelledM: 0 }))
      .setOrigin(0.5, MOUNT_SHEET.ground)
      .setDepth(standingDepth(level, point.z));
    const update = (_: Frame, crowd: readonly Sighting[]): void => {
      waiting.visible = !crowd.some(({ character, pose }) => character.mount && distance(pose, point) < RIDER_NEAR_M);
    };
    return { images: [post, waiting], update };
  }

  private image({ x, z }: Point, sheet: string, frame: number): Phaser.GameObjects.Image {
    return this.scene.add.image(x * PIXELS_PER_M, z * PIXELS_PER_M, sheet, frame);
  }
}
