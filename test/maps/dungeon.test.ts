import assert from "node:assert/strict";
import fc from "fast-check";
import { DIRECTIONS, draftOf, finishDraft } from "../../src/maps/draft.ts";
import { type DungeonPlan, digDungeon } from "../../src/maps/dungeon.ts";
import { Survey } from "../../src/maps/survey.ts";
import { World } from "../../src/maps/world.ts";
import { Cell, cellAt } from "../../src/world/cells.ts";
import { forEachCell } from "../../src/world/geometry.ts";
import { generateWorld } from "../support/generated-world.ts";

const START = { x: 0.5, z: 0.5, surface: 0 };
const PLAN: DungeonPlan = {
  name: "pit",
  entrance: { x: 2, z: 2, width: 2, depth: 4 },
  down: "south",
  seed: 1,
  floors: 2,
};

function dig(plan: Partial<DungeonPlan>) {
  const draft = draftOf({
    name: "ground",
    floor: 0,
    baseHeight: 7,
    x: 0,
    z: 0,
    width: 20,
    depth: 20,
    cells: new Uint8Array(400),
  });
  digDungeon(draft, { ...PLAN, ...plan });
  return finishDraft(draft);
}

describe("a generated dungeon", () => {
  it("can be walked to every floor as it is, and to every cell once its doors are open", () => {
    const side = fc.integer({ min: 1, max: 16 });
    const plans = fc.record({
      entrance: fc.record({ x: fc.constant(2), z: fc.constant(2), width: side, depth: side }),
      down: fc.constantFrom(...DIRECTIONS),
      seed: fc.integer(),
      floors: fc.integer({ min: 1, max: 4 }),
      size: fc.integer({ min: 24, max: 80 }),
    });
    const property = fc.property(plans, (plan) => {
      const parts = dig(plan);
      const world = new World(parts);
      const survey = new Survey(parts);
      assert.equal(world.places.size, plan.floors + 1);
      for (const place of world.places.values()) assert.equal(world.route(START, place).outcome, "arrived", place.name);
      for (const [surface, level] of parts.blueprint.levels.entries()) {
        forEachCell(level, (x, z) =>
          assert.ok(cellAt(level, x, z) !== Cell.Indoor || survey.reachesOnFoot({ x, z, surface })),
        );
      }
    });
    fc.assert(property, { seed: 1, numRuns: 150 });
  });

  it("goes 25 floors down, 3 m apart, under its entrance", () => {
    const world = new World(dig({ floors: 25, size: 80 }));
    const { floor, y, surface } = world.places.get("pit-bottom");
    const { x, z, width, depth, dungeon } = world.terrain.surfaces[surface];
    assert.deepEqual(
      { floor, y, x, z, width, depth, dungeon },
      { floor: -25, y: -68, x: -37, z: -36, width: 80, depth: 80, dungeon: "pit" },
    );
    assert.equal(world.route(START, world.places.get("pit-bottom")).outcome, "arrived");
    assert.ok(world.terrain.things.size > 25);
  });

  it("depends on its seed alone", () => {
    assert.deepEqual(dig({ seed: 8 }), dig({ seed: 8 }));
    assert.notDeepEqual(dig({ seed: 8 }), dig({ seed: 9 }));
  });

  it("refuses a plan past its limits", () => {
    assert.throws(() => dig({ floors: 26 }), /floors must be a whole number from 1 to 25; got 26/);
    assert.throws(() => dig({ size: 81 }), /size must be/);
  });
});

describe("a generated test world", () => {
  it("has every place in reach, but for the storeroom and the island", () => {
    for (let seed = 0; seed < 40; seed++) {
      const world = generateWorld(seed);
      const reasons = [...world.places].map(([name, place]) => [
        name,
        world.route(world.places.get("spawn"), place).reason,
      ]);
      assert.deepEqual(Object.fromEntries(reasons.filter(([, reason]) => reason)), {
        storeroom: "door",
        island: "no-route",
      });
    }
  });
});
