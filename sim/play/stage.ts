import type { Checker } from "../checker/checker.ts";
import type { Simulation } from "../cluster/simulation.ts";
import type { Dice } from "./dice.ts";
import type { Story } from "./story.ts";

/** What the players and the upsets of one run share. */
export interface Stage {
  readonly sim: Simulation;
  readonly dice: Dice;
  readonly story: Story;
  readonly checker: Checker;
}
