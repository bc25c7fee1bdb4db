import { Cell, cellAt, centreOf, distanceToRect, grow, overlap, type Rect, type Surface } from "footfall/client";
import type { Art } from "./art.ts";
import { type Brush, newBrush } from "./canvas.ts";
import { squaresOver, touches } from "./cells.ts";
import { plainColorOf } from "./plain.ts";
import type { Regions } from "./regions.ts";
import { stampsIn } from "./stamps.ts";

const SQUARE_M = 16;
const TEXELS_PER_M = 2;

interface Square {
  readonly key: string;
  readonly level: Surface;
  readonly area: Rect;
}

const squaresOf = (view: Rect, levels: readonly Surface[]): Square[] =>
  levels.flatMap((level) =>
    squaresOver(overlap(view, level), SQUARE_M).map((area) => ({
      key: `${level.id} ${area.x} ${area.z}`,
      level,
      area,
    })),
  );

/** Paints the map from afar: each tile as its mean colour, over the plain colours of the cells. */
export class Sketch {
  private readonly squares = new Map<string, { area: Rect; picture: HTMLCanvasElement }>();
  private readonly cells = newBrush(1, 1);
  /** The levels and squares in view when none was last found missing. */
  private finishedScope = "";
  private readonly art: Art;
  private readonly regions: Regions;

  constructor(art: Art, regions: Regions) {
    this.art = art;
    this.regions = regions;
  }

  /** To be called once a frame. It sketches one more square, the nearest to the middle. */
  advance(view: Rect, levels: readonly Surface[]): void {
    const reach = [view.x, view.z, view.x + view.width, view.z + view.depth].map((metres) =>
      Math.floor(metres / SQUARE_M),
    );
    const scope = `${levels.map(({ id }) => id)} ${reach}`;
    if (scope === this.finishedScope) return;
    const middle = centreOf(view);
    const missing = squaresOf(view, levels).filter(({ key }) => !this.squares.has(key));
    this.finishedScope = missing.length === 0 ? scope : "";
    missing.sort((a, b) => distanceToRect(middle, a.area) - distanceToRect(middle, b.area));
    missing.some((square) => this.add(square));
    const kept = grow(view, 4 * SQUARE_M);
    for (const [key, { area }] of this.squares) if (!touches(area, kept)) this.squares.delete(key);
  }

  /** The brush works in metres. */
  paint(brush: Brush, view: Rect, levels: readonly Surface[]): void {
    this.paintCells(brush, view, levels[0]);
    for (const { key, area } of squaresOf(view, levels)) {
      const picture = this.squares.get(key)?.picture;
      if (picture) brush.drawImage(picture, area.x, area.z, area.width, area.depth);
    }
  }

  private paintCells(brush: Brush, view: Rect, level: Surface): void {
    const area = { x: Math.floor(view.x), z: Math.floor(view.z), width: view.width + 1, depth: view.depth + 1 };
    const pixels = new ImageData(area.width, area.depth);
    const writer = new DataView(pixels.data.buffer);
    const colors = Uint32Array.from({ length: 2 * Cell.ClosedDoor }, (_, cell) =>
      cell & Cell.Void ? 0 : Number.parseInt(`${plainColorOf(level, cell).slice(1)}ff`, 16),
    );
    for (let at = 0, z = area.z; z < area.z + area.depth; z++) {
      for (let x = area.x; x < area.x + area.width; x++) writer.setUint32(4 * at++, colors[cellAt(level, x, z)]);
    }
    const { canvas } = this.cells;
    if (canvas.width !== area.width) Object.assign(canvas, { width: area.width, height: area.depth });
    this.cells.putImageData(pixels, 0, 0);
    brush.drawImage(canvas, area.x, area.z, area.width, area.depth);
  }

  /** False until the square's regions have arrived. */
  private add({ key, level, area }: Square): boolean {
    const regions = this.regions.over(grow(area, this.art.tilesets.reach));
    if (!regions) return false;
    const brush = newBrush(area.width * TEXELS_PER_M, area.depth * TEXELS_PER_M);
    brush.setTransform(TEXELS_PER_M, 0, 0, TEXELS_PER_M, -area.x * TEXELS_PER_M, -area.z * TEXELS_PER_M);
    for (const stamp of stampsIn(area, level.id, regions, this.art).stamps) {
      brush.fillStyle = this.art.swatches.of(stamp.gid).color;
      brush.fillRect(stamp.x, stamp.z, stamp.width, stamp.depth);
    }
    this.squares.set(key, { area, picture: brush.canvas });
    return true;
  }
}
