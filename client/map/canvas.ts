import type Phaser from "phaser";

export type Brush = CanvasRenderingContext2D;

/** A new canvas that keeps pixels crisp. */
export function newBrush(width: number, height: number): Brush {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const brush = canvas.getContext("2d") as Brush;
  brush.imageSmoothingEnabled = false;
  return brush;
}

const KEY_PREFIX = "painted-";
let textureCount = 0;

/** Gives the texture's key. Phaser's `addCanvas` would read every pixel back and keep the copy. */
export function addTexture(scene: Phaser.Scene, { canvas }: Brush): string {
  const key = KEY_PREFIX + textureCount++;
  scene.textures.addImage(key, canvas as unknown as HTMLImageElement);
  return key;
}

/** Removes every texture that {@link addTexture} has made. */
export function removeTextures({ textures }: Phaser.Scene): void {
  for (const key of textures.getTextureKeys()) if (key.startsWith(KEY_PREFIX)) textures.remove(key);
}
