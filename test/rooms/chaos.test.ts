// The simulator's own seeds, in test/sim, cover every other mix of faults.
import assert from "node:assert/strict";
import { Checker } from "../../sim/checker/checker.ts";
import { noFaults } from "../../sim/cluster/faults.ts";
import { Simulation } from "../../sim/cluster/simulation.ts";
import { Dice } from "../../sim/play/dice.ts";
import { makeMaps } from "../../sim/play/maps.ts";
import { seededRandom } from "../../src/world/random.ts";

const [PLAYERS, KILLS] = [8, 6];
const RECOVERY_MS = 10_000;

/** A mark that no crossing or restart may lose. */
const speedOf = (index) => 1 + index / 16;

describe("a cluster whose processes are killed one after another", () => {
  for (const seed of [1, 2]) {
    it(`has everyone moving again within 10 s of each kill, with nothing lost or doubled, seed ${seed}`, async () => {
      const dice = new Dice(seededRandom(seed));
      const sim = new Simulation(makeMaps(dice), { seed, processes: 3, roomIdleMs: 3000 });
      const checker = new Checker(sim);
      await sim.start();
      const players = [];
      for (let index = 0; index < PLAYERS; index++) {
        const link = { roundTripMs: dice.between(20, 200), jitter: 0.2 };
        players.push(await sim.join(`player ${index}`, { link, prediction: index % 2 === 0, rejoinMs: Infinity }));
        checker.welcome(players[index]);
        await sim.until(sim.game.setSpeed(`player ${index}`, speedOf(index)));
      }
      const walk = async (player) => {
        const request = player.travelTo(dice.oneOf(["spawn", "square", "bridge", "quay"]), { sprint: true });
        checker.outcomes.expect(player, "walks", request);
        if ((await request).outcome === "disconnected") await walk(player);
      };

      Object.assign(sim.faults, { busDelayMs: 10, storeDelayMs: 10, roomStartMs: 20 });
      for (let kill = 0; kill < KILLS; kill++) {
        players.forEach(walk);
        await sim.run(dice.between(6000, 9000));
        const killedAt = sim.clock.now();
        dice.oneOf(sim.living.filter(({ rooms }) => rooms.length > 0)).kill();
        void sim.replaceProcess();
        players.forEach(walk);
        const isAnswer = ({ time, type, message }) =>
          time > killedAt && type === "plan" && message.id && !message.welcome;
        let halted = players;
        while (halted.length > 0 && sim.clock.now() < killedAt + RECOVERY_MS) {
          await sim.run(50);
          halted = halted.filter((player) => !sim.linkOf(player).received.slice(-40).some(isAnswer));
        }
        assert.deepEqual(
          halted.map(({ id }) => id),
          [],
        );
      }

      Object.assign(sim.faults, noFaults());
      await checker.assertSettles(
        60_000,
        players.map((player) => ({ id: player.id, player })),
      );
      assert.deepEqual(
        players.map(({ id }) => sim.ownersOf(id)[0].resident.speedFactor),
        players.map((_, index) => speedOf(index)),
      );
      assert.ok(sim.counts.handovers > 20, `only ${sim.counts.handovers} crossings`);
    });
  }
});
