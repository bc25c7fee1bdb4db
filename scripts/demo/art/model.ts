import { lerp } from "../../../src/world/geometry.ts";
import type { Colour, Ramp } from "./palette.ts";
import { Picture } from "./picture.ts";

/** Pixels ahead of, to the right of, and above the rider's ground position. */
export type Vector = readonly [ahead: number, right: number, up: number];

const SIZE = 48;
/** How much shorter a length looks when it runs north to south. */
const FORESHORTENING = 0.6;

/** Draws a solid model from one heading, so that all eight directions agree. */
export class Model {
  readonly picture = new Picture(SIZE);
  private readonly nearness = new Float32Array(SIZE * SIZE).fill(-Infinity);
  private readonly heading: number;

  constructor(heading: number) {
    this.heading = heading;
  }

  /** The ramp is a shadow, then optionally a middle tone and a light. */
  ball([ahead, right, up]: Vector, radius: number, ramp: Ramp): void {
    const east = ahead * Math.cos(this.heading) - right * Math.sin(this.heading);
    const south = ahead * Math.sin(this.heading) + right * Math.cos(this.heading);
    const [centreX, centreY] = [24 + east, 32 + south * FORESHORTENING - up];
    const reach = Math.ceil(radius);
    this.picture.box(Math.floor(centreX) - reach, Math.floor(centreY) - reach, 2 * reach + 1, 2 * reach + 1, (x, y) => {
      const [u, v] = [(x + 0.5 - centreX) / radius, (y + 0.5 - centreY) / radius];
      const nearness = south + up * FORESHORTENING + radius * Math.sqrt(1 - u * u - v * v);
      if (!(nearness > this.nearness[y * SIZE + x])) return undefined;
      this.nearness[y * SIZE + x] = nearness;
      const light = -v - u * 0.4;
      return ramp[Math.min(ramp.length - 1, light > 0.55 ? 2 : light > -0.4 ? 1 : 0)];
    });
  }

  /** Outlines the model, and darkens what lies just behind an edge within it. */
  inked(crease: Colour): Picture {
    const nearnessAt = (x: number, y: number): number => this.nearness[y * SIZE + x];
    const isBehindEdge = (x: number, y: number): boolean =>
      Math.max(nearnessAt(x - 1, y), nearnessAt(x + 1, y), nearnessAt(x, y - 1), nearnessAt(x, y + 1)) >
      nearnessAt(x, y) + 6;
    return this.picture.fill((x, y) => (this.picture.at(x, y) && isBehindEdge(x, y) ? crease : 0)).outline();
  }

  limb(from: Vector, to: Vector, fromRadius: number, toRadius: number, ramp: Ramp): void {
    for (let t = 0; t <= 1; t += 1 / 32) {
      const centre: Vector = [lerp(from[0], to[0], t), lerp(from[1], to[1], t), lerp(from[2], to[2], t)];
      this.ball(centre, lerp(fromRadius, toRadius, t), ramp);
    }
  }
}
