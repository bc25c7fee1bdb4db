import type Phaser from "phaser";

export type Brush = CanvasRenderingContext2D;

/** A new canvas that keeps pixels crisp. */
export function newBrush(width: number, height: number): Brush {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const brush = canvas.getContext("2d") as Brush;
  brush.imageSmoothingEnabled = false;
  return brush;
}

let textureCount = 0;

/** Gives the texture's key. Phaser's `addCanvas` would read every pixel back and keep the copy. */
export function addTexture(scene: Phaser.Scene, { canvas }: Brush): string {
  const key = `painted-${textureCount++}`;
  scene.textures.addImage(key, canvas as unknown as HTMLImageElement);
  return key;
}
