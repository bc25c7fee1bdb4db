import { between, clamp, distance, lerp, type Point, type Rect } from "footfall/client";
import type Phaser from "phaser";
import { CHUNK_M } from "../map/map-view.ts";
import { PIXELS_PER_M } from "./sheets.ts";

const FOLLOW_MS = 110;
const ZOOM_MS = 70;
/** Past this the camera cuts rather than pans. */
const MAX_PAN_M = 12;
/** The most of the map that the window's longer side may show: less than a room knows of, wherever one stands in it. */
const MAX_SPAN_M = 104;
/** What it shows at first, at most. */
const FIRST_SPAN_M = 40;
/** CSS pixels per metre. */
const ZOOMS = [8, 12, 16, 24, 32, 48, 64, 80, 96, 128];
/** More device pixels than this cost time and show nothing new in pixel art. */
const MAX_DENSITY = 2;

/** CSS pixels from the window's top left corner. */
export interface ScreenPoint {
  readonly x: number;
  readonly y: number;
}

/** Follows the player, fits the canvas to the window, and converts between metres and the screen. */
export class Camera {
  view: Rect = { x: 0, z: 0, width: 1, depth: 1 };
  private readonly scene: Phaser.Scene;
  private focus: Point;
  private step: number;
  private zoom: number;
  /** Device pixels per metre. */
  private scale = 1;
  private window = { width: 0, height: 0 };

  constructor(scene: Phaser.Scene, focus: Point) {
    this.scene = scene;
    this.focus = focus;
    this.step = ZOOMS.findIndex((zoom) => zoom >= clamp(Math.max(innerWidth, innerHeight) / FIRST_SPAN_M, 32, 128));
    this.zoom = ZOOMS[this.step];
    scene.cameras.main.setOrigin(0);
  }

  /** Closer for positive steps. */
  zoomBy(steps: number): void {
    const widest = Math.min(Math.max(innerWidth, innerHeight) / MAX_SPAN_M, Math.max(...ZOOMS));
    const furthest = ZOOMS.findIndex((zoom) => zoom >= widest);
    this.step = clamp(this.step + steps, furthest, ZOOMS.length - 1);
  }

  cutTo(focus: Point): void {
    this.focus = focus;
  }

  /** An infinite `deltaMs` leaves out the easing. */
  follow(target: Point, deltaMs: number): void {
    const ease = (timeMs: number): number => 1 - Math.exp(-deltaMs / timeMs);
    this.focus = distance(this.focus, target) > MAX_PAN_M ? target : between(this.focus, target, ease(FOLLOW_MS));
    this.zoom = lerp(this.zoom, ZOOMS[this.step], ease(ZOOM_MS));

    const density = Math.min(devicePixelRatio, MAX_DENSITY);
    const { width, height } = this.fit(density);
    // Chunks must meet on whole device pixels, or seams show between them.
    this.scale = Math.round(this.zoom * density * CHUNK_M) / CHUNK_M;
    const size = { width: width / this.scale, depth: height / this.scale };
    const x = this.snap(this.focus.x - size.width / 2);
    const z = this.snap(this.focus.z - size.depth / 2);
    this.view = { x, z, ...size };
    this.scene.cameras.main.setZoom(this.scale / PIXELS_PER_M).setScroll(x * PIXELS_PER_M, z * PIXELS_PER_M);
  }

  /** Rounds to a whole number of device pixels. */
  private snap(metres: number): number {
    return Math.round(metres * this.scale) / this.scale;
  }

  toScreen({ x, z }: Point): ScreenPoint {
    const { view, window } = this;
    return { x: ((x - view.x) / view.width) * window.width, y: ((z - view.z) / view.depth) * window.height };
  }

  toWorld({ x, y }: ScreenPoint): Point {
    const { view, window } = this;
    return { x: view.x + (x / window.width) * view.width, z: view.z + (y / window.height) * view.depth };
  }

  private fit(density: number): { width: number; height: number } {
    this.window = { width: Math.max(innerWidth, 1), height: Math.max(innerHeight, 1) };
    const width = Math.ceil(this.window.width * density);
    const height = Math.ceil(this.window.height * density);
    const { scale } = this.scene;
    if (scale.width !== width || scale.height !== height) scale.resize(width, height);
    return { width, height };
  }
}
