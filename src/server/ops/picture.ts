import { PassThrough } from "node:stream";
import { buffer } from "node:stream/consumers";
import { PNG } from "pngjs";
import { Cell, cellAt } from "../../world/cells.ts";
import { clamp } from "../../world/geometry.ts";
import { heightAt } from "../../world/heights.ts";
import type { Surface } from "../../world/surface.ts";

/** Pixels. A larger map is sampled, so its picture costs no more. */
export const MAX_PICTURE_SIDE = 512;

/** The first that a cell has the bit of. Dark, so that what is drawn over them stands out. */
const COLORS: readonly (readonly [bits: number, rgb: readonly number[]])[] = [
  [Cell.Void, [20, 18, 28]],
  [Cell.Indoor | Cell.Stairs, [140, 110, 78]],
  [Cell.Water, [42, 78, 120]],
  [Cell.Solid, [34, 54, 44]],
  [Cell.Steep, [88, 84, 88]],
];
const OPEN_GROUND = [62, 92, 64];

/** A PNG of where one can walk, with the hills lit from the north-west. */
export function pictureOf(ground: Surface): Promise<Buffer> {
  const step = Math.max(1, Math.max(ground.width, ground.depth) / MAX_PICTURE_SIDE);
  const [width, height] = [Math.ceil(ground.width / step), Math.ceil(ground.depth / step)];
  const png = new PNG({ width, height, filterType: 0, deflateLevel: 6, deflateStrategy: 0 });
  png.data.fill(255);
  for (let row = 0; row < height; row++) {
    for (let column = 0; column < width; column++) {
      const x = ground.x + Math.floor(column * step);
      const z = ground.z + Math.floor(row * step);
      const cell = cellAt(ground, x, z);
      const rgb = (cell !== 0 && COLORS.find(([bits]) => cell & bits)?.[1]) || OPEN_GROUND;
      const rise = ground.heights ? heightAt(ground, { x: x + 1, z: z + 1 }) - heightAt(ground, { x, z }) : 0;
      const light = 1 + clamp(rise / 2, -0.3, 0.3);
      for (let channel = 0; channel < 3; channel++)
        png.data[4 * (row * width + column) + channel] = rgb[channel] * light;
    }
  }
  return buffer(png.pack().pipe(new PassThrough()));
}
