import { Model } from "./model.ts";
import { CREAM, GOLD, INK, RED, STONE } from "./palette.ts";
import { type Picture, times } from "./picture.ts";

/** In pixels, but for `phase`, which is in radians through the stride. */
interface Stance {
  readonly phase?: number;
  readonly stride?: number;
  readonly crouch?: number;
  readonly lunge?: number;
  readonly jaw?: number;
  readonly wag?: number;
}

const COAT = STONE.slice(1, 4);
const PALE = STONE.slice(4);

function wolf(heading: number, { phase = 0, stride = 0, crouch = 0, lunge = 0, jaw = 0, wag = 0 }: Stance): Picture {
  const model = new Model(heading);
  const back = 7.5 - crouch;
  const [brow, browUp] = [4.5 + lunge, back + 4];
  model.limb([-4, 0, back], [1.5, 0, back + 0.5], 2.7, 3.7, COAT);
  model.limb([-4, 0, back + 2], [1, 0, back + 3.4], 1.2, 1.4, STONE);
  model.ball([3.2, 0, back], 2.6, PALE);
  model.ball([brow, 0, browUp], 3.2, COAT);
  model.limb([brow + 2, 0, browUp - 0.8], [brow + 4.5, 0, browUp - 1], 1.5, 1.1, PALE);
  model.ball([brow + 5.2, 0, browUp - 0.5], 0.9, [INK]);
  if (jaw) model.limb([brow + 1.5, 0, browUp - 2], [brow + 4, 0, browUp - 2 - jaw], 1.2, 0.9, [RED[1], RED[2], CREAM]);
  for (const side of [-1, 1]) {
    model.limb([brow - 0.8, side * 2, browUp + 2], [brow - 0.8, side * 2.6, browUp + 5], 1.3, 0.6, STONE.slice(1, 3));
    model.ball([brow + 2, side * 1.8, browUp + 1], 0.85, [crouch > 4 ? INK : GOLD[3]]);
    for (const hip of [-4.5, 2.5]) {
      const step = phase + (hip * side > 0 ? Math.PI : 0);
      const lift = Math.max(0, -Math.sin(step)) * stride * 0.6;
      model.limb([hip, side * 1.8, back], [hip + Math.cos(step) * stride, side * 2, 1 + lift], 1.6, 1, COAT);
    }
  }
  model.limb([-6.5, 0, back + 1], [-9.3, wag, back + wag - 1], 1, 1.6, COAT);
  return model.inked(STONE[0]).crop(12, 4, 24, 32);
}

/** A row of the people's sheet. A wolf neither rides nor casts, and stands through those columns. */
export function wolfRow(quarters: number): Picture[] {
  const posed = (stance: Stance): Picture => wolf((quarters * Math.PI) / 2, stance);
  const gait = (stride: number): Stance[] =>
    times(4, (step) => ({ phase: (step * Math.PI) / 2, stride, crouch: step % 2, wag: stride - 1 }));
  const bite = [
    { crouch: 2, lunge: -1, jaw: 1 },
    { lunge: 0.8, jaw: 2.5, stride: 3, wag: 3 },
    { lunge: 0.8, crouch: 1 },
  ];
  const upright = [{}, { wag: 1.5 }, ...gait(2), ...gait(3.5), ...bite, { crouch: 3 }].map(posed);
  // Lying frames are centred on the character, not stood on it.
  const fallen = wolf(quarters < 2 ? 0 : Math.PI, { crouch: 5.5, stride: 3 }).crop(0, 9, 24, 32);
  return [...upright, fallen, ...times(5, () => upright[0])];
}
