import { DEFAULT_GAITS, gaitOf } from "../../src/movement/gait.ts";
import type { Character } from "../../src/sdk/display/character.ts";
import type { Player } from "../../src/sdk/player.ts";
import { distance } from "../../src/world/geometry.ts";
import type { Simulation } from "../cluster/simulation.ts";
import { clearance, RADIUS } from "./motion.ts";
import { Violation } from "./violation.ts";

/** Slow, but often enough that the client blends late news in as it would on a screen. */
const FRAME_MS = 100;
/** A client whose clock is behind draws a moment from before the wall was there. */
const NEW_WALL_MS = 250;
const SIGHT_M = 32;

/**
 * Draws what a player sees until it leaves the game. Nobody is drawn walking into a wall that the client knows of.
 * Someone may be seen in one, or leaving it: news of a wall and of who it displaced can come from different rooms.
 */
export function watchScreen(sim: Simulation, player: Player): void {
  const { machine } = sim.linkOf(player);
  let known = { terrain: player.terrain, version: -1, since: 0 };

  const roomOf = (character: Character): number => {
    const pose = character.pose();
    const { medium } = gaitOf(DEFAULT_GAITS, { mount: character.mount, speedFactor: 1 });
    return clearance(player.terrain.surfaces[pose.surface], medium, pose);
  };

  const lookAgain = (character: Character, room: number): void => {
    const { terrain, version } = known;
    const before = character.pose();
    machine.at(machine.now() + 1, () => {
      const after = character.pose();
      const isSameWalk = distance(before, after) < Math.abs(before.speed) / 500;
      if (isSameWalk && terrain === player.terrain && version === terrain.version && roomOf(character) < room - 1e-4)
        sim.fail(new Violation("walls", `${player.id} draws ${character.id} walking into a wall`, [before, after]));
    });
  };

  const draw = (): void => {
    if (!player.isInGame) return;
    const [{ terrain }, here, now] = [player, player.pose(), machine.now()];
    machine.at(now + FRAME_MS, draw);
    if (terrain !== known.terrain || terrain.version !== known.version)
      known = { terrain, version: terrain.version, since: now };
    for (const character of [player.self, ...player.others()]) {
      const pose = character.pose();
      const isJudged = pose.speed !== 0 && pose.floor === here.floor && distance(here, pose) <= SIGHT_M;
      const room = isJudged && now >= known.since + NEW_WALL_MS ? roomOf(character) : Infinity;
      if (room < RADIUS) lookAgain(character, room);
    }
  };
  draw();
}
