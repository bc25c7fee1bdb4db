import { lerp } from "../../../src/world/geometry.ts";
import { BLUE, BROWN, type Colour, CREAM, GOLD, INK, type Ramp, RED } from "./palette.ts";
import { Picture, sheetOf, times } from "./picture.ts";

/** Pixels ahead of, to the right of, and above the rider's ground position. */
type Vector = readonly [ahead: number, right: number, up: number];

const SIZE = 48;
/** How much shorter a length looks when it runs north to south. */
const FORESHORTENING = 0.6;

/** Draws a solid model from one heading, so that all eight directions agree. */
class Model {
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
  inked(): Picture {
    const nearnessAt = (x: number, y: number): number => this.nearness[y * SIZE + x];
    const isBehindEdge = (x: number, y: number): boolean =>
      Math.max(nearnessAt(x - 1, y), nearnessAt(x + 1, y), nearnessAt(x, y - 1), nearnessAt(x, y + 1)) >
      nearnessAt(x, y) + 6;
    return this.picture.fill((x, y) => (this.picture.at(x, y) && isBehindEdge(x, y) ? BROWN[1] : 0)).outline();
  }

  limb(from: Vector, to: Vector, fromRadius: number, toRadius: number, ramp: Ramp): void {
    for (let t = 0; t <= 1; t += 1 / 32) {
      const centre: Vector = [lerp(from[0], to[0], t), lerp(from[1], to[1], t), lerp(from[2], to[2], t)];
      this.ball(centre, lerp(fromRadius, toRadius, t), ramp);
    }
  }
}

/** `phase` is in radians through the stride; without it the mount is at rest. */
function horse(heading: number, phase?: number): Picture {
  const model = new Model(heading);
  const [coat, mane] = [BROWN.slice(2), BROWN];
  const nod = phase === undefined ? 0 : Math.sin(phase);
  model.limb([-7, 0, 11], [6, 0, 11], 5.2, 5, coat);
  for (const side of [-1, 1]) {
    for (const hip of [-8, 7]) {
      const step = (phase ?? 0) + (hip > 0 ? Math.PI : 0) + side * 0.5;
      const [reach, lift] =
        phase === undefined ? [side * 0.8, 0] : [Math.cos(step) * 5, Math.max(0, -Math.sin(step)) * 3];
      const knee: Vector = [hip + reach * 0.6 + (hip > 0 ? lift * 0.7 : -1), side * 2.6, 5 + lift * 0.6];
      const hoof: Vector = [hip + reach, side * 2.6, 0.5 + lift];
      model.limb([hip, side * 2.4, 10], knee, 2.3, 1.3, coat);
      model.limb(knee, hoof, 1.2, 1.1, hip > 0 ? coat : [BROWN[6]]);
      model.ball(hoof, 1.4, [BROWN[0]]);
    }
    model.limb([11.5, side * 1.8, 21 + nod], [11, side * 2.6, 23 + nod], 1, 0.8, coat);
    model.ball([14, side * 2.3, 19.5 + nod], 0.8, [INK]);
  }
  model.limb([7, 0, 13], [12, 0, 19 + nod], 3.6, 2.5, coat);
  model.limb([13, 0, 19 + nod], [17.5, 0, 15.5 + nod], 2.8, 1.9, coat);
  model.limb([14.5, 0, 21 + nod], [18.5, 0, 17 + nod], 0.9, 0.9, [CREAM]);
  model.limb([4.5, 0, 16], [10.5, 0, 21.5 + nod], 1.5, 1.6, mane);
  model.limb([-11.5, 0, 13.5], phase === undefined ? [-14, 0, 6] : [-18, nod * 2, 11 + nod], 1.3, 2, mane);
  model.limb([-2, 0, 11.6], [1, 0, 11.6], 5.6, 5.6, RED.slice(1));
  model.limb([-2.5, 0, 15.4], [1.5, 0, 15.4], 2.4, 2.4, GOLD.slice(0, 2));
  return model.inked();
}

function boat(heading: number, phase?: number): Picture {
  const model = new Model(heading);
  const halfBeam = (ahead: number): number => 8 * (1 - (ahead > 0 ? ahead / 18 : ahead / 21) ** 2);
  const plank = (at: Vector, colour: Colour): void => model.ball(at, 0.8, [colour]);
  for (let ahead = -14; ahead <= 18; ahead += 0.5) {
    const beam = halfBeam(ahead);
    const isThwart = Math.abs(ahead + 1) < 2 || ahead > 12 || ahead < -11;
    for (let right = -beam; right <= beam; right += 0.5) {
      plank([ahead * 0.9, right * 0.8, -1], BROWN[Math.round(right + 9) % 4 ? 2 : 1]);
      if (isThwart) plank([ahead, right, 2], BROWN[4]);
      if (ahead > -14 && right > -beam && right + 0.5 <= beam) continue;
      for (let up = -2; up <= 3; up += 0.5) {
        const flare = 0.9 + up / 30;
        plank([ahead * flare, right * flare, up], up > 2.5 ? BROWN[5] : up > 1 ? RED[2] : BROWN[2]);
      }
    }
  }
  for (const side of [-1, 1]) {
    const [sweep, dip] = phase === undefined ? [-9, 3] : [Math.cos(phase) * 6, 1 - Math.sin(phase) * 2];
    const blade: Vector = [2 + sweep, side * (phase === undefined ? 11 : 16), dip];
    model.limb([2 - sweep * 0.3, side * 4, 5], blade, 0.7, 0.9, [BROWN[5]]);
    model.ball(blade, 1.7, [BROWN[4], BROWN[6]]);
  }
  const wake = new Model(heading);
  for (let ahead = 12; phase !== undefined && ahead > -14; ahead -= 2 * Math.PI) {
    const along = ahead - phase + 2;
    for (const side of [-1, 1]) wake.ball([along, side * (9.5 - along * 0.2), -2], 1.2, [BLUE[4]]);
  }
  return wake.picture.draw(model.picture.outline());
}

/**
 * 48 × 48 frames with the rider's ground position at (24, 32). Rows: the horse, then the boat, each in eight
 * directions clockwise from east. Columns: 0 at rest, 1-4 moving.
 */
export function mountsSheet(): Picture {
  const phases = [undefined, ...times(4, (step) => (step * Math.PI) / 2)];
  const headings = times(8, (step) => (step * Math.PI) / 4);
  const frames = [horse, boat].flatMap((mount) =>
    headings.flatMap((heading) => phases.map((phase) => mount(heading, phase))),
  );
  return sheetOf(frames, phases.length);
}
