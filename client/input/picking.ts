import { type Character, centreOf, contains, distance, type Point, type Rect, type Thing } from "footfall/client";
import type { Sighting } from "../view/crowd.ts";

/** Something to click on, and the box that it is drawn in. */
export type Target = { readonly box: Rect } & (
  | { readonly thing: Thing; readonly character?: undefined }
  | { readonly character: Character; readonly thing?: undefined }
);

const around = ({ x, z }: Point, width: number, depth: number): Rect => ({
  x: x - width / 2,
  z: z - depth / 2,
  width,
  depth,
});

function boxOf(thing: Thing): Rect {
  if (thing.kind === "door") return thing.area;
  if (thing.kind === "mount") return around({ x: thing.x, z: thing.z - 0.3 }, 2.2, 2);
  if (thing.kind === "chair") return around(thing, 1, 1.1);
  return Math.abs(Math.cos(thing.heading)) > 0.7 ? around(thing, 2, 1.2) : around(thing, 1.2, 2);
}

/** Of the targets under a point, the one whose middle is nearest. */
export function pick(point: Point, things: readonly Thing[], others: readonly Sighting[]): Target | undefined {
  const targets: Target[] = [
    ...things.map((thing) => ({ thing, box: boxOf(thing) })),
    ...others
      .filter(({ character }) => character.posture !== "dead")
      .map(({ character, pose, headM }) => ({
        character,
        box: { x: pose.x - 0.5, z: pose.z - headM, width: 1, depth: headM + 0.2 },
      })),
  ];
  const offCentre = ({ box }: Target): number => distance(point, centreOf(box));
  return targets.filter(({ box }) => contains(box, point)).sort((a, b) => offCentre(a) - offCentre(b))[0];
}
