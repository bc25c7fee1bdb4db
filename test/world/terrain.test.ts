import assert from "node:assert/strict";
import { isFree, MEDIA } from "../../src/world/cells.ts";
import { readClick } from "../../src/world/click.ts";
import { heightAt } from "../../src/world/heights.ts";
import { Terrain } from "../../src/world/terrain.ts";
import { assertNear } from "../support/arena.ts";
import { generateWorld } from "../support/generated-world.ts";
import { at, door, flight, level, openRows, rect, terrainOf } from "../support/route-worlds.ts";

const raise = (terrain, area, height) => terrain.apply({ kind: "height", surface: 0, area, height });

describe("heights", () => {
  it("slope evenly between corners, and are walkable up to 50°", () => {
    for (const [height, isWalkable] of [
      [1.19, true],
      [1.2, false],
    ] as const) {
      const terrain = terrainOf([level(openRows(6, 3))]);
      raise(terrain, rect(3, 0, 3, 3), height);
      assertNear(terrain.locate({ x: 2.25, z: 1.5, surface: 0 }).y, height / 4, 1e-9);
      assert.equal(isFree(terrain.surfaces[0], MEDIA.land, 2, 1), isWalkable);
    }
  });

  it("close stairs that are steeper than 50°", () => {
    const isClimbable = (baseHeight) => {
      const levels = [level(["...."]), level(["...."], { floor: 1, baseHeight })];
      return isFree(terrainOf(levels, [flight(rect(1, 0, 2, 1), "east", 0, 1)]).surfaces[2], MEDIA.land, 1, 0);
    };
    assert.deepEqual([2.38, 2.39].map(isClimbable), [true, false]);
  });

  it("are the same on a flight and on its levels, all over every landing", () => {
    for (let seed = 1; seed <= 8; seed++) {
      for (const surface of generateWorld(seed).terrain.surfaces) {
        for (const { level: end, area } of surface.stairs?.landings ?? []) {
          for (const share of [0, 0.3, 1]) {
            const point = { x: area.x + area.width * share, z: area.z + area.depth * share };
            assertNear(heightAt(surface, point), heightAt(end, point), 1e-9);
          }
        }
      }
    }
  });
});

describe("a terrain's edits", () => {
  it("leave the blueprint alone, and give the same terrain when replayed on it", () => {
    const terrain = terrainOf([level(openRows(8, 8))], [], [door("door", rect(1, 1))]);
    const authored = structuredClone(terrain.blueprint);
    raise(terrain, rect(2, 2, 3, 3), 4);
    terrain.apply({ kind: "solid", surface: 0, area: rect(0, 4, 8, 1), solid: true });
    raise(terrain, rect(4, 4, 2, 2), 1);
    terrain.setDoor("door", { open: true });
    raise(terrain, rect(2, 2, 3, 3), 0.5);
    const replayed = new Terrain(terrain.blueprint);
    for (const edit of terrain.edits.values()) replayed.apply(edit);
    assert.deepEqual(terrain.blueprint, authored);
    assert.deepEqual([replayed.surfaces, replayed.things, terrain.edits.size], [terrain.surfaces, terrain.things, 4]);
  });
});

describe("a click", () => {
  // Surfaces: 0 the ground, 1 a deck over columns 4 to 7, 2 an upper storey, 3 a ramp to the deck, 4 stairs.
  const terrain = terrainOf(
    [
      level([".....~......", "......#.....", "............", "...........#"]),
      level(openRows(4, 2), { x: 4, baseHeight: 2 }),
      level(openRows(12, 1), { z: 3, floor: 1, baseHeight: 2 }),
    ],
    [flight(rect(2, 0, 2, 2), "east", 0, 1), flight(rect(2, 3, 2, 1), "east", 0, 2)],
    [door("door", rect(7, 1))],
  );
  const cases = {
    "means stairs that link to one's level": [at(0, 0), at(2, 0), 3],
    "means those stairs from their top too": [at(6, 0, 1), at(2, 0), 3],
    "does not mean stairs that link to other levels": [at(6, 0, 1), at(2, 3), 1],
    "under a bridge means the ground": [at(9, 0), at(4, 0), 0],
    "on a bridge means the deck": [at(7, 0, 1), at(4, 0), 1],
    "means the deck where the ground is water": [at(9, 0), at(5, 0), 1],
    "means the deck where the ground is a wall": [at(9, 0), at(6, 1), 1],
    "means a closed door rather than the deck over it": [at(9, 0), at(7, 1), 0],
    "beyond the deck means the ground": [at(7, 0, 1), at(10, 0), 0],
    "never means a storey above": [at(9, 0), at(11, 3), 0],
    "never means a floor below": [at(9, 3, 2), at(9, 0), 2],
    "on stairs means the upper level when nearer their top": [at(2, 3, 4), at(8, 3), 2],
    "on stairs means the lower level when nearer their foot": [at(3, 3, 4), at(0, 3), 0],
    "on a landing means that landing's level": [at(1, 3, 4), at(8, 3), 0],
  };
  for (const [name, [from, click, surface]] of Object.entries(cases)) {
    it(name, () => assert.deepEqual(readClick(terrain, MEDIA.land, from, click), { ...click, surface }));
  }
});
