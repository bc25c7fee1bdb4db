import { draftOf, finishDraft } from "../../src/maps/draft.ts";
import { World } from "../../src/maps/world.ts";
import { Cell, setFlag } from "../../src/world/cells.ts";
import { forEachCell, overlap, type Point, type Rect } from "../../src/world/geometry.ts";
import { type Random, seededRandom } from "../../src/world/random.ts";
import type { Level } from "../../src/world/surface.ts";
import { type Course, lengthOf, type Trip } from "./course.ts";

const SIDE = 512;
const TRIPS = 2000;

type Paint = (area: Rect, solid: boolean) => void;
type Below = (count: number) => number;

const LAYOUTS: Record<string, (paint: Paint, below: Below) => void> = {
  forest(paint, below) {
    for (let trees = 0; trees < SIDE ** 2 / 20; trees++)
      paint({ x: below(SIDE), z: below(SIDE), width: 1, depth: 1 }, true);
  },
  town(paint, below) {
    for (let houses = 0; houses < 600; houses++) {
      paint({ x: below(SIDE), z: below(SIDE), width: 5 + below(18), depth: 5 + below(18) }, true);
    }
  },
  rooms(paint, below) {
    forEachRoom(16, (x, z) => {
      paint({ x, z, width: 16, depth: 1 }, true);
      paint({ x, z, width: 1, depth: 16 }, true);
      if (below(5) > 0) paint({ x: x + 1 + below(15), z, width: 1, depth: 1 }, false);
      if (below(5) > 0) paint({ x, z: z + 1 + below(15), width: 1, depth: 1 }, false);
    });
  },
  // Each cell of the maze is walled to the north or to the west, which leaves one way between any two.
  maze(paint, below) {
    forEachRoom(8, (x, z) => {
      if (x > 0 && z > 0) paint(below(2) === 0 ? { x, z, width: 9, depth: 1 } : { x, z, width: 1, depth: 9 }, true);
    });
  },
};

function forEachRoom(side: number, visit: (x: number, z: number) => void): void {
  forEachCell({ x: 0, z: 0, width: SIDE / side, depth: SIDE / side }, (x, z) => visit(x * side, z * side));
}

export function flatGround(side: number): Level {
  return {
    name: "ground",
    floor: 0,
    baseHeight: 0,
    x: 0,
    z: 0,
    width: side,
    depth: side,
    cells: new Uint8Array(side ** 2),
  };
}

export function* generatedCourses(): Generator<Course> {
  for (const [name, layOut] of Object.entries(LAYOUTS)) {
    const random = seededRandom(1);
    const ground = flatGround(SIDE);
    const paint: Paint = (area, solid) =>
      forEachCell(overlap(ground, area), (x, z) => setFlag(ground, x, z, Cell.Solid, solid));
    layOut(paint, (count) => Math.floor(random() * count));
    const world = new World(finishDraft(draftOf(ground)));
    world.navigator.prepare();
    yield { name, world, trips: randomTrips(world, random) };
  }
}

/** Half of them to a goal close by, and half to anywhere. */
function randomTrips(world: World, random: Random): Trip[] {
  const trips: Trip[] = [];
  const shift = (): number => Math.round((random() - 0.5) * 60);
  while (trips.length < TRIPS) {
    const from = world.spawnSpot(random);
    const to: Point = trips.length % 2 === 0 ? { x: from.x + shift(), z: from.z + shift() } : world.spawnSpot(random);
    const { outcome, points } = world.route(from, to);
    if (outcome === "arrived")
      trips.push({ from: { x: from.x, z: from.z }, to: { x: to.x, z: to.z }, length: lengthOf(points) });
  }
  return trips;
}
