import assert from "node:assert/strict";
import { INLINE_BUDGET, Navigator } from "../../src/navigation/navigator.ts";
import { seededRandom } from "../../src/world/random.ts";
import { assertWalkable, gap, lengthOf } from "../support/route-judge.ts";
import { at, door, flight, level, openRows, rect, terrainOf, windingRows } from "../support/route-worlds.ts";

/** A navigator whose every route is also judged. */
function walker(terrain) {
  const navigator = new Navigator(terrain);
  const go = (from, to, { medium = "land", budget = undefined, radius = undefined } = {}) => {
    const route = navigator.route({ from, to, medium, budget });
    assertWalkable(terrain, from, route, { medium, radius });
    return { ...route, end: spotOf(route.points.at(-1)), surfaces: route.points.map(({ surface }) => surface) };
  };
  return Object.assign(go, { terrain, navigator });
}

const onGround = (rows, things = []) => walker(terrainOf([level(rows)], [], things));
const spotOf = ({ x, z, surface }) => ({ x: +x.toFixed(3), z: +z.toFixed(3), surface });
const spot = (x, z, surface = 0) => ({ x, z, surface });
const setSolid = (terrain, area, solid, surface = 0) => terrain.apply({ kind: "solid", surface, area, solid });
const setDoor = (terrain, id, open, locked = false) => terrain.apply({ kind: "door", id, open, locked });

describe("a route on one surface", () => {
  it("is one leg from the exact start to the exact goal when nothing is in the way", () => {
    const { outcome, points } = onGround(openRows(9, 9))(spot(1.2, 1.7), spot(7.6, 4.1));
    assert.equal(outcome, "arrived");
    assert.deepEqual(
      points,
      [spot(1.2, 1.7), spot(7.6, 4.1)].map((end) => ({ ...end, y: 0, floor: 0 })),
    );
  });

  it("nudges a goal clear of a wall", () => {
    const { outcome, end } = onGround(["...#"])(at(0, 0), spot(2.99, 0.5));
    assert.deepEqual([outcome, end], ["arrived", spot(2.688, 0.5)]);
  });

  it("does not squeeze between two corners", () => {
    assert.equal(onGround([".#", "#."])(at(0, 0), at(1, 1)).reason, "no-route");
  });

  it("begins with no tiny leg from a start that was rounded into a wall", () => {
    const go = onGround(["........", "..####..", "........", "........"]);
    for (const from of [spot(3.4, 2.305), spot(2.6, 2.31), spot(1.694, 1.4), spot(5.2, 0.695)]) {
      for (const to of [at(3, 0), at(7, 1), at(4, 2), at(0, 3)]) {
        assert.ok(gap(from, go(from, to, { radius: 0.304 }).points[1]) > 0.6);
      }
    }
  });

  it("is refused for a start in a wall, and for a goal that is nowhere", () => {
    const { navigator } = onGround([".#"]);
    const reasonOf = (from, to) => navigator.route({ from, to, medium: "land" }).reason;
    for (const bad of [spot(Number.NaN, 0), spot(0, Infinity), spot(2, 0), spot(-0.1, 0), spot(0, 0, 1)]) {
      assert.equal(reasonOf(at(0, 0), bad), "invalid-goal");
      assert.equal(reasonOf(bad, at(0, 0)), "invalid-start");
    }
    assert.equal(reasonOf(at(1, 0), at(0, 0)), "invalid-start");
  });

  it("takes a short cut that is opened after the landmarks were measured", () => {
    const rows = openRows(200, 120).map((row, z) => (z === 60 ? `${"#".repeat(199)}.` : row));
    const go = onGround(rows);
    go.navigator.prepare();
    assert.ok(lengthOf(go(at(100, 0), at(100, 119)).points) > 220);
    setSolid(go.terrain, rect(60, 60), false);
    assert.ok(lengthOf(go(at(100, 0), at(100, 119)).points) < 155);
  });
});

