import type { Player } from "footfall/client";
import type Phaser from "phaser";
import { Art } from "../map/art.ts";
import { Camera } from "./camera.ts";
import { WorldView } from "./world-view.ts";

const NO_MAP_COLOR = "#14121c";

/** Holds the view of whichever map the player is on. The camera and its zoom outlast a change of map. */
export class Stage {
  readonly camera: Camera;
  /** Undefined while a map's art is loading. */
  world: WorldView | undefined;
  private readonly scene: Phaser.Scene;
  private readonly me: Player;
  private loads = 0;

  constructor(scene: Phaser.Scene, me: Player) {
    this.scene = scene;
    this.me = me;
    this.camera = new Camera(scene, me.pose());
  }

  async showMap(): Promise<void> {
    this.world?.destroy();
    this.world = undefined;
    const load = ++this.loads;
    const art = await Art.load(this.me.map);
    // The player may have gone through another portal meanwhile.
    if (load !== this.loads) return;
    this.scene.cameras.main.setBackgroundColor(art.scenery.backgroundColor ?? NO_MAP_COLOR);
    this.camera.cutTo(this.me.pose());
    this.world = new WorldView(this.scene, this.me, art, this.camera);
  }
}
