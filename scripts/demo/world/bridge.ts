import { collisionLayer } from "../../../src/maps/generate/ground-layers.ts";
import { Group, ObjectLayer, TileLayer } from "../../../src/maps/generate/layers.ts";
import { forEachCell, grow } from "../../../src/world/geometry.ts";
import { type Arch, bridgeSide, paving, rail } from "../art/bridge.ts";
import { shade } from "../art/buildings.ts";
import { TILE } from "../art/picture.ts";
import { VILLAGE_HEIGHT } from "./geography.ts";
import { rect, type Site } from "./site.ts";

/** With its ramps and rails. */
const SPAN = rect(40, 117, 39, 6);
const RAMP_M = 7;
const CLEARANCE_M = 3.2;
/** Over the river, then over the road. */
const ARCHES: readonly Arch[] = [
  { from: 11, to: 21 },
  { from: 23, to: 29 },
];
const CROSSING = { x: 66, z: 120 };

/** One stone bridge that carries the west street over both the riverside road and the river. */
export function buildBridge(site: Site): void {
  const { ground } = site;
  const deck = rect(SPAN.x + RAMP_M, SPAN.z, SPAN.width - 2 * RAMP_M, SPAN.depth);
  const [floor, collision, places] = [
    new TileLayer("paving and rails", site.bounds),
    collisionLayer(site.bounds),
    new ObjectLayer("places"),
  ];
  const group = new Group("bridge", { class: "deck", properties: { height: VILLAGE_HEIGHT + CLEARANCE_M } });
  group.layers.push(floor, collision, places);
  site.levels.push(group);

  const south = SPAN.z + SPAN.depth;
  forEachCell(SPAN, (x, z) => {
    const isRail = z === SPAN.z || z === south - 1;
    const isDeck = x >= deck.x && x < deck.x + deck.width;
    site.stamp(isDeck ? floor : ground.walls, isRail ? rail : paving, x, z);
    if (isRail) (isDeck ? collision : ground.collision).set(x, z, site.solidGid);
  });

  const side = bridgeSide(SPAN.width, RAMP_M, ARCHES);
  for (let column = 0; column < SPAN.width; column++) {
    const x = SPAN.x + column;
    const fromEnd = Math.min(column, SPAN.width - 1 - column);
    site.show(side.crop(column * TILE, 0, TILE, 2 * TILE), rect(x, south, 1, 2));
    if (ARCHES.some(({ from, to }) => column >= from && column < to)) continue;
    site.block(fromEnd < RAMP_M ? rect(x, south, 1, fromEnd < RAMP_M / 2 ? 1 : 2) : rect(x, SPAN.z, 1, SPAN.depth + 2));
  }
  site.stamp(ground.shadows, shade(deck.width, deck.depth + 3), deck.x, deck.z);
  site.reserve(grow(SPAN, 4));

  const ramp = rect(SPAN.x, SPAN.z + 1, RAMP_M, SPAN.depth - 2);
  ground.things.mark("ramp", "bridge-west-ramp", ramp, { up: "east", to: group.name });
  ground.things.mark("ramp", "bridge-east-ramp", { ...ramp, x: deck.x + deck.width }, { up: "west", to: group.name });
  places.mark("place", "bridge-top", CROSSING);
  site.place("bridge-under", CROSSING);
}