describe("a route to an unreachable goal", () => {
  const HOUSE = [
    "...........", //
    "..#######..",
    "..#..#..#..",
    "........#..",
    "..#..#..#..",
    "..#######..",
  ];
  const inHouse = (...more) => onGround(HOUSE, [door("front", rect(2, 3)), door("inner", rect(5, 3)), ...more]);

  it("ends at the first closed door, and at the next once that is open", () => {
    const go = inHouse();
    const ends = ["front", "inner"].map((id) => {
      const route = go(at(10, 3), at(7, 3));
      assert.deepEqual([route.outcome, route.reason, route.door], ["partial", "door", id]);
      setDoor(go.terrain, id, true);
      return route.end;
    });
    assert.deepEqual(ends, [at(1, 3), at(4, 3)]);
    assert.equal(go(at(10, 3), at(7, 3)).outcome, "arrived");
  });

  it("follows a door that has many other doors on both sides", () => {
    const doors = Array.from({ length: 200 }, (_, index) => door(`${index}`, rect(1 + 2 * index, 0), { open: true }));
    const go = onGround(openRows(401, 1), doors);
    for (const open of [true, false, true]) {
      setDoor(go.terrain, "100", open);
      assert.equal(go.navigator.connected(at(0, 0), at(400, 0), "land"), open);
      assert.equal(go(at(400, 0), at(0, 0)).door, open ? undefined : "100");
    }
  });

  it("names the door that is clicked, from either side", () => {
    const go = inHouse();
    assert.deepEqual([go(at(0, 0), at(2, 3)).door, go(at(0, 0), at(2, 3)).end], ["front", at(1, 3)]);
    assert.deepEqual([go(at(4, 2), at(2, 3)).door, go(at(4, 2), at(2, 3)).end], ["front", at(3, 3)]);
  });

  it("prefers a far unlocked door to a near locked one", () => {
    const go = inHouse(door("back", rect(8, 3)));
    setSolid(go.terrain, rect(8, 3), false);
    assert.equal(go(at(10, 3), at(7, 3)).door, "back");
    setDoor(go.terrain, "back", false, true);
    assert.equal(go(at(10, 3), at(7, 3)).door, "front");
    setDoor(go.terrain, "inner", false, true);
    assert.equal(go(at(10, 3), at(7, 3)).door, "back");
  });

  it("does not blame a door that can be walked round", () => {
    const go = inHouse();
    setSolid(go.terrain, rect(3, 1), false);
    assert.equal(go(at(0, 3), at(7, 3)).door, "inner");
  });

  it("leads to the door for an obstacle indoors, and to the outside of an outer wall", () => {
    const go = inHouse();
    setSolid(go.terrain, rect(7, 2), true);
    assert.equal(go(at(10, 0), at(7, 2)).door, "front");
    const { reason, end } = go(at(10, 0), at(6, 1));
    assert.deepEqual([reason, end], ["no-route", spot(6.5, 0.688)]);
  });

  it("stops on the walker's side of a thin wall", () => {
    const go = onGround(["..#..", "..#..", "....."]);
    assert.deepEqual([go(at(0, 0), at(2, 0)).end, go(at(4, 0), at(2, 0)).end], [spot(1.688, 0.5), spot(3.312, 0.5)]);
  });

  it("stops at the shore, and a boat at the bank", () => {
    const go = onGround(["...~~~~~~..."]);
    assert.deepEqual(go(at(0, 0), at(8, 0)).end, spot(2.688, 0.5));
    assert.deepEqual(go(at(4, 0), at(11, 0), { medium: "water" }).end, spot(8.688, 0.5));
  });
});

describe("a route in another medium", () => {
  it("keeps a horse outdoors", () => {
    const go = onGround([".,,,.", ".,,,.", "....."]);
    assert.equal(go(at(0, 0), at(4, 0)).points.length, 2);
    assert.ok(lengthOf(go(at(0, 0), at(4, 0), { medium: "outdoors" }).points) > 7);
    assert.equal(go(at(0, 0), at(2, 0), { medium: "outdoors" }).reason, "no-route");
  });

  it("takes a boat round an island", () => {
    const go = onGround(["~~.~~", "~~.~~", "~~~~~"]);
    assert.equal(go(at(0, 0), at(4, 0), { medium: "water" }).outcome, "arrived");
    assert.ok(!go.navigator.connected(at(0, 0), at(4, 0), "land"));
  });
});

