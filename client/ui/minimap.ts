import { ahead, clamp, grow, type Player, type Point, type Rect, type Surface, type Terrain } from "footfall/client";
import type { Brush } from "../map/canvas.ts";
import { isMonster, kindOf } from "../rules.ts";
import type { Crowd } from "../view/crowd.ts";
import type { Frame } from "../view/frame.ts";
import { isDeck } from "../view/sight.ts";
import type { WorldView } from "../view/world-view.ts";
import { byId } from "./dom.ts";

/** Outdoors it stays within what a room knows of. */
const SPAN_M = { ground: 112, elsewhere: 56 } as const;
const REFRESH_MS = 125;
/** How far an arrow key moves the cursor, as a share of the minimap's side. */
const CURSOR_STEP = 1 / 16;
const ARROWS: Readonly<Record<string, Point>> = {
  ArrowLeft: { x: -1, z: 0 },
  ArrowRight: { x: 1, z: 0 },
  ArrowUp: { x: 0, z: -1 },
  ArrowDown: { x: 0, z: 1 },
};
const INK = "#14121c";
const COLORS = { own: "#ffd479", player: "#fff", villager: "#b9e68c", monster: "#ff5a52", way: "#5ce1ff" } as const;
const MIDDLE: Point = { x: 0.5, z: 0.5 };

/** The surroundings on the player's floor. A click travels there, as do the arrow keys and Enter. */
export class Minimap {
  private readonly me: Player;
  private readonly brush = byId<HTMLCanvasElement>("minimap-picture").getContext("2d") as Brush;
  private view: Rect | undefined;
  /** As shares of the side. */
  private cursor = MIDDLE;
  private refreshedMs = Number.NEGATIVE_INFINITY;

  constructor(me: Player, travel: (point: Point) => void) {
    this.me = me;
    const button = byId("minimap");
    button.addEventListener("click", ({ detail, clientX, clientY }) => {
      const { left, top, width } = this.brush.canvas.getBoundingClientRect();
      const { x, z } = detail === 0 ? this.cursor : { x: (clientX - left) / width, z: (clientY - top) / width };
      if (this.view) travel({ x: this.view.x + x * this.view.width, z: this.view.z + z * this.view.depth });
      button.blur();
    });
    button.addEventListener("keydown", (event) => {
      const way = ARROWS[event.code];
      if (!way) return;
      event.stopPropagation();
      const { x, z } = this.cursor;
      this.moveCursor({ x: clamp(x + way.x * CURSOR_STEP, 0, 1), z: clamp(z + way.z * CURSOR_STEP, 0, 1) });
    });
    button.addEventListener("blur", () => this.moveCursor(MIDDLE));
  }

  update({ sight, sketch, crowd }: WorldView, { pose, timeMs }: Frame): void {
    const { brush } = this;
    const { level, terrain } = sight;
    const span = level.floor === 0 ? SPAN_M.ground : SPAN_M.elsewhere;
    const scale = brush.canvas.width / span;
    // On whole pixels, so that the picture does not shimmer as it scrolls.
    const [x, z] = [pose.x, pose.z].map((metres) => Math.round(metres * scale) / scale);
    const view = grow({ x, z, width: 0, depth: 0 }, span / 2);
    const levels = level.floor === 0 ? [terrain.surfaces[0], ...terrain.surfaces.filter(isDeck)] : [level];
    sketch.advance(view, levels);
    if (timeMs - this.refreshedMs < REFRESH_MS) return;
    this.refreshedMs = timeMs;
    this.view = view;
    brush.reset();
    brush.imageSmoothingEnabled = false;
    brush.setTransform(scale, 0, 0, scale, -view.x * scale, -view.z * scale);
    sketch.paint(brush, view, levels);
    this.mark(terrain, levels[0], crowd.everyone, 1 / scale);
  }

  /** Stairs to other floors, mounts, the path and the characters. */
  private mark(terrain: Terrain, level: Surface, everyone: Crowd["everyone"], pixelM: number): void {
    const [{ pose }, ...others] = everyone;
    const { brush } = this;
    const dot = (at: Point, pixels: number, color: string): void => {
      const side = pixels * pixelM;
      brush.fillStyle = color;
      brush.fillRect(at.x - side / 2, at.z - side / 2, side, side);
    };
    const pin = (at: Point, color: string): void => {
      dot(at, 7, INK);
      dot(at, 4, color);
    };
    const outline = (points: readonly Point[]): void => {
      brush.beginPath();
      for (const point of points) brush.lineTo(point.x, point.z);
    };
    brush.fillStyle = COLORS.way;
    for (const { stairs } of level.flights) {
      const run = stairs?.landings.some((end) => end.level.floor !== level.floor) ? stairs.run : undefined;
      if (run) brush.fillRect(run.x, run.z, run.width, run.depth);
    }
    if (level.floor === 0)
      for (const thing of terrain.things.values()) if (thing.kind === "mount") pin(thing, COLORS.way);
    brush.lineWidth = 2 * pixelM;
    brush.strokeStyle = COLORS.player;
    outline([pose, ...this.me.path().filter(({ floor }) => floor === pose.floor)]);
    brush.stroke();
    for (const { character: other, pose: at } of others) {
      if (at.floor !== pose.floor || other.posture === "dead") continue;
      pin(at, COLORS[isMonster(other) ? "monster" : kindOf(other) === "villager" ? "villager" : "player"]);
    }
    outline([0, 2.4, -2.4, 0].map((turn) => ahead(pose, pose.heading + turn, (turn ? 9 : 11) * pixelM)));
    Object.assign(brush, { fillStyle: COLORS.own, strokeStyle: INK });
    brush.fill();
    brush.stroke();
  }

  private moveCursor(to: Point): void {
    this.cursor = to;
    Object.assign(byId("minimap-cursor").style, { left: `${to.x * 100}%`, top: `${to.z * 100}%` });
  }
}
