import { clamp, type Rect } from "footfall/client";
import type Phaser from "phaser";
import { addTexture, newBrush } from "../map/canvas.ts";
import { depthOf, OVERHEAD } from "./depths.ts";
import type { Frame } from "./frame.ts";
import { PIXELS_PER_M } from "./sheets.ts";
import type { Sight } from "./sight.ts";

const TORCH_M = 14;
const NIGHT = { color: 0x07060f, opacity: 0.86 };
const VEIL = { opacity: 0.45, fadeMs: 400 };

/** Darkens a dungeon but for the player's torch, and dims what lies below the storey that they are on. */
export class Lighting {
  private readonly torch: Phaser.GameObjects.Image;
  private readonly night: Phaser.GameObjects.Graphics;
  private readonly veil: Phaser.GameObjects.Graphics;
  private readonly sight: Sight;

  constructor(scene: Phaser.Scene, sight: Sight) {
    this.sight = sight;
    const radius = TORCH_M * PIXELS_PER_M;
    const brush = newBrush(2 * radius, 2 * radius);
    const glow = brush.createRadialGradient(radius, radius, 0, radius, radius, radius);
    glow.addColorStop(0, "rgb(255 170 70 / 0.14)");
    glow.addColorStop(0.35, "rgb(170 90 30 / 0.12)");
    glow.addColorStop(0.7, "rgb(14 9 16 / 0.55)");
    glow.addColorStop(1, `rgb(7 6 15 / ${NIGHT.opacity})`);
    brush.fillStyle = glow;
    brush.fillRect(0, 0, 2 * radius, 2 * radius);
    this.torch = scene.add.image(0, 0, addTexture(scene, brush)).setOrigin(0).setDepth(OVERHEAD.darkness);
    this.night = scene.add.graphics().setDepth(OVERHEAD.darkness);
    this.veil = scene.add.graphics().setAlpha(0);
  }

  update({ view, pose, deltaMs }: Frame, snap: (metres: number) => number): void {
    const stage = this.sight.stageOf(pose) ?? this.sight.level;
    const isUpstairs = stage.floor > 0;
    this.veil.alpha = clamp(this.veil.alpha + (isUpstairs ? deltaMs : -deltaMs) / VEIL.fadeMs, 0, 1);
    if (isUpstairs) this.veil.setDepth(depthOf(stage, "veil"));
    const isDark = stage.floor < 0;
    // Underground the veil hides the map's background colour.
    if (isDark) this.veil.setDepth(depthOf(stage, "veil")).setAlpha(1);
    fill(this.veil.clear().fillStyle(NIGHT.color, isDark ? 1 : VEIL.opacity), view);

    this.torch.visible = isDark;
    this.night.clear();
    if (!isDark) return;
    // On whole device pixels, so that no seam shows between the torch and the night around it.
    const [x, z, side] = [snap(pose.x - TORCH_M), snap(pose.z - TORCH_M), snap(2 * TORCH_M)];
    this.torch.setPosition(x * PIXELS_PER_M, z * PIXELS_PER_M).setDisplaySize(side * PIXELS_PER_M, side * PIXELS_PER_M);
    this.night.fillStyle(NIGHT.color, NIGHT.opacity);
    const far = snap(view.width + view.depth);
    fill(this.night, { x: x - far, z: z - far, width: side + 2 * far, depth: far });
    fill(this.night, { x: x - far, z: z + side, width: side + 2 * far, depth: far });
    fill(this.night, { x: x - far, z, width: far, depth: side });
    fill(this.night, { x: x + side, z, width: far, depth: side });
  }
}

function fill(graphics: Phaser.GameObjects.Graphics, { x, z, width, depth }: Rect): void {
  graphics.fillRect(x * PIXELS_PER_M, z * PIXELS_PER_M, width * PIXELS_PER_M, depth * PIXELS_PER_M);
}
