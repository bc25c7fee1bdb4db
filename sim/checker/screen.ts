import { DEFAULT_GAITS, gaitOf } from "../../src/movement/gait.ts";
import type { Player } from "../../src/sdk/player.ts";
import { distance } from "../../src/world/geometry.ts";
import { messageOf } from "../../src/world/message-of.ts";
import type { Simulation } from "../cluster/simulation.ts";
import { assertClear } from "./motion.ts";
import { Violation } from "./violation.ts";

/** Slow, but often enough that the client blends late news in as it would on a screen. */
const FRAME_MS = 100;
const SIGHT_M = 32;

/**
 * Draws what a player sees until it leaves the game. Nobody is drawn moving through a wall that the client knows of.
 * Someone may stand in one for a moment, since news of a wall and of who it displaced come from different rooms.
 */
export function watchScreen(sim: Simulation, player: Player): void {
  const { machine } = sim.linkOf(player);
  const draw = (): void => {
    if (!player.isInGame) return;
    machine.at(machine.now() + FRAME_MS, draw);
    const here = player.pose();
    for (const character of [player.self, ...player.others()]) {
      const pose = character.pose();
      try {
        if (pose.speed !== 0 && distance(here, pose) <= SIGHT_M && pose.floor === here.floor)
          assertClear(player.terrain, gaitOf(DEFAULT_GAITS, { mount: character.mount, speedFactor: 1 }), pose);
      } catch (error) {
        sim.fail(new Violation("walls", `${player.id} draws ${character.id} ${messageOf(error)}`));
      }
    }
  };
  draw();
}
