import assert from "node:assert/strict";
import { JumpGrid } from "../../src/navigation/jump-grid.ts";
import { MEDIA } from "../../src/world/cells.ts";
import { isClear } from "../../src/world/collision.ts";
import { seededRandom } from "../../src/world/random.ts";
import { worldOf } from "../support/arena.ts";
import { at, level } from "../support/route-worlds.ts";

const SIDE = 100;

describe("a jump grid", () => {
  for (const [share, reach] of [
    [0.2, 6],
    [0.01, SIDE],
  ]) {
    it(`agrees with a sweep on lines of up to ${reach} cells`, () => {
      const random = seededRandom(reach);
      const row = () => Array.from({ length: SIDE }, () => (random() < share ? "#" : ".")).join("");
      const [ground] = worldOf([level(Array.from({ length: SIDE }, row))]).terrain.surfaces;
      const grid = new JumpGrid(ground, MEDIA.land);
      const answers = new Set();
      for (let line = 0; line < 20_000; line++) {
        const [west, north] = [0, 0].map(() => Math.floor(random() * (SIDE - reach + 1)));
        const [x, z, toX, toZ] = [west, north, west, north].map((first) => first + Math.floor(random() * reach));
        const expected = isClear(ground, MEDIA.land, at(x, z), at(toX, toZ));
        assert.equal(grid.isClearBetween(x, z, toX, toZ), expected, `from ${x},${z} to ${toX},${toZ}`);
        answers.add(expected);
      }
      assert.equal(answers.size, 2);
    });
  }
});