describe("a route over stairs", () => {
  const [UPSTAIRS, FLIGHT] = [1, 2];
  /** The landings are columns 7 and 12. */
  const twoFloors = (run = rect(8, 2, 4, 16), things = []) =>
    walker(
      terrainOf(
        [0, 1].map((floor) => level(openRows(20, 20), { floor })),
        [flight(run, "east", 0, 1)],
        things,
      ),
    );

  it("crosses a wide ramp in a straight line, changing surface on the landings' centre lines", () => {
    const [from, to] = [at(0, 3), at(19, 14, UPSTAIRS)];
    const { points } = twoFloors()(from, to);
    const described = points.map(({ x, y, floor, surface }) => [+x.toFixed(6), y, floor, surface]);
    assert.deepEqual(described, [
      [0.5, 0, 0, 0],
      [7.5, 0, 0, 0],
      [12.5, 0.5, 1, FLIGHT],
      [19.5, 0.5, 1, UPSTAIRS],
    ]);
    assert.ok(lengthOf(points) - gap(from, to) < 1e-9);
  });

  it("starts and ends on a flight", () => {
    const go = twoFloors();
    assert.deepEqual(go(spot(9.3, 5.2, FLIGHT), at(0, 0)).surfaces, [FLIGHT, FLIGHT, 0]);
    assert.deepEqual(go(at(19, 5, UPSTAIRS), spot(9.3, 5.2, FLIGHT)).surfaces, [UPSTAIRS, UPSTAIRS, FLIGHT]);
    assert.deepEqual(go(at(10, 5, FLIGHT), at(7, 5)).end, at(7, 5));
  });

  it("does not step back from past a landing's centre line", () => {
    const go = twoFloors();
    assert.deepEqual(go(spot(7.65, 5.2), at(10, 9, FLIGHT)).surfaces, [0, FLIGHT]);
    assert.deepEqual(go(spot(7.35, 5.2, FLIGHT), at(2, 9)).surfaces, [FLIGHT, 0]);
  });

  it("goes upstairs to the spot right above", () => {
    const { outcome, end } = twoFloors()(at(2, 5), at(2, 5, UPSTAIRS));
    assert.deepEqual([outcome, end], ["arrived", at(2, 5, UPSTAIRS)]);
  });

  it("uses a flight whose ends are on one level", () => {
    const go = walker(terrainOf([level(["...#...", "...#..."])], [flight(rect(2, 1, 3, 1), "east", 0, 0)]));
    assert.deepEqual(go(at(0, 1), at(6, 1)).surfaces, [0, 0, 1, 0]);
  });

  it("follows obstacles on a landing, and stops below the goal when none of its floor can be reached", () => {
    const go = twoFloors();
    setSolid(go.terrain, rect(7, 2, 1, 15), true);
    assert.ok(go(at(0, 3), at(19, 3, UPSTAIRS)).points.some(({ x, z }) => x === 7.5 && z > 17));
    setSolid(go.terrain, rect(7, 17), true);
    const { reason, end } = go(at(0, 3), at(19, 3, UPSTAIRS));
    assert.deepEqual([reason, end], ["no-route", at(19, 3)]);
  });

  it("ends at a closed door on another floor", () => {
    const go = twoFloors(rect(8, 5, 4, 1), [door("hatch", rect(12, 5), { surface: UPSTAIRS })]);
    const route = go(at(0, 0), at(19, 19, UPSTAIRS));
    assert.deepEqual([route.door, route.end], ["hatch", at(11, 5, FLIGHT)]);
  });

  it("descends 25 floors", () => {
    const levels = Array.from({ length: 26 }, (_, depth) => level(openRows(20, 8), { floor: -depth }));
    const flights = levels
      .slice(1)
      .map((_, upper) => flight(rect(upper % 2 ? 2 : 14, 3, 3, 2), "east", upper + 1, upper));
    const { outcome, points } = walker(terrainOf(levels, flights))(at(0, 0), at(0, 0, 25));
    assert.equal(outcome, "arrived");
    assert.equal(new Set(points.map(({ floor }) => floor)).size, 26);
  });
});

describe("a route on a budget", () => {
  it("gets part of the way, and the rest by asking again", () => {
    const go = onGround(windingRows(12, 1601));
    const goal = at(0, 1600);
    let route = go(at(0, 0), goal, { budget: INLINE_BUDGET });
    assert.deepEqual([route.outcome, route.reason], ["partial", "search-limit"]);
    for (let tries = 0; tries < 10 && route.outcome !== "arrived"; tries++) {
      route = go(route.end, goal, { budget: INLINE_BUDGET });
    }
    assert.deepEqual([route.outcome, route.end], ["arrived", goal]);
  });

  it("gives up looking for the nearest reachable spot too", () => {
    const go = onGround([`..${"#".repeat(998)}`, ...Array(999).fill("#".repeat(1000))]);
    assert.equal(go(at(0, 0), at(999, 999), { budget: INLINE_BUDGET }).reason, "search-limit");
    const { reason, end } = go(at(0, 0), at(999, 999));
    assert.deepEqual([reason, end], ["no-route", spot(1.688, 0.688)]);
  });

  it("needs none for a straight line", () => {
    assert.equal(onGround(openRows(99, 9))(at(0, 0), at(98, 8), { budget: 0 }).outcome, "arrived");
  });
});

describe("the largest area", () => {
  const ROW = `${".".repeat(10)}#${".".repeat(29)}`;
  const columnsDrawn = (area) => {
    const random = seededRandom(1);
    const columns = Array.from({ length: 500 }, () => area.randomSpot(random).x - 0.5);
    return [...new Set(columns)].sort((a, b) => a - b);
  };
  const range = (first, count) => Array.from({ length: count }, (_, index) => first + index);

  it("gives the centre of each of its cells, and of no other", () => {
    const area = onGround([ROW]).navigator.largestArea();
    assert.equal(area.size, 29);
    assert.deepEqual(columnsDrawn(area), range(11, 29));
  });

  it("follows doors and edits", () => {
    const { terrain, navigator } = onGround([ROW], [door("gate", rect(19, 0), { open: true })]);
    const area = navigator.largestArea();
    assert.equal(area.size, 28);
    setDoor(terrain, "gate", false);
    assert.deepEqual(columnsDrawn(area), range(20, 20));
    setSolid(terrain, rect(0, 0, 40), true);
    assert.equal(navigator.largestArea(), undefined);
    assert.throws(() => area.randomSpot(Math.random), /no free cell/);
  });
});
