import { type Character, centreOf, contains, distance, type Point, type Rect, type Thing } from "footfall/client";
import { isMonster } from "../rules.ts";
import type { Sighting } from "../view/crowd.ts";

const AT_HAND_M = { thing: 3, foe: 8 } as const;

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
    ...others.map(({ character, pose, headM }) => ({
      character,
      box: { x: pose.x - 0.5, z: pose.z - headM, width: 1, depth: headM + 0.2 },
    })),
  ];
  const offCentre = ({ box }: Target): number => distance(point, centreOf(box));
  return targets.filter(({ box }) => contains(box, point)).sort((a, b) => offCentre(a) - offCentre(b))[0];
}

export interface AtHand {
  readonly thing?: Thing;
  readonly foe?: Character;
}

/** The nearest thing, for someone on their feet, and the nearest foe: a monster before a player. */
export function atHand(self: Character, things: readonly Thing[], others: readonly Sighting[]): AtHand {
  if (self.posture === "dead") return {};
  const own = self.pose();
  const nearest = <Item>(items: readonly Item[], withinM: number, spotOf: (item: Item) => Point): Item | undefined => {
    const away = (item: Item): number => distance(own, spotOf(item));
    const near = items.filter((item) => away(item) < withinM);
    return near.reduce<Item | undefined>((best, item) => (best && away(best) <= away(item) ? best : item), undefined);
  };
  const foeIn = (some: readonly Sighting[]): Character | undefined =>
    nearest(some, AT_HAND_M.foe, ({ pose }) => pose)?.character;
  const isOnFoot = self.posture === "standing" && !self.mount;
  return {
    thing: isOnFoot ? nearest(things, AT_HAND_M.thing, (thing) => thing) : undefined,
    foe: foeIn(others.filter(({ character }) => isMonster(character))) ?? foeIn(others),
  };
}
