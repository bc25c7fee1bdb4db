import { Model, type Vector } from "./model.ts";
import { BLUE, BROWN, type Colour, CREAM, GOLD, INK, RED } from "./palette.ts";
import { type Picture, sheetOf, times } from "./picture.ts";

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
  return model.inked(BROWN[1]);
}

function boat(heading: number, phase?: number): Picture {
  const model = new Model(heading);
  const halfBeam = (ahead: number): number => 10.5 * (1 - (ahead > 0 ? ahead / 21 : ahead / 25) ** 2);
  const plank = (at: Vector, colour: Colour): void => model.ball(at, 0.8, [colour]);
  for (let ahead = -17; ahead <= 21; ahead += 0.5) {
    const beam = halfBeam(ahead);
    const isThwart = Math.abs(ahead + 1) < 2 || ahead > 15 || ahead < -14;
    for (let right = -beam; right <= beam; right += 0.5) {
      plank([ahead * 0.9, right * 0.8, -1], BROWN[Math.round(right + 9) % 4 ? 2 : 1]);
      if (isThwart) plank([ahead, right, 2], BROWN[4]);
      if (ahead > -17 && right > -beam && right + 0.5 <= beam) continue;
      for (let up = -2; up <= 3; up += 0.5) {
        const flare = 0.9 + up / 30;
        plank([ahead * flare, right * flare, up], up > 2.5 ? BROWN[5] : up > 1 ? RED[2] : BROWN[2]);
      }
    }
  }
  for (const side of [-1, 1]) {
    const [sweep, dip] = phase === undefined ? [-9, 3] : [Math.cos(phase) * 6, 1 - Math.sin(phase) * 2];
    const blade: Vector = [2 + sweep, side * (phase === undefined ? 13 : 19), dip];
    model.limb([2 - sweep * 0.3, side * 4, 5], blade, 0.7, 0.9, [BROWN[5]]);
    model.ball(blade, 1.7, [BROWN[4], BROWN[6]]);
  }
  const wake = new Model(heading);
  for (let ahead = 12; phase !== undefined && ahead > -14; ahead -= 2 * Math.PI) {
    const along = ahead - phase + 2;
    for (const side of [-1, 1]) wake.ball([along, side * (12 - along * 0.2), -2], 1.2, [BLUE[4]]);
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
