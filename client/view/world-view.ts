import type { Player, Thing } from "footfall/client";
import type Phaser from "phaser";
import type { Art } from "../map/art.ts";
import { removeTextures } from "../map/canvas.ts";
import { ChunkMaker } from "../map/chunks.ts";
import { MapView } from "../map/map-view.ts";
import { Regions } from "../map/regions.ts";
import { Sketch } from "../map/sketch.ts";
import { can, isFairGame } from "../rules.ts";
import type { Camera } from "./camera.ts";
import { Crowd, type Sighting } from "./crowd.ts";
import type { Frame } from "./frame.ts";
import { Lighting } from "./lighting.ts";
import { Marks } from "./marks.ts";
import { Sight } from "./sight.ts";
import { Things } from "./things.ts";

const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/** Everything that is drawn on the canvas, for one map. */
export class WorldView {
  readonly camera: Camera;
  readonly sight: Sight;
  readonly map: MapView;
  readonly sketch: Sketch;
  readonly crowd: Crowd;
  readonly marks: Marks;
  private readonly things: Things;
  private readonly lighting: Lighting;
  private readonly regions: Regions;
  private readonly scene: Phaser.Scene;
  private readonly me: Player;
  private lastFrameMs = performance.now();

  constructor(scene: Phaser.Scene, me: Player, art: Art, camera: Camera) {
    this.me = me;
    this.scene = scene;
    this.camera = camera;
    const { map, room } = me;
    this.regions = new Regions((x, z) => map.region(x, z), art, room.bounds);
    this.sight = new Sight(me.terrain, this.regions, me.pose());
    this.map = new MapView(this.regions, new ChunkMaker(scene, art, this.sight), this.sight, art.tilesets.reach);
    this.sketch = new Sketch(art, this.regions);
    this.crowd = new Crowd(scene, me, this.sight);
    this.things = new Things(scene, this.sight);
    this.lighting = new Lighting(scene, this.sight);
    this.marks = new Marks(scene, this.sight);
  }

  draw(): Frame {
    // Not Phaser's delta, which is smoothed and capped: after a frozen frame everything should simply be in place.
    const timeMs = performance.now();
    const deltaMs = timeMs - this.lastFrameMs;
    this.lastFrameMs = timeMs;
    const pose = this.me.pose();
    this.camera.follow(pose, reducedMotion.matches ? Number.POSITIVE_INFINITY : deltaMs);
    const frame = { timeMs, deltaMs, tileTimeMs: reducedMotion.matches ? 0 : timeMs, view: this.camera.view, pose };

    this.regions.follow(frame.view);
    this.sight.moveTo(pose, this.me.terrain);
    this.map.update(frame);
    this.crowd.update(frame);
    this.things.update(frame, this.crowd.seen);
    this.lighting.update(frame, this.map.fires);
    this.marks.clear();
    this.marks.drawPath(this.me.path(), frame);
    return frame;
  }

  destroy(): void {
    for (const child of [...this.scene.children.list]) child.destroy();
    removeTextures(this.scene);
  }

  /** What can be used or attacked: only what is in sight on the player's floor. */
  targets(): { things: Thing[]; others: Sighting[] } {
    const { level, terrain } = this.sight;
    return {
      things: this.things.seen.filter(({ surface }) => terrain.surfaces[surface].floor === level.floor),
      others: (can(this.me, "attack") ? this.crowd.seen : []).filter(
        ({ character, pose }) => pose.floor === level.floor && character !== this.me.self && isFairGame(character),
      ),
    };
  }
}
