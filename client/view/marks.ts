import { contains, grow, type Point, type Pose, type Position, REGION_SIZE, type Rect } from "footfall/client";
import type Phaser from "phaser";
import type { Marker } from "../input/orders.ts";
import { squaresOver } from "../map/cells.ts";
import { depthOf, OVERHEAD } from "./depths.ts";
import type { Frame } from "./frame.ts";
import { PIXELS_PER_M } from "./sheets.ts";
import type { Sight } from "./sight.ts";
import { dotsAlong } from "./trail.ts";

const DOT_SPACING_M = 0.6;
const MARKER_FADE_MS = 1200;
const INK = 0x1b1626;
const COLORS = { walking: 0xffffff, arrived: 0x8cf27a, partial: 0xffc53d, blocked: 0xff5a52 } as const;
const HOVER_COLOR = 0xffe9a8;
const GHOST_COLOR = 0x5ce1ff;

type Graphics = Phaser.GameObjects.Graphics;
/** Pixels from a point: x and y, for each corner of a line. */
type Line = readonly (readonly [number, number])[];

const polygon = (sides: number, radius: number): Line =>
  Array.from({ length: sides + 1 }, (_, corner) => {
    const angle = (corner / sides) * 2 * Math.PI;
    return [Math.sin(angle) * radius, -Math.cos(angle) * radius];
  });

/** Each state has a shape of its own, for those who cannot tell the colours apart. */
// biome-ignore format: a line a shape
const SHAPES: Record<Marker["state"], readonly Line[]> = {
  walking: [polygon(16, 4.5)],
  arrived: [polygon(16, 7)],
  partial: [polygon(3, 6)],
  blocked: [[[-4, -4], [4, 4]], [[4, -4], [-4, 4]]],
};

/** Draws the approved path, the click marker, the hover highlight and the server's ghost. */
export class Marks {
  /** One for each level that a path has crossed, so that it passes under decks and behind characters. */
  private readonly trails = new Map<number, Graphics>();
  private readonly pointers: Graphics;
  private readonly scene: Phaser.Scene;
  private readonly sight: Sight;

  constructor(scene: Phaser.Scene, sight: Sight) {
    this.scene = scene;
    this.sight = sight;
    this.pointers = scene.add.graphics().setDepth(OVERHEAD.pointers);
  }

  clear(): void {
    this.pointers.clear();
    for (const trail of this.trails.values()) trail.clear();
  }

  drawPath(path: readonly Position[], { pose, view }: Frame): void {
    for (const dot of dotsAlong(pose, path, DOT_SPACING_M)) {
      const stage = contains(view, dot) ? this.sight.stageOf(dot) : undefined;
      if (!stage) continue;
      const trail = this.trails.get(stage.id) ?? this.scene.add.graphics().setDepth(depthOf(stage, "marks"));
      this.trails.set(stage.id, trail);
      const [x, y] = [dot.x * PIXELS_PER_M, dot.z * PIXELS_PER_M];
      trail.fillStyle(INK, 0.55).fillRect(x - 1.5, y - 1.5, 3, 3.5);
      trail.fillStyle(COLORS.walking).fillRect(x - 1, y - 1, 2, 2);
    }
  }

  drawMarker({ point, state, sinceMs }: Marker, { timeMs }: Frame): void {
    const opacity = state === "walking" ? 1 : Math.min(1, 2 * (1 - (timeMs - sinceMs) / MARKER_FADE_MS));
    if (opacity > 0) this.stroke(point, SHAPES[state], COLORS[state], opacity);
  }

  drawFoe(at: Point): void {
    this.stroke(at, [polygon(16, 9).map(([x, y]) => [x, y / 2])], COLORS.blocked, 0.9);
  }

  drawHighlight(box: Rect): void {
    const [width, height] = [box.width * PIXELS_PER_M, box.depth * PIXELS_PER_M];
    const corner = (x: number, y: number): Line => [
      [x, y + (y === 0 ? 4 : -4)],
      [x, y],
      [x + (x === 0 ? 4 : -4), y],
    ];
    this.stroke(box, [corner(0, 0), corner(width, 0), corner(0, height), corner(width, height)], HOVER_COLOR, 1);
  }

  /** The body's circle, with a line the way it faces. */
  drawGhost(pose: Pose): void {
    const nose: Line = [
      [0, 0],
      [Math.cos(pose.heading) * 9, Math.sin(pose.heading) * 9],
    ];
    this.stroke(pose, [polygon(16, 5), nose], GHOST_COLOR, 0.9);
  }

  /** The edges of the regions in view. */
  drawBorders({ view }: Frame): void {
    const side = REGION_SIZE * PIXELS_PER_M;
    // biome-ignore format: one line
    const northAndWest: Line = [[side, 0], [0, 0], [0, side]];
    for (const region of squaresOver(grow(view, 1), REGION_SIZE)) this.stroke(region, [northAndWest], GHOST_COLOR, 0.7);
  }

  /** With a dark outline, to stand out on any map. */
  private stroke(at: Point, lines: readonly Line[], color: number, opacity: number): void {
    const { pointers } = this;
    const pass = (width: number, ink: number, alpha: number): void => {
      pointers.lineStyle(width, ink, alpha);
      for (const line of lines) {
        pointers.beginPath();
        for (const [x, y] of line) pointers.lineTo(at.x * PIXELS_PER_M + x, at.z * PIXELS_PER_M + y);
        pointers.strokePath();
      }
    };
    pass(2.5, INK, opacity * 0.6);
    pass(1.25, color, opacity);
  }
}
