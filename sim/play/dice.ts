import { pick } from "../../src/maps/generate/chance.ts";
import { lerp, type Point, type Rect } from "../../src/world/geometry.ts";
import type { Random } from "../../src/world/random.ts";

/** Things to do, each with how often it is done beside the others. */
export type Odds<Choice> = Readonly<Record<string, readonly [weight: number, choice: Choice]>>;

export class Dice {
  readonly random: Random;

  constructor(random: Random) {
    this.random = random;
  }

  between(least: number, most: number): number {
    return lerp(least, most, this.random());
  }

  /** As likely to be from 1 to 10 as from 100 to 1,000, so that short and long spans both come up. */
  anyScale(least: number, most: number): number {
    return least * (most / least) ** this.random();
  }

  chance(share: number): boolean {
    return this.random() < share;
  }

  oneOf<Choice>(choices: readonly Choice[]): Choice {
    return pick(choices, this.random());
  }

  pointIn({ x, z, width, depth }: Rect): Point {
    return { x: this.between(x, x + width), z: this.between(z, z + depth) };
  }

  weighted<Choice>(odds: Odds<Choice>): [name: string, choice: Choice] {
    const entries = Object.entries(odds);
    let left = this.random() * entries.reduce((sum, [, [weight]]) => sum + weight, 0);
    const [name, [, choice]] =
      entries.find(([, [weight]]) => {
        left -= weight;
        return left < 0;
      }) ?? entries[0];
    return [name, choice];
  }
}
