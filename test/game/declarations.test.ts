import assert from "node:assert/strict";
import { simulate } from "../../sim/cluster/simulation.ts";
import { borderland } from "../support/borderland.ts";

const guard = (id) => ({ id, name: "Guard", at: { x: -22, z: -22 } });

describe("what is spawned in a cluster", () => {
  it("outlives every process that was running then, and what was despawned stays gone", async () => {
    const sim = await simulate(borderland());
    const [first] = sim.processes;
    for (const id of ["kept", "gone"]) first.game.spawn(guard(id));
    await sim.until(first.game.despawn("gone"));
    await sim.until(sim.startProcess());
    await sim.run(100);
    await sim.until(first.stop());
    await sim.join("me");
    await sim.run(4000);
    assert.deepEqual(
      ["kept", "gone"].map((id) => sim.ownersOf(id).length),
      [1, 0],
    );
  });

  it("reaches every process though the news was lost", async () => {
    const sim = await simulate(borderland(), { processes: 3 });
    const known = () => sim.processes.map(({ node }) => ["old", "new"].filter((id) => node.game.npcs.has(id)).join());
    sim.processes[0].game.spawn(guard("old"));
    await sim.run(100);
    sim.faults.busLoss = 1;
    sim.processes[1].game.spawn(guard("new"));
    await sim.until(sim.processes[2].game.despawn("old"));
    await sim.run(6000);
    assert.deepEqual(known(), ["old", "old,new", ""]);
    sim.faults.busLoss = 0;
    await sim.run(6000);
    assert.deepEqual(known(), ["new", "new", "new"]);
  });
});
