import { PNG } from "pngjs";
import { TILE } from "../../../src/maps/generate/layers.ts";
import { type Colour, INK } from "./palette.ts";

export { TILE };

/** Gives a pixel's colour, or nothing to leave it as it is. */
export type Shader = (x: number, y: number) => Colour | undefined;
/** A still picture, or the frames of a loop. */
export type Art = Picture | readonly Picture[];

/** A small bitmap with chainable drawing calls. They replace pixels and never blend, so the palette holds. */
export class Picture {
  readonly width: number;
  readonly height: number;
  readonly pixels: Uint32Array;

  constructor(width = TILE, height = width) {
    this.width = width;
    this.height = height;
    this.pixels = new Uint32Array(width * height);
  }

  at(x: number, y: number): Colour {
    return this.has(x, y) ? this.pixels[y * this.width + x] : 0;
  }

  dot(x: number, y: number, colour: Colour | undefined): this {
    const [column, row] = [Math.floor(x), Math.floor(y)];
    if (colour && this.has(column, row)) this.pixels[row * this.width + column] = colour;
    return this;
  }

  box(left: number, top: number, width: number, height: number, fill: Colour | Shader): this {
    for (let y = top; y < top + height; y++) {
      for (let x = left; x < left + width; x++) this.dot(x, y, typeof fill === "number" ? fill : fill(x, y));
    }
    return this;
  }

  fill(fill: Colour | Shader): this {
    return this.box(0, 0, this.width, this.height, fill);
  }

  oval(centreX: number, centreY: number, radiusX: number, radiusY: number, fill: Colour | Shader): this {
    return this.fill((x, y) => {
      if (((x + 0.5 - centreX) / radiusX) ** 2 + ((y + 0.5 - centreY) / radiusY) ** 2 > 1) return undefined;
      return typeof fill === "number" ? fill : fill(x, y);
    });
  }

  line(fromX: number, fromY: number, toX: number, toY: number, colour: Colour, thickness = 1): this {
    const steps = Math.ceil(Math.max(Math.abs(toX - fromX), Math.abs(toY - fromY), 1));
    for (let step = 0; step <= steps; step++) {
      const [x, y] = [fromX + ((toX - fromX) * step) / steps, fromY + ((toY - fromY) * step) / steps];
      this.box(Math.round(x), Math.round(y), thickness, thickness, colour);
    }
    return this;
  }

  draw(source: Picture, left = 0, top = 0): this {
    return this.box(left, top, source.width, source.height, (x, y) => source.at(x - left, y - top));
  }

  /** Rings everything opaque with a line one pixel wide. */
  outline(colour = INK): this {
    const before = this.crop(0, 0, this.width, this.height);
    const solid = (x: number, y: number): boolean => (before.at(x, y) & 255) === 255;
    return this.fill((x, y) =>
      !solid(x, y) && (solid(x - 1, y) || solid(x + 1, y) || solid(x, y - 1) || solid(x, y + 1)) ? colour : undefined,
    );
  }

  crop(left: number, top: number, width: number, height: number): Picture {
    return new Picture(width, height).fill((x, y) => this.at(left + x, top + y));
  }

  mirrored(): Picture {
    return new Picture(this.width, this.height).fill((x, y) => this.at(this.width - 1 - x, y));
  }

  /** Clockwise, by quarter turns. */
  turned(quarters: number): Picture {
    if (quarters % 4 === 0) return this;
    return new Picture(this.height, this.width).fill((x, y) => this.at(y, this.height - 1 - x)).turned(quarters - 1);
  }

  toPng(): Buffer {
    const png = new PNG({ width: this.width, height: this.height });
    for (const [index, colour] of this.pixels.entries()) png.data.writeUInt32BE(colour, index * 4);
    // Few colours in repeating runs compress best unfiltered, with plain deflate.
    return PNG.sync.write(png, { filterType: 0, deflateStrategy: 0 });
  }

  private has(x: number, y: number): boolean {
    return x >= 0 && y >= 0 && x < this.width && y < this.height;
  }
}

export const times = <T>(count: number, make: (index: number) => T): T[] =>
  Array.from({ length: count }, (_, index) => make(index));

export const framesOf = (art: Art): readonly Picture[] => (art instanceof Picture ? [art] : art);

/** Lays frames of one size out in a grid with no margins. */
export function sheetOf(frames: readonly Picture[], columns: number): Picture {
  const { width, height } = frames[0];
  const sheet = new Picture(columns * width, Math.ceil(frames.length / columns) * height);
  for (const [index, frame] of frames.entries()) {
    sheet.draw(frame, (index % columns) * width, Math.floor(index / columns) * height);
  }
  return sheet;
}
