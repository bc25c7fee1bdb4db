import { clamp, type Rect } from "footfall/client";
import type Phaser from "phaser";
import { PIXELS_PER_M } from "../view/sheets.ts";
import type { Art } from "./art.ts";
import { addTexture, type Brush, newBrush } from "./canvas.ts";
import { boundsOf, type Stamp } from "./stamps.ts";

/** How many states of its animated tiles a picture keeps painted. */
const MAX_FRAMES = 8;
const MAX_CELL_PIXELS = 64;

/** One image of the map. */
export interface Piece {
  readonly image: Phaser.GameObjects.Image;
  readonly bounds: Rect;
  readonly isAnimated: boolean;
  /** Shows the frame for a time. If that needs painting and `mayPaint` is false, it keeps the frame it has. */
  animate(timeMs: number, mayPaint: boolean): void;
  destroy(): void;
}

/** Turns tiles into Phaser images. */
export class Pieces {
  private readonly scene: Phaser.Scene;
  private readonly art: Art;
  private readonly tileTextures = new Map<number, string>();

  constructor(scene: Phaser.Scene, art: Art) {
    this.scene = scene;
    this.art = art;
  }

  /** A tile with an image to itself, so that characters can pass behind it. */
  standing(stamp: Stamp): Piece {
    const image = this.scene.add.image(stamp.x * PIXELS_PER_M, (stamp.z + stamp.depth) * PIXELS_PER_M, "__DEFAULT");
    image.setOrigin(0, 1).setRotation(stamp.rotation);
    let shown = 0;
    const animate = (timeMs: number): void => {
      const gid = this.art.tilesets.frameAt(stamp.gid, timeMs);
      if (gid === shown) return;
      shown = gid;
      image.setTexture(this.tileTexture(gid)).setDisplaySize(stamp.width * PIXELS_PER_M, stamp.depth * PIXELS_PER_M);
    };
    const isAnimated = this.art.tilesets.tile(stamp.gid)?.animation !== undefined;
    return { image, bounds: boundsOf(stamp), isAnimated, animate, destroy: () => image.destroy() };
  }

  /** Many tiles as one image. `paint` gets a brush in metres, and the step that paints the tiles. */
  flat(area: Rect, stamps: readonly Stamp[], paint: (brush: Brush, paintTiles: () => void) => void): Piece {
    const { tilesets } = this.art;
    const image = this.scene.add.image(area.x * PIXELS_PER_M, area.z * PIXELS_PER_M, "__DEFAULT").setOrigin(0);
    const animated = [...new Set(stamps.map(({ gid }) => gid))].filter((gid) => tilesets.tile(gid)?.animation);
    const frames = new Map<string, string>();
    let shown: string | undefined;

    const animate = (timeMs: number, mayPaint: boolean): void => {
      const state = animated.map((gid) => tilesets.frameAt(gid, timeMs)).join();
      if (state === shown || !(mayPaint || frames.has(state))) return;
      let texture = frames.get(state);
      if (!texture) {
        const brush = this.brushOver(area);
        paint(brush, () => this.paintStamps(brush, stamps, timeMs));
        texture = addTexture(this.scene, brush);
        frames.set(state, texture);
      }
      shown = state;
      image.setTexture(texture).setDisplaySize(area.width * PIXELS_PER_M, area.depth * PIXELS_PER_M);
      if (frames.size <= MAX_FRAMES) return;
      const [[oldestState, oldestTexture]] = frames;
      frames.delete(oldestState);
      this.scene.textures.remove(oldestTexture);
    };
    const destroy = (): void => {
      image.destroy();
      for (const texture of frames.values()) this.scene.textures.remove(texture);
    };
    return { image, bounds: area, isAnimated: animated.length > 0, animate, destroy };
  }

  private brushOver(area: Rect): Brush {
    const { tileWidth, tileHeight } = this.art.scenery;
    // Tiny tiles are enlarged by a whole factor, to leave room for stairs and plain walls.
    const [across, down] = [tileWidth, tileHeight].map((pixels) =>
      clamp(pixels, pixels * Math.ceil(PIXELS_PER_M / pixels), MAX_CELL_PIXELS),
    );
    const brush = newBrush(area.width * across, area.depth * down);
    brush.imageSmoothingEnabled = across < tileWidth;
    brush.scale(across, down);
    brush.translate(-area.x, -area.z);
    return brush;
  }

  private paintStamps(brush: Brush, stamps: readonly Stamp[], timeMs: number): void {
    for (const stamp of stamps) {
      const gid = this.art.tilesets.frameAt(stamp.gid, timeMs);
      brush.globalAlpha = stamp.layer.opacity;
      if (stamp.rotation === 0) {
        this.art.paint(brush, gid, stamp);
        continue;
      }
      brush.save();
      brush.translate(stamp.x, stamp.z + stamp.depth);
      brush.rotate(stamp.rotation);
      this.art.paint(brush, gid, { ...stamp, x: 0, z: -stamp.depth });
      brush.restore();
    }
    brush.globalAlpha = 1;
  }

  private tileTexture(gid: number): string {
    let texture = this.tileTextures.get(gid);
    if (!texture) {
      const { width, height } = this.art.tilesets.size(gid);
      const brush = newBrush(width, height);
      this.art.paint(brush, gid, { x: 0, z: 0, width, depth: height });
      texture = addTexture(this.scene, brush);
      this.tileTextures.set(gid, texture);
    }
    return texture;
  }
}
