import type { Art } from "./art.ts";

/** Tiles are looked at this large, whatever their own size. */
const SIDE = 16;

/** What a tile looks like from afar. */
export interface Swatch {
  /** Its mean colour, as faint as the tile is sparse. */
  readonly color: string;
  /** The share of it that is the yellow of a flame. */
  readonly flame: number;
}

/** Sums up each tile once. */
export class Swatches {
  private readonly known = new Map<number, Swatch>();
  private readonly art: Pick<Art, "paint">;
  private readonly brush = Object.assign(document.createElement("canvas"), { width: SIDE, height: SIDE }).getContext(
    "2d",
    { willReadFrequently: true },
  ) as CanvasRenderingContext2D;

  constructor(art: Pick<Art, "paint">) {
    this.art = art;
    this.brush.imageSmoothingEnabled = false;
  }

  of(gid: number): Swatch {
    const swatch = this.known.get(gid) ?? this.measure(gid);
    this.known.set(gid, swatch);
    return swatch;
  }

  private measure(gid: number): Swatch {
    this.brush.clearRect(0, 0, SIDE, SIDE);
    this.art.paint(this.brush, gid, { x: 0, z: 0, width: SIDE, depth: SIDE });
    const { data } = this.brush.getImageData(0, 0, SIDE, SIDE);
    const sums = [0, 0, 0];
    let [cover, flame] = [0, 0];
    for (let at = 0; at < data.length; at += 4) {
      const opacity = data[at + 3] / 255;
      for (let channel = 0; channel < 3; channel++) sums[channel] += data[at + channel] * opacity;
      cover += opacity;
      if (data[at] > 220 && data[at + 1] > 150 && data[at + 2] < 130) flame += opacity;
    }
    const rgb = sums.map((sum) => Math.round(sum / (cover || 1))).join(" ");
    return { color: `rgb(${rgb} / ${cover / SIDE ** 2})`, flame: flame / SIDE ** 2 };
  }
}
