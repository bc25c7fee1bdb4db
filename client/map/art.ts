import type { Player, Rect, Scenery } from "footfall/client";
import { type Brush, newBrush } from "./canvas.ts";
import { Swatches } from "./swatches.ts";
import { FLIP_DIAGONAL, FLIP_HORIZONTAL, FLIP_VERTICAL, Tilesets } from "./tileset.ts";

/** A map's tilesets with their images, ready to paint from. */
export class Art {
  readonly scenery: Scenery;
  readonly tilesets: Tilesets;
  readonly swatches = new Swatches(this);
  private readonly images: ReadonlyMap<number, CanvasImageSource>;

  /** An image that cannot be loaded counts as missing. */
  static async load(map: Player["map"]): Promise<Art> {
    const scenery = await map.scenery();
    const transparentColors = new Map<number, string | undefined>();
    for (const set of scenery.tilesets) {
      for (const image of [set.image, ...set.tiles.map((tile) => tile.source?.image)]) {
        if (image !== undefined) transparentColors.set(image, set.transparentColor);
      }
    }
    const images = new Map<number, CanvasImageSource>();
    await Promise.allSettled(
      [...transparentColors].map(async ([image, color]) => images.set(image, await decode(map.imageUrl(image), color))),
    );
    return new Art(scenery, images);
  }

  private constructor(scenery: Scenery, images: ReadonlyMap<number, CanvasImageSource>) {
    this.scenery = scenery;
    this.images = images;
    this.tilesets = new Tilesets(scenery, (image) => images.has(image));
  }

  /** Fills `box` with a tile, flipped as its gid says. */
  paint(brush: Brush, gid: number, box: Rect): void {
    const tile = this.tilesets.tile(gid);
    const image = tile && this.images.get(tile.image);
    if (!tile || !image) return;
    const { x, y, width, height } = tile;
    if (!(gid & (FLIP_HORIZONTAL | FLIP_VERTICAL | FLIP_DIAGONAL))) {
      brush.drawImage(image, x, y, width, height, box.x, box.z, box.width, box.depth);
      return;
    }
    brush.save();
    brush.translate(box.x + box.width / 2, box.z + box.depth / 2);
    brush.scale(gid & FLIP_HORIZONTAL ? -box.width : box.width, gid & FLIP_VERTICAL ? -box.depth : box.depth);
    if (gid & FLIP_DIAGONAL) brush.transform(0, 1, 1, 0, 0, 0);
    brush.drawImage(image, x, y, width, height, -0.5, -0.5, 1, 1);
    brush.restore();
  }
}

async function decode(url: string, transparentColor: string | undefined): Promise<ImageBitmap> {
  const file = Object.assign(new Image(), { crossOrigin: "anonymous", src: url });
  await file.decode();
  // Tiled ignores a file's colour profile.
  const image = await createImageBitmap(file, { colorSpaceConversion: "none" });
  if (!transparentColor) return image;

  const brush = newBrush(image.width, image.height);
  brush.drawImage(image, 0, 0);
  const pixels = brush.getImageData(0, 0, image.width, image.height);
  const { data } = pixels;
  const key = Number.parseInt(transparentColor.slice(1), 16);
  for (let at = 0; at < data.length; at += 4) {
    if (((data[at] << 16) | (data[at + 1] << 8) | data[at + 2]) === key) data[at + 3] = 0;
  }
  return createImageBitmap(pixels);
}
