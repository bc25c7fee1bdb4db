import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { Checker } from "../../sim/checker/checker.ts";
import { INVARIANTS } from "../../sim/checker/violation.ts";
import { simulate } from "../../sim/cluster/simulation.ts";
import { PLANTED_FAULTS } from "../../sim/planted-faults.ts";
import { playSeed } from "../../sim/play/play-seed.ts";
import { borderland } from "../support/borderland.ts";
import { at, rect } from "../support/route-worlds.ts";

const QUICK = { players: 8, minutes: 1 };

const sim = (args) =>
  promisify(execFile)(process.execPath, ["-C", "footfall-source", "sim/main.ts", ...args]).catch((failed) => failed);

describe("the simulator", function () {
  this.timeout(120_000);
  for (const seed of [1, 2, 3]) {
    it(`finds that every invariant holds under faults, seed ${seed}`, async () => {
      const { failure, tally, playerHours } = await playSeed({ seed, players: 12, minutes: 3 });
      assert.ifError(failure?.error);
      assert.equal(playerHours.toFixed(3), "0.600");
      for (const what of ["entered", "arrived", "reconnecting", "steers", "sits", "attacks"])
        assert.ok(tally[what] > 0, `nobody ${what}`);
    });
  }

  it("tells the same story from the same seed, and another from another", async () => {
    const storyOf = async (seed) => {
      const lines = [];
      const { digest } = await playSeed({ seed, ...QUICK, print: (line) => lines.push(line) });
      return { digest, lines };
    };
    const [first, other, again] = [await storyOf(7), await storyOf(8), await storyOf(7)];
    assert.ok(first.lines.length > 200);
    assert.deepEqual(again, first);
    assert.notEqual(other.digest, first.digest);
  });

  it("prints a failure's seed, and a command that fails in the same way at the same instant", async () => {
    const sweep = await sim(["--from", "4", "--plant", "walls", "--players", "6", "--minutes", "1"]);
    const [failure, seed, command] = sweep.stdout.match(
      /seed (\d+) FAILED: .*\n.*\n {2}Replay it: npm run sim -- (.*)/,
    );
    assert.equal(command, `--seed ${seed} --players 6 --minutes 1 --plant walls`);
    const replay = await sim(command.split(" "));
    assert.deepEqual([sweep.code, replay.code, replay.stdout.includes(failure)], [1, 1, true]);
  });
});

describe("the simulator's checker", function () {
  this.timeout(120_000);
  for (const [invariant, { fault, plant }] of Object.entries(PLANTED_FAULTS)) {
    it(`denies that ${INVARIANTS[invariant]} when ${fault}`, async () => {
      const uproot = plant();
      const broken = [];
      try {
        for (let seed = 1; seed <= 40 && !broken.includes(invariant); seed++)
          broken.push((await playSeed({ seed, ...QUICK })).failure?.error.invariant);
      } finally {
        uproot();
      }
      assert.ok(broken.includes(invariant), `only ${broken}`);
    });
  }

  it("sees a client draw someone walking into a wall that it knows of", async () => {
    const sim = await simulate(borderland());
    const me = await sim.join("me", { at: at(-20, -20) });
    new Checker(sim).welcome(me);
    void me.moveTo(at(-10, -20));
    await sim.run(100);
    // Behind the back of the display, which would have cut the plan short.
    me.terrain.apply({ kind: "solid", surface: 0, area: rect(-15, -20), solid: true });
    await assert.rejects(sim.run(3000), /me draws me walking into a wall/);
  });
});
