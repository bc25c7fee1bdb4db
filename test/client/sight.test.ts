import assert from "node:assert/strict";
import { Sight } from "../../client/view/sight.ts";
import { finishBlueprint } from "../../src/world/blueprint.ts";
import { Cell, setFlag } from "../../src/world/cells.ts";
import { contains, forEachCell } from "../../src/world/geometry.ts";
import { Terrain } from "../../src/world/terrain.ts";

const level = (name, floor, baseHeight, area) => ({
  name,
  floor,
  baseHeight,
  ...area,
  cells: new Uint8Array(area.width * area.depth),
});

/** Two houses that share one storey and one roof layer, a bridge, and a cellar. */
function hamlet() {
  const houses = [0, 12].map((x) => ({ x, z: 0, width: 8, depth: 8 }));
  const upstairs = level("upstairs", 1, 3, { x: 0, z: 0, width: 20, depth: 8 });
  forEachCell({ x: 8, z: 0, width: 4, depth: 8 }, (x, z) => setFlag(upstairs, x, z, Cell.Void, true));
  const levels = [
    level("ground", 0, 0, { x: 0, z: 0, width: 30, depth: 30 }),
    upstairs,
    level("bridge", 0, 3, { x: 10, z: 20, width: 6, depth: 2 }),
    level("cellar", -1, -3, { x: 0, z: 0, width: 30, depth: 30 }),
  ];
  const flights = [
    { name: "up", run: { x: 2, z: 2, width: 4, depth: 1 }, up: "east", lower: 0, upper: 1 },
    { name: "down", run: { x: 22, z: 12, width: 4, depth: 1 }, up: "east", lower: 3, upper: 0 },
  ];
  const terrain = new Terrain(finishBlueprint({ levels, flights, things: [] }));
  const roofs = { version: 0, hasRoof: (x, z) => houses.some((house) => contains(house, { x, z })) };
  const sight = new Sight(terrain, roofs, terrain.locate({ x: 10, z: 12, surface: 0 }));
  const standAt = (x, z, surface) => sight.moveTo(terrain.locate({ x, z, surface }));
  const [ground, storey, bridge, cellar] = terrain.surfaces;
  return { sight, standAt, ground, storey, bridge, cellar };
}

const HERE = { x: 6.5, z: 6.5 };
const NEXT_DOOR = { x: 14.5, z: 6.5 };

describe("what the player can see", () => {
  it("hides the inside of a house from outside", () => {
    const { sight, ground, storey } = hamlet();
    assert.equal(sight.isInside(HERE), false);
    assert.equal(sight.opacityOf(storey, HERE), 1);
    assert.equal(sight.coverOf(ground, HERE), "building");
  });

  it("lifts away the roof and storey of the house one is in, and no other, until one leaves", () => {
    const { sight, standAt, ground, storey } = hamlet();
    standAt(1.5, 6.5, 0);
    assert.deepEqual([sight.isInside(HERE), sight.isInside(NEXT_DOOR)], [true, false]);
    assert.deepEqual([sight.opacityOf(storey, HERE), sight.opacityOf(storey, NEXT_DOOR)], [0, 1]);
    assert.equal(sight.coverOf(ground, HERE), "none");
    assert.equal(sight.stageOf({ ...HERE, surface: 1 }), undefined);
    standAt(1.5, 8.5, 0);
    assert.equal(sight.isInside(HERE), false);
  });

  it("shows the same at each step of the stairs, going up or down", () => {
    const { sight, standAt, storey } = hamlet();
    const steps = [2.5, 3.5, 4, 4.5, 5.5];
    const opacityAt = (x) => {
      standAt(x, 2.5, 4);
      return sight.opacityOf(storey, HERE);
    };
    assert.deepEqual(steps.map(opacityAt), [0, 0, 0, 1, 1]);
    assert.deepEqual(steps.toReversed().map(opacityAt), [1, 1, 0, 0, 0]);
  });

  it("hides those downstairs from upstairs", () => {
    const { sight, standAt, ground, storey } = hamlet();
    standAt(1.5, 6.5, 1);
    assert.deepEqual([sight.coverOf(ground, HERE), sight.coverOf(storey, HERE)], ["building", "none"]);
  });

  it("tells under a bridge from on it", () => {
    const { sight, standAt, ground, bridge } = hamlet();
    const middle = { x: 12.5, z: 20.5 };
    assert.deepEqual([sight.coverOf(ground, middle), sight.coverOf(bridge, middle)], ["deck", "none"]);
    standAt(middle.x, middle.z, 2);
    assert.equal(sight.opacityOf(bridge, middle), 1);
    standAt(middle.x, middle.z, 0);
    assert.ok(sight.opacityOf(bridge, middle) < 1);
  });

  it("shows only the present floor underground, and someone on the stairs from both ends", () => {
    const { sight, standAt, ground, cellar } = hamlet();
    const onStairs = { x: 24, z: 12.5, surface: 5 };
    assert.deepEqual([sight.includes(cellar), sight.stageOf(onStairs)], [false, ground]);
    standAt(10, 12, 3);
    assert.deepEqual([sight.includes(ground), sight.stageOf(onStairs)], [false, cellar]);
  });
});
