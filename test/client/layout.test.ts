import assert from "node:assert/strict";
import { stack, thinOut } from "../../client/ui/layout.ts";

const box = (x, y) => ({ x, y, width: 40, height: 10 });

describe("laying out text over heads", () => {
  it("drops a name that would cover an earlier one, and keeps one that only touches", () => {
    assert.deepEqual(thinOut([box(0, 0), box(39, 9), box(40, 0), box(0, 10)], 9), [box(0, 0), box(40, 0), box(0, 10)]);
  });

  it("keeps no more than it is asked for", () => {
    assert.deepEqual(thinOut([box(0, 0), box(0, 50)], 1), [box(0, 0)]);
  });

  it("lifts a bubble over every earlier one in its way", () => {
    assert.deepEqual(stack([box(0, 85), box(0, 100), box(5, 98), box(90, 100)]), [
      box(0, 85),
      box(0, 100),
      box(5, 75),
      box(90, 100),
    ]);
  });
});
