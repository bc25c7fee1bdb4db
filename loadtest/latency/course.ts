import { World } from "../../src/maps/world.ts";
import { finishBlueprint } from "../../src/world/blueprint.ts";
import { Cell, setFlag } from "../../src/world/cells.ts";
import { forEachCell, type Point } from "../../src/world/geometry.ts";
import type { Random } from "../../src/world/random.ts";
import type { Level } from "../../src/world/surface.ts";

/** Metres. With room to spare inside one region. */
const SIZE = 96;
const BLOCKS = 90;
/** The rows north of this are left clear, for straight walks. */
const LANE_DEPTH = 4;

/** At the west end of the clear lane, beside the horses. */
export const LANE_START = { x: 2.5, z: 1.5, surface: 0 };

export const anywhere = (random: Random): Point => ({ x: random() * SIZE, z: random() * SIZE });

/** A walled field with blocks of up to 4 × 4 m to walk round and slide along. */
export function buildCourse(random: Random): World {
  const extent = { x: 0, z: 0, width: SIZE, depth: SIZE };
  const ground: Level = { ...extent, name: "ground", floor: 0, baseHeight: 0, cells: new Uint8Array(SIZE * SIZE) };
  const upTo = (limit: number): number => Math.floor(random() * limit);
  for (let count = 0; count < BLOCKS; count++) {
    const corner = { x: upTo(SIZE - 4), z: LANE_DEPTH + upTo(SIZE - 4 - LANE_DEPTH) };
    forEachCell({ ...corner, width: 1 + upTo(4), depth: 1 + upTo(4) }, (x, z) =>
      setFlag(ground, x, z, Cell.Solid, true),
    );
  }
  const horse = { kind: "mount", id: "horse", mount: "horse", heading: 0, ...LANE_START } as const;
  return new World({ blueprint: finishBlueprint({ levels: [ground], flights: [], things: [horse] }) });
}
