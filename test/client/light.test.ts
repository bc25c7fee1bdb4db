import assert from "node:assert/strict";
import { outlineOfLight } from "../../client/view/rays.ts";
import { Cell, setFlag } from "../../src/world/cells.ts";

describe("a light", () => {
  it("lights a wall or a closed door and nothing behind it, and otherwise its whole reach", () => {
    const level = { x: 0, z: 0, width: 20, depth: 20, cells: new Uint8Array(400) };
    setFlag(level, 13, 10, Cell.Solid, true);
    setFlag(level, 10, 12, Cell.ClosedDoor, true);
    const [east, south, west] = outlineOfLight(level, { x: 10.5, z: 10.5 }, 6, 4);
    assert.deepEqual([Math.floor(east.x), Math.floor(south.z), west.x], [13, 12, 4.5]);
  });
});
