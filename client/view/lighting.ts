import { clamp, contains, grow, type Point, type Rect, type Surface } from "footfall/client";
import Phaser from "phaser";
import { addTexture, type Brush, newBrush } from "../map/canvas.ts";
import type { Fire } from "../map/chunks.ts";
import { depthOf, OVERHEAD } from "./depths.ts";
import type { Frame } from "./frame.ts";
import { outlineOfLight } from "./rays.ts";
import { PIXELS_PER_M } from "./sheets.ts";
import type { Sight } from "./sight.ts";

/** The light is painted coarsely and stretched, which softens its edges. */
const TEXELS_PER_M = 3;
/** The light's picture grows in steps, so that zooming does not make a new one every frame. */
const SIZE_STEP_M = 16;
const FADE_MS = 350;
const AMBIENT = { dungeon: "#38365a", room: "#d6b9a2", outdoors: "#a3aac6" } as const;
const ROCK = 0x07060f;
const TORCH = { rgb: "255 200 125", reachM: 12, rays: 240 } as const;
const FLAME = { rgb: "255 160 70", rays: 64 } as const;

/** Multiplies the picture by the light: a warm room in a dimmed world, or a dark dungeon with a torch. Fires glow. */
export class Lighting {
  private readonly scene: Phaser.Scene;
  private readonly sight: Sight;
  private readonly image: Phaser.GameObjects.Image;
  /** Hides the map's background colour underground. */
  private readonly rock: Phaser.GameObjects.Rectangle;
  private brush: Brush | undefined;

  constructor(scene: Phaser.Scene, sight: Sight) {
    this.scene = scene;
    this.sight = sight;
    this.image = scene.add.image(0, 0, "__DEFAULT").setOrigin(0).setDepth(OVERHEAD.darkness).setAlpha(0);
    this.image.setBlendMode(Phaser.BlendModes.MULTIPLY).setScale(PIXELS_PER_M / TEXELS_PER_M);
    this.rock = scene.add.rectangle(0, 0, PIXELS_PER_M, PIXELS_PER_M, ROCK).setOrigin(0);
  }

  update(frame: Frame, fires: readonly Fire[]): void {
    const { view, pose, deltaMs } = frame;
    const stage = this.sight.stageOf(pose) ?? this.sight.level;
    const isDark = stage.floor < 0;
    const isLit = isDark || this.sight.isInside(pose);
    this.image.alpha = isDark ? 1 : clamp(this.image.alpha + (isLit ? deltaMs : -deltaMs) / FADE_MS, 0, 1);
    this.rock.setVisible(isDark).setPosition(view.x * PIXELS_PER_M, view.z * PIXELS_PER_M);
    if (isDark) this.rock.setScale(view.width, view.depth).setDepth(depthOf(stage, "veil"));
    // On the way out, the last picture fades where it lies.
    if (!isLit) return;

    const { brush, area } = this.brushOver(grow(view, 3));
    brush.globalCompositeOperation = "source-over";
    brush.fillStyle = isDark ? AMBIENT.dungeon : AMBIENT.outdoors;
    brush.fillRect(area.x, area.z, area.width, area.depth);
    if (!isDark) this.fillBuilding(brush, area);
    brush.globalCompositeOperation = "lighter";
    if (isDark) shine(brush, stage, pose, TORCH, flicker(frame, 0));
    for (const fire of fires) {
      if (fire.level !== stage.id || !contains(grow(view, fire.reachM), fire)) continue;
      if (!isDark && !this.sight.isInside(fire)) continue;
      const strength = flicker(frame, fire.x + fire.z) * (isDark ? 0.9 : 0.42);
      shine(brush, stage, fire, { ...FLAME, reachM: fire.reachM }, strength);
    }
    this.image.setPosition(area.x * PIXELS_PER_M, area.z * PIXELS_PER_M).texture.source[0].update();
  }

  private fillBuilding(brush: Brush, area: Rect): void {
    brush.fillStyle = AMBIENT.room;
    for (let z = area.z; z < area.z + area.depth; z++) {
      for (let x = area.x; x < area.x + area.width; x++) {
        const west = x;
        while (x < area.x + area.width && this.sight.isInside({ x, z })) x++;
        if (x > west) brush.fillRect(west, z, x - west, 1);
      }
    }
  }

  /** A brush in metres, over whole cells. */
  private brushOver(view: Rect): { brush: Brush; area: Rect } {
    const [width, depth] = [view.width, view.depth].map((side) => Math.ceil(side / SIZE_STEP_M) * SIZE_STEP_M);
    const area = { x: Math.floor(view.x), z: Math.floor(view.z), width, depth };
    if (this.brush?.canvas.width !== width * TEXELS_PER_M || this.brush.canvas.height !== depth * TEXELS_PER_M) {
      if (this.brush) this.scene.textures.remove(this.image.texture);
      this.brush = newBrush(width * TEXELS_PER_M, depth * TEXELS_PER_M);
      this.image.setTexture(addTexture(this.scene, this.brush)).texture.setFilter(Phaser.Textures.FilterMode.LINEAR);
    }
    this.brush.setTransform(TEXELS_PER_M, 0, 0, TEXELS_PER_M, -area.x * TEXELS_PER_M, -area.z * TEXELS_PER_M);
    return { brush: this.brush, area };
  }
}

const flicker = ({ tileTimeMs }: Frame, phase: number): number =>
  0.94 + 0.04 * Math.sin(tileTimeMs / 130 + phase) + 0.02 * Math.sin(tileTimeMs / 47 + 3 * phase);

function shine(
  brush: Brush,
  level: Surface,
  at: Point,
  { rgb, reachM, rays }: { rgb: string; reachM: number; rays: number },
  strength: number,
): void {
  const glow = brush.createRadialGradient(at.x, at.z, 0, at.x, at.z, reachM);
  glow.addColorStop(0, `rgb(${rgb} / ${strength})`);
  glow.addColorStop(0.4, `rgb(${rgb} / ${strength * 0.78})`);
  glow.addColorStop(1, `rgb(${rgb} / 0)`);
  brush.fillStyle = glow;
  brush.beginPath();
  for (const { x, z } of outlineOfLight(level, at, reachM, rays)) brush.lineTo(x, z);
  brush.fill();
}
