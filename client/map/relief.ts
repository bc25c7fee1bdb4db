import {
  between,
  Cell,
  cellAt,
  centreOf,
  clamp,
  forEachCell,
  grow,
  heightAt,
  overlap,
  type Point,
  type Rect,
  type Surface,
} from "footfall/client";
import { type Brush, newBrush } from "./canvas.ts";

const SUNLIT = { rgb: [255, 240, 180], opacity: 0.34 };
const SHADED = { rgb: [16, 24, 64], opacity: 0.5 };
/** How far a shadow falls to the south or east for each metre of height, and at most. */
const SHADOW_SLANT = 0.3;
const MAX_SHADOW_M = 2;
// biome-ignore format: one line
const CORNERS = [[0, 0], [1, 0], [1, 1], [0, 1]] as const;

/** From -1 on a slope that faces away from the sun in the north-west, to 1 on one that faces it. */
export function sunlightAt(level: Surface, { x, z }: Point): number {
  const rise = (east: number, south: number): number =>
    heightAt(level, { x: x + east, z: z + south }) - heightAt(level, { x: x - east, z: z - south });
  return Math.tanh(rise(1, 0) * 0.7 + rise(0, 1) * 0.9);
}

/** One pixel a cell, with a border of one so that neighbouring chunks blend alike. */
function reliefOf(level: Surface, area: Rect): HTMLCanvasElement {
  const padded = grow(area, 1);
  const pixels = new ImageData(padded.width, padded.depth);
  let at = 0;
  forEachCell(padded, (x, z) => {
    const light = sunlightAt(level, { x: x + 0.5, z: z + 0.5 });
    const { rgb, opacity } = light > 0 ? SUNLIT : SHADED;
    pixels.data.set(rgb, at);
    pixels.data[at + 3] = Math.abs(light) * opacity * 255;
    at += 4;
  });
  const brush = newBrush(padded.width, padded.depth);
  brush.putImageData(pixels, 0, 0);
  return brush.canvas;
}

/** Where the contour at `height` crosses the sides of a cell: no point, or two, or four at a saddle. */
function crossingsOf(corners: readonly (Point & { y: number })[], height: number): Point[] {
  return corners.flatMap((from, index) => {
    const to = corners[(index + 1) % corners.length];
    return from.y < height === to.y < height ? [] : between(from, to, (height - from.y) / (to.y - from.y));
  });
}

/** Shading alone cannot show a slope that runs across the light. */
function paintContours(brush: Brush, level: Surface, area: Rect): void {
  brush.beginPath();
  forEachCell(overlap(level, area), (x, z) => {
    if (cellAt(level, x, z) & (Cell.Water | Cell.Indoor | Cell.Steep)) return;
    const corners = CORNERS.map(([east, south]) => {
      const corner = { x: x + east, z: z + south };
      return { ...corner, y: heightAt(level, corner) };
    });
    const heights = corners.map(({ y }) => y);
    // A little off the whole metres, which is where flat ground tends to lie.
    for (let height = Math.floor(Math.min(...heights)) + 0.555; height < Math.max(...heights); height++) {
      crossingsOf(corners, height).forEach((point, index) => {
        brush[index % 2 === 0 ? "moveTo" : "lineTo"](point.x, point.z);
      });
    }
  });
  brush.lineWidth = 1 / 10;
  brush.strokeStyle = `rgb(${SHADED.rgb.join(" ")} / 0.07)`;
  brush.stroke();
}

/** Shades what is painted so far with the relief, and with the shadows of the decks over it. */
export function paintShade(brush: Brush, level: Surface, area: Rect, decks: readonly Surface[]): void {
  brush.save();
  brush.globalCompositeOperation = "source-atop";
  brush.imageSmoothingEnabled = true;
  if (level.heights) {
    brush.drawImage(reliefOf(level, area), area.x - 1, area.z - 1, area.width + 2, area.depth + 2);
    paintContours(brush, level, area);
  }

  brush.beginPath();
  for (const deck of decks) {
    const middle = centreOf(deck);
    const drop = clamp((heightAt(deck, middle) - heightAt(level, middle)) * SHADOW_SLANT, 0.5, MAX_SHADOW_M);
    const shift = Math.round(drop * 8) / 8;
    // Across the span only, so that it does not fall on the ramps at its ends.
    const [east, south] = deck.width >= deck.depth ? [0, shift] : [shift, 0];
    forEachCell(overlap(deck, grow(area, MAX_SHADOW_M)), (x, z) => {
      if (cellAt(deck, x, z) & Cell.Void) return;
      brush.rect(x, z, 1, 1);
      brush.rect(x + east, z + south, 1, 1);
    });
  }
  brush.fillStyle = `rgb(${SHADED.rgb.join(" ")} / 0.38)`;
  brush.fill();
  brush.restore();
}
